import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FactStore } from '../../../src/code/graph/fact-store.js';
import { MAX_COMMITS, readLog } from '../../../src/history/log.js';
import { saveLog } from '../../../src/logs/log-store.js';
import { Cache } from '../../../src/platform/cache/cache.js';
import { computeCachedPerFile } from '../../../src/workspace/content-cache.js';
import { openRepo } from '../../../src/workspace/repo.js';
import { createSandbox, INITIALIZED_PROJECT } from '../../support/sandbox.js';

const CACHE_DIRECTORY = '.metaproject/cache';
const MEGABYTE = 1e6;

function getCacheFileSizes({ root }, subdirectory = '') {
  const directory = join(root, CACHE_DIRECTORY, subdirectory);
  const entries = readdirSync(directory, { recursive: true }).map((name) => [name, statSync(join(directory, name))]);
  return Object.fromEntries(entries.filter(([, stats]) => stats.isFile()).map(([name, { size }]) => [name, size]));
}

const getCacheSize = (sandbox, subdirectory) =>
  Object.values(getCacheFileSizes(sandbox, subdirectory)).reduce((sum, size) => sum + size, 0);
const openFactStore = ({ root }) => new FactStore(new Cache(root, true));
const createBlob = (fill, size = 4) => Buffer.alloc(size, fill);

test('unused facts are evicted oldest first, and used facts are retained', async () => {
  const sandbox = createSandbox({}, { git: false });
  await openFactStore(sandbox).add(new Map([['always', createBlob(1)]]), ['always']);
  for (let version = 0; version < 12; version++) {
    await openFactStore(sandbox).add(new Map([[`v${version}`, createBlob(version, 12 * MEGABYTE)]]), [
      'always',
      `v${version}`,
    ]);
    expect(getCacheSize(sandbox, 'facts')).toBeLessThan((64 + 12 + 1) * MEGABYTE);
  }
  const store = openFactStore(sandbox);
  expect(['always', 'v0', 'v10', 'v11'].map((key) => store.has(key))).toEqual([true, false, true, true]);
  expect(store.get('always')).toEqual(createBlob(1));
});

test('small packs are merged and large packs are unchanged, with a concurrent reader', async () => {
  const sandbox = createSandbox({}, { git: false });
  await openFactStore(sandbox).add(new Map([['large', createBlob(1, MEGABYTE)]]), ['large']);
  const first = Object.keys(getCacheFileSizes(sandbox, 'facts'));
  const keys = Array.from({ length: 100 }, (_, index) => `edit${index}`);
  const reader = openFactStore(sandbox);
  for (const [index, key] of keys.entries()) {
    await openFactStore(sandbox).add(new Map([[key, createBlob(index)]]), ['large', key]);
    if (index === 20) expect(reader.has(key)).toBe(true);
  }
  expect(Object.keys(getCacheFileSizes(sandbox, 'facts'))).toEqual(expect.arrayContaining(first));
  expect(Object.keys(getCacheFileSizes(sandbox, 'facts')).length).toBeLessThanOrEqual(64);
  expect(keys.map((key) => reader.get(key))).toEqual(keys.map((_, index) => createBlob(index)));
});

test('files from another version or a killed process are removed, but in-progress writes are not', async () => {
  const sandbox = createSandbox({ 'a.ts': 'export const a = 1;\n' });
  await sandbox.project.outline({ target: 'a.ts' });
  const buildId = Object.keys(getCacheFileSizes(sandbox, 'facts'))[0].split('-')[0];
  const abandonedFiles = [
    '.ctx-0000000001.tmp',
    'search/.ctx-0000000001.tmp',
    `facts/${buildId}-0.pack`,
    'facts/older-0.pack',
  ];
  const inProgressFiles = ['.ctx-0000000002.tmp', `facts/${buildId}-1.pack`];
  for (const name of [...abandonedFiles, ...inProgressFiles]) sandbox.write({ [`${CACHE_DIRECTORY}/${name}`]: 'x' });
  for (const name of abandonedFiles) utimesSync(join(sandbox.root, CACHE_DIRECTORY, name), 0, 0);
  sandbox.write({ 'b.ts': 'export const b = 2;\n' });
  await sandbox.project.outline({ target: 'b.ts' });
  expect(
    [...abandonedFiles, ...inProgressFiles].filter((name) => sandbox.exists(`${CACHE_DIRECTORY}/${name}`)),
  ).toEqual(inProgressFiles);
});

