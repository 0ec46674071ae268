import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createShopProject } from '../../support/records.js';
import { createSandbox } from '../../support/sandbox.js';

const listContextPaths = async (sandbox, task) =>
  (await sandbox.project.context({ task })).files.map(({ path }) => path);
const createFillerLines = (count, word) =>
  Array.from({ length: count }, (_, index) => `  const ${word}${index} = 0;`).join('\n');

test('query terms match across identifier styles, natural languages and file types', async () => {
  const sandbox = createShopProject({
    'src/a.ts': 'export const inlineSourceMaps = true;\n',
    'src/b.py': 'def read_config_directory():\n    pass\n',
    'src/c.swift': 'func renderThumbnail() {}\n',
    'src/d.ts': '// Les coordonnées du café\nexport const d = 1;\n',
    'src/e.ts': '// 用户登录失败\nexport const e = 1;\n',
    'deploy/values.yaml': 'replicas: 3\n',
    'vendor/lib/x.swift': 'func renderThumbnail() {}\n',
    'package-lock.json': '{ "replicas": 1 }\n',
  });
  const expectedPaths = {
    sourcemap: 'src/a.ts',
    SOURCE_MAP: 'src/a.ts',
    'config directories': 'src/b.py',
    'rendering thumbnails': 'src/c.swift',
    cafe: 'src/d.ts',
    登录: 'src/e.ts',
    replica: 'deploy/values.yaml',
  };
  for (const [task, path] of Object.entries(expectedPaths))
    expect(await listContextPaths(sandbox, task), task).toEqual([path]);
  expect(await sandbox.project.context({ task: 'zeppelin' })).toMatchObject({ files: [], unknownWords: ['zeppelin'] });
  await expect(sandbox.project.context({ task: ' ?! ' })).rejects.toThrow('no search terms');
});

test('adjacent terms rank above the same terms far apart', async () => {
  const sandbox = createSandbox({
    'apart.ts': `// refund\n${createFillerLines(60, 'x')}\n// ledger\n`,
    'together.ts': `// ledger of each refund\n${createFillerLines(61, 'x')}\n`,
  });
  expect(await listContextPaths(sandbox, 'refund ledger')).toEqual(['together.ts', 'apart.ts']);
});

test('a scope prefix has more weight than the same term later in the task', async () => {
  const text = '// timeout\n';
  const sandbox = createSandbox({ 'router/a.ts': text, 'cache/a.ts': text });
  for (const task of ['router: cache timeout', 'fix(router): cache timeout', 'feat(router)!: cache timeout'])
    expect((await listContextPaths(sandbox, task))[0], task).toBe('router/a.ts');
  expect((await listContextPaths(sandbox, 'cache: router timeout'))[0]).toBe('cache/a.ts');
});

test('a term formatted as code ranks its definition first', async () => {
  const sandbox = createSandbox({ 'a.py': 'def other(): log.flush()\n', 'b.py': 'def flush(): log.other(1)\n' });
  expect((await listContextPaths(sandbox, 'speed up flush'))[0]).toBe('a.py');
  for (const task of ['speed up `flush`', 'speed up flush()', 'speed up Log.flush'])
    expect((await listContextPaths(sandbox, task))[0], task).toBe('b.py');
});

test('a file co-changed with a matching test ranks above an otherwise equal file', async () => {
  const createTestSource = (word) => `import { test } from 'vitest';\ntest('${word}', () => {});\n`;
  const sandbox = createSandbox({
    'a.ts': '// limit 0\n',
    'b.ts': '// limit 0\n',
    'test/one.test.ts': createTestSource('upload 0'),
    'test/two.test.ts': createTestSource('refund 0'),
  });
  sandbox.commit('Start');
  for (const paths of [
    ['a.ts', 'test/one.test.ts'],
    ['b.ts', 'test/two.test.ts'],
  ]) {
    for (const path of paths) sandbox.edit(path, '0', '1');
    sandbox.commit('Work');
  }
  expect((await listContextPaths(sandbox, 'upload limit'))[0]).toBe('a.ts');
  expect((await listContextPaths(sandbox, 'refund limit'))[0]).toBe('b.ts');
});

test('a similar past commit selects a file that has none of the terms, and is cited', async () => {
  const sandbox = createShopProject();
  sandbox.commit('Start');
  sandbox.edit('src/db/pool.ts', 'return sql', 'return sql.trim()');
  const id = sandbox.commit('Stop the deadlock at checkout');
  sandbox.edit('src/ui/page.ts', 'retry(1)', 'retry(2)');
  sandbox.commit('Change the colours');
  const [first] = (await sandbox.project.context({ task: 'another deadlock' })).files;
  expect(first).toMatchObject({
    path: 'src/db/pool.ts',
    why: [`changed by ${id.slice(0, 8)} "Stop the deadlock at checkout"`],
  });
});

