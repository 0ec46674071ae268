// Tests that an incremental relink visits a minimal set of files. The pipeline tests check that incremental and full
// builds produce the same graph.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../../../dist/index.js';
import { createSandbox } from '../../support/sandbox.js';

const generateFiles = (count, createEntry) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => createEntry(index)));

const FILES = {
  'store.ts': 'export class Store { save() {} }\nexport function open(then: (store: Store) => void): Store {}\n',
  'lambda.ts': "import { open } from './store';\nopen((store) => store.save());\n",
  ...generateFiles(5, (index) => [`caller${index}.ts`, "import { open } from './store';\nopen(null).save();\n"]),
  ...generateFiles(20, (index) => [`other${index}.ts`, `export const other${index} = 1;\n`]),
};

async function countLinkedFiles({ root }) {
  let linkedCount = 0;
  const reporter = { warn() {}, note() {}, progress: (activity) => activity === 'Linking' && linkedCount++ };
  await openProject(root, { reporter }).export({ what: 'calls' });
  return linkedCount;
}

test.each([
  ['a body', 'Store {}', 'Store { open(null); }', 1],
  ['the parameters', 'open(then', 'open(name: string, then', 2],
  ['the result', '): Store {}', '): Store[] {}', 7],
])('a change to %s relinks only the affected files', async (_, from, to, linkedCount) => {
  const sandbox = createSandbox(FILES);
  expect(await countLinkedFiles(sandbox)).toBe(27);
  sandbox.edit('store.ts', from, to);
  expect(await countLinkedFiles(sandbox)).toBe(linkedCount);
  expect(await countLinkedFiles(sandbox)).toBe(0);
});

test('the stored graph is patched after a few edits, and rewritten after many', async () => {
  const sandbox = createSandbox(FILES);
  const getInode = () => statSync(join(sandbox.root, '.metaproject/cache/graph.bin')).ino;
  const listSymbolNames = async () =>
    (await openProject(sandbox.root).export({ what: 'symbols' })).rows.map(({ name }) => name);
  await listSymbolNames();
  const rewritten = [];
  for (let index = 0; index < 6; index++) {
    const before = getInode();
    sandbox.edit(`other${index}.ts`, 'const other', 'const changed');
    await listSymbolNames();
    rewritten.push(getInode() !== before);
    expect(await countLinkedFiles(sandbox)).toBe(0);
    expect((await listSymbolNames()).filter((name) => name.startsWith('changed'))).toHaveLength(index + 1);
  }
  expect(rewritten).toEqual([false, false, false, true, false, false]);
});
