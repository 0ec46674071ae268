import { expect, test } from 'vitest';
import { createTaskSandbox } from '../../knowledge/tasks/support.js';

test('a task pack includes the brief, criteria, findings, records and tests in about 600 tokens', async () => {
  const parts = Array.from({ length: 80 }, (_, index) => [
    `src/pay/part${index}.ts`,
    `export const part${index} = 1;\n`,
  ]);
  const sandbox = createTaskSandbox({
    ...Object.fromEntries(parts),
    'package.json': '{ "devDependencies": { "vitest": "4" } }',
    'src/pay/retry.ts': 'export function retry() {}\n',
    'test/retry.test.ts': `import { test } from 'vitest';\nimport { retry } from '../src/pay/retry';\ntest('retries', () => retry());\n`,
    '.metaproject/canon/once.md': '---\ntype: decision\nstatus: accepted\ngoverns: src/pay/**\n---\n# Charge once\n',
    '.metaproject/canon/pages.md': '---\ntype: decision\nstatus: accepted\ngoverns: src/ui/**\n---\n# Plain pages\n',
  });
  await sandbox.project.memoryAdd({ title: 'Retries need a key', about: ['src/pay/retry.ts#retry'] });
  sandbox.commit();
  const { id } = await sandbox.startNewTask('Refunds', {
    body: 'Refund within a day. '.repeat(300),
    criterion: ['Reads well'],
  });
  sandbox.write({ 'src/pay/retry.ts': 'export function retry() {\n  return 1;\n}\n' });
  const review = await sandbox.project.taskReview({ id, fail: true, by: 'reviewer', finding: ['Charges twice'] });
  const { stdout } = sandbox.ctx('task', 'show', id, '--pack');
  const expectedTexts = [
    'Refund within a day',
    'Reads well',
    'active',
    'Charges twice',
    'Charge once',
    'need a key (outdated)',
  ];
  for (const words of expectedTexts) expect(stdout).toContain(words);
  expect(stdout).toMatch(/Files \(\d+ of 82\):\n {2}src\/pay\/retry.ts \(changed\)/);
  expect(stdout).toMatch(/vitest run test\/retry.test.ts/);
  expect(stdout).toContain(`Next: ctx review resolve ${review.id} 1`);
  expect(stdout).not.toContain('Plain pages');
  expect(stdout.length / 4).toBeLessThan(640);
});
