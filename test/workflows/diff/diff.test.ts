import { expect, it } from 'vitest';
import { listIds, SHOP_FILES } from '../../code/queries/shop.js';
import { createSandbox, INITIALIZED_PROJECT } from '../../support/sandbox.js';

const DECISION =
  '---\nid: CAN-7K3M9QXW2B4D\ntype: decision\nstatus: accepted\ngoverns: [src/time/**]\n---\n# Time is `<b>` [injected\n';

it('reports each kind of fact about a change', async () => {
  const sandbox = createSandbox({ ...SHOP_FILES, ...INITIALIZED_PROJECT, '.metaproject/canon/time.md': DECISION });
  sandbox.commit();
  sandbox.write({
    'src/time/clock.ts': `
      import { page } from '../ui/checkout';
      import dayjs from 'dayjs';
      export function sleep(ms: number, unit: string) {}
      export function wake(a, b, c, d, e, f, g, h, i) { page(); }
    `,
  });
  sandbox.edit('src/pay/gateway.ts', 'export class Cash', 'class Cash');
  const report = await sandbox.project.diff();
  expect(report.api.map(({ kind, id }) => `${kind} ${id}`)).toEqual([
    'removed src/pay/gateway.ts#Cash',
    'changed src/time/clock.ts#sleep',
    'added src/time/clock.ts#wake',
  ]);
  expect(report).toMatchObject({
    dependencies: [
      { from: 'src/time', to: 'src/ui', line: 1 },
      { to: 'dayjs', isPackage: true },
    ],
    cycles: [{ files: ['src/pay/gateway.ts', 'src/pay/retry.ts', 'src/time/clock.ts', 'src/ui/checkout.ts'] }],
    records: [{ id: 'CAN-7K3M9QXW2B4D' }],
    health: { added: [{ rule: 'many-parameters', symbol: 'wake' }], resolved: [] },
    risk: { added: 5, deleted: 2, files: 2, percentile: undefined },
  });
  expect(listIds(report.will)).toEqual(['src/pay/retry.ts#retry', 'test/clock.test.ts']);
  expect(listIds(report.weaklyTested)).toContain('src/time/clock.ts#wake');
  expect(listIds([...report.untested, ...report.weaklyTested])).not.toContain('src/time/clock.ts#sleep');
  expect(report.commands[0].line).toContain('test/clock.test.ts');

  const markdown = sandbox.ctx('diff', 'HEAD', '--markdown');
  expect(markdown.status).toBe(0);
  expect(markdown.stdout).toContain(
    '### Will break\n\n- `src/pay/retry.ts:10 retry` passes the wrong number of arguments (1)',
  );
  expect(markdown.stdout).toContain('Time is \\<b> \\[injected');
  const { path } = await sandbox.project.reviewNew({ by: 'reader' });
  expect(sandbox.read(path)).toContain('### Will break');
});

it("ranks a change's size among recent commits, and reports a missing co-changed file", async () => {
  const sandbox = createSandbox({ 'src/a.ts': '', 'NEWS.md': '' });
  sandbox.commit();
  for (let n = 0; n < 10; n++) {
    sandbox.write({ 'src/a.ts': `${sandbox.read('src/a.ts')}export const v${n} = ${n};\n`, 'NEWS.md': `${n}\n` });
    sandbox.commit();
  }
  sandbox.write({ 'src/a.ts': `${sandbox.read('src/a.ts')}export const x = 1;\nexport const y = 2;\n` });
  expect(await sandbox.project.diff()).toMatchObject({
    risk: { percentile: 100, commits: 10 },
    usuallyAlong: [{ file: 'NEWS.md', changedFile: 'src/a.ts', sharedCommits: 11 }],
  });
  expect(await sandbox.project.diff({ staged: true })).toMatchObject({ files: [] });
  expect(await sandbox.project.diff({ base: 'HEAD^!' })).toMatchObject({
    api: [{ id: 'src/a.ts#v9' }],
    usuallyAlong: [],
  });
  expect((await sandbox.project.diff({ base: 'HEAD~3..HEAD~' })).api).toHaveLength(2);
  await expect(sandbox.project.diff({ base: 'nowhere' })).rejects.toThrow('Cannot resolve revision "nowhere"');
});

it('reports a move once, and the imports of a re-export that was dropped', async () => {
  const sandbox = createSandbox({
    'src/index.ts': "export { a, b } from './parts';",
    'src/parts.ts': 'export function a() {}\nexport function b() {}\nexport class Box { open() { return 1; } }',
    'src/user.ts': "import { b } from './index';\nb();",
  });
  sandbox.commit();
  sandbox.write({
    'src/index.ts': "export { a } from './parts';",
    'src/parts.ts': 'export function a() {}\nexport function b() {}',
    'src/box.ts': 'export class Box { open() { return 1; } }',
  });
  expect(await sandbox.project.diff()).toMatchObject({
    api: [
      { kind: 'removed', id: 'src/index.ts#b' },
      { kind: 'moved', id: 'src/parts.ts#Box', movedTo: 'src/box.ts#Box' },
    ],
    will: [{ file: 'src/user.ts', line: 1 }],
  });
});

it('works before the first commit, and reports empty and comment-only changes', async () => {
  const sandbox = createSandbox(SHOP_FILES);
  expect(listIds((await sandbox.project.diff()).api)).toContain('src/pay/retry.ts#retry');
  sandbox.commit();
  expect(sandbox.ctx('diff').stdout).toBe('No changes in the work tree since HEAD.\n');
  sandbox.edit('src/pay/retry.ts', 'Retries a charge', 'Tries again');
  expect(sandbox.ctx('diff').stdout).toContain('affect only comments and formatting');
});

it('reports a rename and a new forbidden import, and does not list a record as unanalyzed', async () => {
  const rule =
    '---\ntype: decision\nstatus: accepted\nrules:\n  - forbid: { from: src, to: [left, right] }\n---\n# No sides\n';
  const sandbox = createSandbox({
    ...INITIALIZED_PROJECT,
    '.metaproject/canon/sides.md': rule,
    'src/a.ts': "import 'left';\nexport function one() {}\n",
    'test/a.test.ts': "import * as a from '../src/a';\nit('runs', () => a.two());\n",
  });
  sandbox.commit();
  sandbox.write({
    '.metaproject/canon/sides.md': `${rule}\nAgreed.\n`,
    'src/a.ts': "import 'left';\nimport 'right';\nexport function two() {}\n",
  });
  expect(await sandbox.project.diff()).toMatchObject({ forbidden: [{ line: 2, target: 'right' }], nonSourceFiles: [] });
  const { stdout } = sandbox.ctx('diff');
  expect(stdout).toContain('src/a.ts:2 depends on right: sides No sides');
  expect(stdout).toContain('renamed src/a.ts#one to two');
  expect((await sandbox.project.tests({})).tests).toMatchObject([{ file: 'test/a.test.ts' }]);
});

it('the change size omits excluded files', async () => {
  const sandbox = createSandbox({
    '.metaproject/config.json': '{ "exclude": ["private/"] }',
    'src/a.ts': 'export const a = 1;\n',
    'private/b.ts': 'export const b = 1;\n',
  });
  sandbox.commit();
  sandbox.write({ 'src/a.ts': 'export const a = 2;\n', 'private/b.ts': 'export const b = 2;\n' });
  expect((await sandbox.project.diff()).risk).toMatchObject({ files: 1, added: 1, deleted: 1 });
});
