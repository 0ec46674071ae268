import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';

test('a call through an interface lists some of many implementations, and counts the rest', async () => {
  const jobs = Array.from({ length: 60 }, (_, index) => `export class Job${index} implements Runs { run() {} }\n`);
  const { project, ctx } = createSandbox({
    'jobs.ts': `export interface Runs { run(): void }\n${jobs.join('')}`,
    'start.ts': "import type { Runs } from './jobs';\nexport function start(job: Runs) { job.run(); }\n",
  });
  const [location, ...others] = (await project.impact({ targets: ['Job59.run', 'Job58.run'] })).might;
  expect([location.id, location.candidates[0], others]).toEqual(['start.ts#start', 'jobs.ts#Job59.run', []]);
  expect([location.candidates.length, location.moreCandidates]).toEqual([51, 9]);
  expect(ctx('callers', 'Job59.run').stdout).toContain('either Job59.run or Job0.run or one of 58 more');
});