test("a file that reuses a moved file's path matches that path's earlier commits", async () => {
  const sandbox = createShopProject();
  sandbox.commit('Start');
  sandbox.edit('src/db/pool.ts', 'return sql', 'return sql.trim()');
  sandbox.commit('Stop the deadlock');
  sandbox.git('mv', 'src/db/pool.ts', 'src/db/base.ts');
  sandbox.commit('Move');
  sandbox.write({ 'src/db/pool.ts': 'export const size = 4;\n' });
  sandbox.commit('Split');
  expect((await listContextPaths(sandbox, 'deadlock')).sort()).toEqual(['src/db/base.ts', 'src/db/pool.ts']);
});

test('dependencies rank after the matching file, and tests are listed separately with their command', async () => {
  const sandbox = createShopProject({
    'src/ui/banner.ts': "import { query } from '../db/pool';\nexport const banner = () => query('x');\n",
    'test/banner.test.ts':
      "import { test } from 'vitest';\nimport { banner } from '../src/ui/banner';\ntest('banner', () => banner());\n",
    'package.json': '{ "devDependencies": { "vitest": "4" } }',
  });
  const { files, tests, testCommands } = await sandbox.project.context({ task: 'banner' });
  expect(files.map(({ path }) => path)).toEqual(['src/ui/banner.ts', 'src/db/pool.ts', 'test/banner.test.ts']);
  expect(files[1].why).toEqual(['used by src/ui/banner.ts']);
  expect(tests).toMatchObject([{ file: 'test/banner.test.ts', why: ['calls banner', 'path contains "banner"'] }]);
  expect(testCommands).toEqual([expect.stringMatching(/vitest.* test\/banner\.test\.ts$/)]);
});

test('a stack trace puts its file first and shows the definition at its line', async () => {
  const sandbox = createShopProject();
  for (const location of ['/home/app/src/pay/retry.ts:3:5', 'C:\\app\\src\\pay\\retry.ts:3', 'retry.ts:3']) {
    const [first] = (await sandbox.project.context({ task: `sql query of a row fails (${location})` })).files;
    expect(first).toMatchObject({ path: 'src/pay/retry.ts', why: ['named in the task'] });
    expect(first.excerpts[0].symbol.id).toBe('src/pay/retry.ts#RetryPolicy.next');
  }
});

test('a long definition is excerpted to its best-matching lines, with original line numbers and secrets redacted', async () => {
  const token = `ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'}`;
  const text = `export function settle() {\n${createFillerLines(50, 'x')}\n  audit('refund', '${token}');\n${createFillerLines(50, 'y')}\n}\n`;
  const pack = await createSandbox({ 'settle.ts': text.replaceAll('\n', '\r\n') }).project.context({
    task: 'audit refunds',
  });
  const [{ symbol, firstLine, lastLine, source }] = pack.files[0].excerpts;
  expect([symbol.name, lastLine - firstLine + 1]).toEqual(['settle', 14]);
  expect(source.split('\n')[52 - firstLine]).toContain("audit('refund', '[redacted");
  expect(JSON.stringify(pack)).not.toContain(token);
});

test('the search index updates after edits, equals a cold index, and is not created by a build', async () => {
  const sandbox = createShopProject();
  await sandbox.project.build();
  expect(readdirSync(join(sandbox.root, '.metaproject/cache'))).not.toContain('search');
  expect(await listContextPaths(sandbox, 'jitter')).toEqual([]);
  sandbox.edit('src/db/pool.ts', 'return sql', '// jitter\n  return sql');
  sandbox.remove('src/ui/page.ts');
  const warm = sandbox.json('context', 'jitter in the page');
  expect(warm.files.map(({ path }) => path)).toEqual(['src/db/pool.ts']);
  sandbox.remove('.metaproject/cache');
  expect(sandbox.json('context', 'jitter in the page')).toEqual(warm);
});

test('text output fits the budget and counts omitted files, and JSON is not truncated', () => {
  const files = Array.from({ length: 25 }, (_, n) => [
    `src/f${n}.ts`,
    `export function refund${n}() {\n${createFillerLines(9, 'x')}\n}\n`,
  ]);
  const sandbox = createSandbox(Object.fromEntries(files), { git: false });
  const { stdout } = sandbox.ctx('context', 'refund', '--budget', '300');
  expect(stdout.length).toBeLessThanOrEqual(1200);
  const listedCount = stdout.match(/^ {2}src\/f\d+\.ts(?!:\d)/gm).length;
  expect(stdout).toMatch(new RegExp(`Omitted: .*\\b${25 - listedCount} files`));
  expect(stdout).toContain('not a git repository');
  expect(sandbox.json('context', 'refund', '--budget', '300').files).toHaveLength(25);
});

test("the match reason uses each file's own spelling of the name", async () => {
  const sandbox = createSandbox({ 'a.py': 'class TimedStore: pass\n', 'b.py': 'def timed_store(): pass\n' });
  const { files } = await sandbox.project.context({ task: 'shrink TimedStore' });
  expect(Object.fromEntries(files.map(({ path, why }) => [path, why[0]]))).toEqual({
    'a.py': 'defines "TimedStore"',
    'b.py': 'defines "timed_store"',
  });
});
