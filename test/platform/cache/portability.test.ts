import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProject } from '../../../dist/index.js';
import { computeCachedPerFile } from '../../../src/workspace/content-cache.js';
import { openRepo } from '../../../src/workspace/repo.js';
import { readFiles } from '../../support/artifacts.js';
import { createSandbox, INITIALIZED_PROJECT } from '../../support/sandbox.js';

const CACHE_DIRECTORY = '.metaproject/cache';
const FILES = {
  ...INITIALIZED_PROJECT,
  'src/price.ts': 'export function price(grams: number) {\n  return grams;\n}\n',
  'src/cart.ts': "import { price } from './price';\nexport const total = price(1);\n",
  'tool.py': 'def main():\n    pass\n',
};

/** Builds with a new project instance, and returns the progress activities that it reported. */
async function listBuildActivities({ root }, request = {}) {
  const activities = new Set();
  const reporter = { warn() {}, note() {}, progress: (activity) => activities.add(activity) };
  await openProject(root, { reporter }).build(request);
  return [...activities];
}

function cloneRepository(origin) {
  const clone = createSandbox({}, { git: false });
  clone.git('clone', '--quiet', origin.root, '.');
  return clone;
}

const copyCache = (from, to) =>
  cpSync(join(from.root, CACHE_DIRECTORY), join(to.root, CACHE_DIRECTORY), { recursive: true });

test('a cache restored into a clone at another path avoids all parsing', async () => {
  const origin = createSandbox(FILES);
  await origin.project.build();
  origin.commit();
  expect(await listBuildActivities(cloneRepository(origin))).toContain('Parsing');

  const clone = cloneRepository(origin);
  copyCache(origin, clone);
  expect(await listBuildActivities(clone, { check: true })).toEqual([]);
  expect(await listBuildActivities(clone, { staged: true })).toEqual([]);
  expect(clone.git('status', '--porcelain')).toBe('');

  clone.git('mv', 'tool.py', 'src/tool.py');
  expect(await listBuildActivities(clone)).toEqual(['Linking']);
  clone.edit('src/price.ts', 'grams: number', 'kilos: number');
  expect(await listBuildActivities(clone)).toContain('Parsing');
  expect(clone.read('.metaproject/generated/graph/src.md')).toContain('kilos');
});

test('switching back to a branch parses nothing, neither code nor documents', async () => {
  const sandbox = createSandbox({ ...FILES, 'notes.md': '# On main\n' });
  const parsed = [];
  async function parseAndBuild() {
    const recordParsedText = (text) => parsed.push(text);
    await computeCachedPerFile(await openRepo(sandbox.root), 'notes', ['notes.md'], async () => recordParsedText);
    return listBuildActivities(sandbox);
  }
  await parseAndBuild();
  sandbox.commit();
  sandbox.git('switch', '--quiet', '--create', 'other');
  sandbox.edit('src/price.ts', 'grams: number', 'kilos: number');
  sandbox.stage({ 'src/new.ts': 'export class New {}\n', 'notes.md': '# On the other\n' });
  sandbox.remove('tool.py');
  expect(await parseAndBuild()).toContain('Parsing');
  sandbox.commit();
  for (const branch of ['main', 'other', 'main']) {
    sandbox.git('switch', '--quiet', branch);
    expect(await parseAndBuild()).not.toContain('Parsing');
    expect(sandbox.git('status', '--porcelain')).toBe('');
  }
  expect(parsed).toHaveLength(2);
});

test('without a git repository, only a cache written in the same directory is used', async () => {
  const packed = createSandbox(FILES, { git: false });
  await listBuildActivities(packed);
  expect(await listBuildActivities(packed)).toEqual([]);
  const committed = createSandbox(FILES);
  await listBuildActivities(committed);

  for (const origin of [packed, committed]) {
    const unpacked = createSandbox(readFiles(origin.root, ['**', '!.git', `!${CACHE_DIRECTORY}`]), { git: false });
    copyCache(origin, unpacked);
    expect(await listBuildActivities(unpacked)).toContain('Parsing');
    expect(await listBuildActivities(unpacked)).toEqual([]);
  }
});

test.skipIf(process.platform === 'win32').each(['facts', '.gitignore'])(
  'nothing is written or removed through a symlink at %s in the cache',
  async (name) => {
    const externalSandbox = createSandbox({ 'facts/mine.txt': 'Mine\n', '.gitignore': 'mine\n' }, { git: false });
    const before = readFiles(externalSandbox.root, ['**']);
    const sandbox = createSandbox({ ...FILES, [`${CACHE_DIRECTORY}/other`]: '' }, { git: false });
    symlinkSync(join(externalSandbox.root, name), join(sandbox.root, CACHE_DIRECTORY, name));
    await sandbox.project.build();
    expect(readFiles(externalSandbox.root, ['**'])).toEqual(before);
  },
);