test("other branches' cached commits are evicted for new ones", async () => {
  const sandbox = createSandbox({ 'a.ts': 'export {}\n' });
  const head = sandbox.commit();
  const repo = await openRepo(sandbox.root);
  const otherCommits = Array.from({ length: 2 * MAX_COMMITS }, (_, index) => ({ id: `${index}` }));
  repo.cache.writeJson('history/log.json', otherCommits);
  await readLog(repo, head, '', true);
  const cachedCommits = repo.cache.readJson('history/log.json');
  expect([cachedCommits.length, cachedCommits[0].id, cachedCommits.at(-1).id]).toEqual([
    otherCommits.length,
    '1',
    head,
  ]);
});

test('logs are limited in count and size, and the newest is never truncated', async () => {
  const sandbox = createSandbox();
  const repo = await openRepo(sandbox.root);
  for (let run = 0; run < 30; run++) sandbox.write({ [`${CACHE_DIRECTORY}/logs/0${run}.log`]: 'ok' });
  saveLog(repo, 'ok');
  expect(Object.keys(getCacheFileSizes(sandbox, 'logs'))).toHaveLength(20);
  for (let run = 0; run < 4; run++)
    sandbox.write({ [`${CACHE_DIRECTORY}/logs/1${run}.log`]: 'x'.repeat(7 * MEGABYTE) });
  expect(sandbox.read(saveLog(repo, 'y'.repeat(20 * MEGABYTE)))).toHaveLength(20 * MEGABYTE);
  expect(getCacheSize(sandbox, 'logs')).toBeLessThan((20 + 16) * MEGABYTE);
});

test("cached results for a file's earlier versions are limited in size", async () => {
  const sandbox = createSandbox({}, { git: false });
  for (let version = 0; version < 10; version++) {
    sandbox.write({ 'notes.md': `${version}`.repeat(100_000) });
    await computeCachedPerFile(await openRepo(sandbox.root), 'notes', ['notes.md'], async () => (text) => text);
  }
  expect(getCacheFileSizes(sandbox)['notes.json']).toBeLessThan(100_000 + 250_000);
});

test('the graph, search and other caches do not grow with repeated rewrites', async () => {
  const sandbox = createSandbox(INITIALIZED_PROJECT);
  async function rewriteAndMeasure(version) {
    sandbox.write({
      'src/a.ts': `export function word${version}() {}\n`,
      'src/b.ts': `export const b = ${version};\n`,
    });
    sandbox.git('add', '--all');
    sandbox.git('commit', '--quiet', '--message', `Fix word${version}`, ...(version > 0 ? ['--amend'] : []));
    await sandbox.project.build();
    await sandbox.project.context({ task: `word${version}` });
    await sandbox.project.graphDead();
    return getCacheFileSizes(sandbox);
  }
  const initialSizes = await rewriteAndMeasure(0);
  for (let version = 1; version < 8; version++) await rewriteAndMeasure(version);
  const finalSizes = await rewriteAndMeasure(8);
  const replaced = Object.keys(finalSizes).filter((name) =>
    /^(graph|build|dead|search.\w+\.bin|history.digest)/.test(name),
  );
  expect(replaced.length).toBeGreaterThan(4);
  for (const name of replaced) expect(finalSizes[name], name).toBeLessThan(initialSizes[name] * 1.2);
});

test('a cache entry with many empty buffers is written completely', () => {
  const cache = new Cache(createSandbox({}, { git: false }).root, true);
  cache.write('graph.bin', [createBlob(1), ...Array(3000).fill(createBlob(0, 0)), createBlob(2)]);
  expect([...cache.read('graph.bin')]).toEqual([...createBlob(1), ...createBlob(2)]);
});
