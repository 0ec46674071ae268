import { execFile } from 'node:child_process';
import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { CLI, ENV } from '../../support/sandbox.js';
import { createTaskSandbox } from './support.js';

const KILL_PRELOAD = fileURLToPath(new URL('kill-at-step.cjs', import.meta.url));

const runCommandsInParallel = (sandbox, commands) =>
  Promise.allSettled(
    commands.map((args) => promisify(execFile)(process.execPath, [CLI, ...args], { cwd: sandbox.root, env: ENV })),
  );

/**
 * Runs ctx with a kill at file operation `step`, and returns whether the command completed. Backdates its locks and
 * temporary files, so that they are treated as stale.
 */
function runCliWithKillAtStep(sandbox, step, args) {
  const { status } = sandbox.run(process.execPath, ['--require', KILL_PRELOAD, CLI, ...args], {
    env: { KILL_AT: `${step}` },
  });
  const directory = join(sandbox.root, '.metaproject');
  for (const path of readdirSync(directory, { recursive: true }))
    if (/\.(lock|tmp)$/.test(path)) utimesSync(join(directory, path), 1, 1);
  return status === 0;
}

test('twenty concurrent updates to one task are all preserved', async () => {
  const sandbox = createTaskSandbox();
  const { id } = await sandbox.startNewTask('Refunds');
  const texts = Array.from({ length: 20 }, (_, index) => `Criterion ${index}`);
  const results = await runCommandsInParallel(
    sandbox,
    texts.map((text) => ['task', 'amend', id, '--criterion', text, '--reason', 'More']),
  );
  expect(results.filter(({ status }) => status === 'rejected')).toEqual([]);
  const { criteria, history } = await sandbox.project.taskShow({ id });
  expect(criteria.map(({ text }) => text).sort()).toEqual(texts.sort());
  expect(history).toHaveLength(21);
  expect(await sandbox.listFindings()).toEqual([]);
});

test('exactly one of several concurrent starts of a task succeeds', async () => {
  const sandbox = createTaskSandbox();
  const { id } = await sandbox.add('Refunds');
  const results = await runCommandsInParallel(
    sandbox,
    ['a', 'b', 'c'].map((name) => ['task', 'start', id, '--by', name]),
  );
  expect(results.map(({ reason }) => reason?.code ?? 0).sort()).toEqual([0, 1, 1]);
});

test('a kill at any step of a write leaves the old task or the new one, and the next write succeeds', async () => {
  const sandbox = createTaskSandbox();
  const { id, path } = await sandbox.startNewTask('Refunds');
  const outcomes = [];
  for (let step = 1, hasCompleted = false; !hasCompleted; step++) {
    const before = sandbox.read(path);
    hasCompleted = runCliWithKillAtStep(sandbox, step, [
      'task',
      'amend',
      id,
      '--criterion',
      `Step ${step}`,
      '--reason',
      'More',
    ]);
    const { criteria, unmetPreconditions } = await sandbox.project.taskShow({ id });
    outcomes.push(sandbox.read(path) === before ? 'old' : criteria.at(-1).text === `Step ${step}` && 'new');
    expect(unmetPreconditions[0].message).not.toContain('edited manually');
  }
  expect(outcomes.join(' ')).toMatch(/^(old ){6,}(new )+new$/);
  expect(readdirSync(join(sandbox.root, '.metaproject/tasks'))).toHaveLength(1);
});

test('a kill while a plan is written leaves all of its tasks or none', async () => {
  const sandbox = createTaskSandbox({ 'plan.md': '- [ ] One\n- [ ] Two\n' });
  const added = [];
  for (let step = 1, previousCount = 0, hasCompleted = false; !hasCompleted; step++) {
    hasCompleted = runCliWithKillAtStep(sandbox, step, ['task', 'plan', 'plan.md']);
    const { tasks, unreadable } = await sandbox.project.taskList();
    expect(unreadable).toEqual([]);
    added.push(tasks.length - previousCount);
    previousCount = tasks.length;
  }
  expect(added.join('')).toMatch(/^0{6,}2{2,}$/);
});
