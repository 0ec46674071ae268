import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openProject } from '../../../dist/index.js';
import { CLI, createSandbox, INITIALIZED_PROJECT } from '../../support/sandbox.js';

const CACHE_DIRECTORY = '.metaproject/cache';
const CORRUPTIONS = {
  emptied: (path) => writeFileSync(path, ''),
  truncated: (path) => writeFileSync(path, readFileSync(path).subarray(0, 40)),
  flipped: (path) =>
    writeFileSync(
      path,
      readFileSync(path).map((byte, index) => (index % 29 === 28 ? byte ^ 1 : byte)),
    ),
  deleted: (path) => rmSync(path),
};

async function createCachedProject() {
  const sandbox = createSandbox({
    ...INITIALIZED_PROJECT,
    'price.ts': 'export function price(grams: number) { return grams; }\n',
    'total.ts': "import { price } from './price';\nexport function total() { return [1].map((n) => price(n)); }\n",
    'stock.py': 'def count():\n    return 1\n',
  });
  sandbox.commit();
  await openProject(sandbox.root).export({ what: 'symbols' });
  return sandbox;
}

function corruptPacks(sandbox, corrupt) {
  const directory = join(sandbox.root, CACHE_DIRECTORY, 'facts');
  const names = readdirSync(directory).filter((name) => name.endsWith('.pack'));
  expect(names).not.toEqual([]);
  for (const name of names) corrupt(join(directory, name));
}

test.each(Object.entries(CORRUPTIONS))('a piped diff has the same impact with %s packs', async (_, corrupt) => {
  const sandbox = await createCachedProject();
  sandbox.edit('price.ts', 'grams: number', 'grams: number, unit: string');
  const input = `${sandbox.git('diff')}\n`;
  sandbox.git('checkout', 'price.ts');
  const expected = sandbox.run(process.execPath, [CLI, 'impact'], { input });
  expect(expected.stdout).toContain('total.ts');
  corruptPacks(sandbox, corrupt);
  expect(sandbox.run(process.execPath, [CLI, 'impact'], { input })).toEqual(expected);
});

test('an edit is relinked although the facts of the previous version are corrupt', async () => {
  const sandbox = await createCachedProject();
  corruptPacks(sandbox, CORRUPTIONS.flipped);
  sandbox.edit('price.ts', 'export', 'export function first() {}\nexport');
  const actual = await openProject(sandbox.root).export({ what: 'calls' });
  sandbox.remove(CACHE_DIRECTORY);
  expect(actual).toEqual(await openProject(sandbox.root).export({ what: 'calls' }));
});

test('a long-running process survives the deletion of the cache, which still ignores itself', async () => {
  const sandbox = await createCachedProject();
  const expected = await openProject(sandbox.root).export({ what: 'symbols' });
  // A repository is retained between calls only if no file changed within the last clock tick.
  await setTimeout(50);
  await sandbox.project.graphCycles();
  sandbox.remove(CACHE_DIRECTORY);
  expect(await sandbox.project.export({ what: 'symbols' })).toEqual(expected);
  expect(sandbox.git('status', '--porcelain')).toBe('');
});

test("another program's files in the cache directory are left unchanged", async () => {
  const sandbox = createSandbox({
    'a.ts': 'export function one() {}\n',
    [`${CACHE_DIRECTORY}/.gitignore`]: '*.log\n',
    [`${CACHE_DIRECTORY}/a.tmp`]: 'x',
  });
  expect((await sandbox.project.export({ what: 'symbols' })).rows).toHaveLength(1);
  expect(readdirSync(join(sandbox.root, CACHE_DIRECTORY)).sort()).toEqual(['.gitignore', 'a.tmp']);
  expect(sandbox.read(`${CACHE_DIRECTORY}/.gitignore`)).toBe('*.log\n');
});
