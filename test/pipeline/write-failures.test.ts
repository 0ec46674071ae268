import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { openProject } from '../../dist/index.js';
import { createBuiltProject, GENERATED_DIRECTORY, isFresh, readArtifacts, readFiles } from '../support/artifacts.js';
import { CLI, createTemporaryDirectory, ENV } from '../support/sandbox.js';

const PRELOAD = fileURLToPath(new URL('fail-at-write.cjs', import.meta.url));
const CACHE_DIRECTORY = '.metaproject/cache';

const runCliWithFault = (sandbox, FAULT, writeNumber, ...args) =>
  sandbox.run(process.execPath, ['--require', PRELOAD, CLI, ...args], { env: { FAULT, FAIL_AT: `${writeNumber}` } });
const readAuthoredFiles = ({ root }) => readFiles(root, ['**', '!.git', '!.metaproject/{cache,generated,index.md}']);

test('a build killed at any write preserves authored files, and the next build is correct', async () => {
  const sandbox = await createBuiltProject();
  const expected = readArtifacts(sandbox);
  let killCount = 0;
  for (; ; killCount++) {
    sandbox.edit('src/price.ts', 'grams: number', `grams${killCount}: number`);
    const authored = readAuthoredFiles(sandbox);
    const { status } = runCliWithFault(sandbox, 'kill', killCount + 1, 'build');
    expect(readAuthoredFiles(sandbox)).toEqual(authored);
    sandbox.edit('src/price.ts', `grams${killCount}: number`, 'grams: number');
    // An interrupted write leaves a temporary file, which a later write deletes if the file is at least one minute old.
    for (const path of Object.keys(readFiles(sandbox.root, [`${GENERATED_DIRECTORY}/**/.ctx-*.tmp`])))
      utimesSync(join(sandbox.root, path), 1, 1);
    sandbox.remove(`${GENERATED_DIRECTORY}/docs.md`);
    await openProject(sandbox.root).build();
    expect(readArtifacts(sandbox)).toEqual(expected);
    expect(sandbox.git('status', '--porcelain')).toBe('');
    if (status === 0) break;
  }
  expect(killCount).toBeGreaterThan(3);
});

test.each([
  ['ENOSPC', 'no space left on device'],
  ['EROFS', 'read-only file system'],
])('with %s a build reports the cause and the file, and a query still succeeds', async (fault, cause) => {
  const sandbox = await createBuiltProject();
  sandbox.edit('src/price.ts', 'grams: number', 'kilos: number');
  const authored = readAuthoredFiles(sandbox);
  expect(runCliWithFault(sandbox, fault, 1, 'export', 'symbols')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('kilos'),
  });
  const { status, stderr } = runCliWithFault(sandbox, fault, 1, 'build');
  expect(status).toBe(2);
  expect(stderr).toMatch(new RegExp(`^\\.metaproject/generated/graph/src\\.md: .*${cause}`));
  expect(readAuthoredFiles(sandbox)).toEqual(authored);
  await sandbox.project.build();
  sandbox.remove(CACHE_DIRECTORY);
  expect(await isFresh(sandbox)).toBe(true);
});

test('corruption of any cache file changes no result', async () => {
  const sandbox = await createBuiltProject();
  const expected = await sandbox.project.export({ what: 'calls' });
  const corruptions = [
    () => Buffer.alloc(0),
    (bytes) => bytes.subarray(0, bytes.length >> 1),
    (bytes) => bytes.map((byte, index) => (index > 30 && index % 7 === 0 ? byte ^ 1 : byte)),
  ];
  const entries = Object.keys(readFiles(sandbox.root, [`${CACHE_DIRECTORY}/**`, '!**/.gitignore'])).map((path) =>
    join(sandbox.root, path),
  );
  expect(entries.length).toBeGreaterThan(3);
  const originalContents = new Map(entries.map((path) => [path, readFileSync(path)]));
  for (const corruptPath of entries) {
    for (const corrupt of corruptions) {
      sandbox.remove(CACHE_DIRECTORY);
      for (const [path, bytes] of originalContents)
        sandbox.write({ [path.slice(sandbox.root.length)]: path === corruptPath ? corrupt(bytes) : bytes });
      expect(await openProject(sandbox.root).export({ what: 'calls' }), corruptPath).toEqual(expected);
      expect((await openProject(sandbox.root).build()).fresh, corruptPath).toBe(true);
    }
  }
});

test.each([CACHE_DIRECTORY, '.metaproject/Cache'])(
  'a cache with files committed in %s is not used',
  async (directory) => {
    const sandbox = await createBuiltProject();
    sandbox.write({ [`${directory}/planted`]: '' });
    sandbox.git('add', '--force', `${directory}/planted`);
    const before = readFiles(sandbox.root, [`${CACHE_DIRECTORY}/**`]);
    sandbox.edit('src/price.ts', 'grams: number', 'kilos: number');
    expect((await sandbox.project.build()).changed).toHaveLength(1);
    expect(readFiles(sandbox.root, [`${CACHE_DIRECTORY}/**`])).toEqual(before);
  },
);

test('eight concurrent builds all succeed and produce fresh artifacts', async () => {
  const createDirectories = (name) =>
    Object.fromEntries(
      Array.from({ length: 60 }, (_, index) => [`${name}/${index}/in/a.ts`, `export const a${index} = 1;\n`]),
    );
  const sandbox = await createBuiltProject(createDirectories('old'));
  sandbox.remove('old');
  sandbox.stage(createDirectories('new'));
  const runBuild = () => promisify(execFile)(process.execPath, [CLI, 'build'], { cwd: sandbox.root, env: ENV });
  await Promise.all(Array.from({ length: 8 }, runBuild));
  expect(await isFresh(sandbox)).toBe(true);
  sandbox.remove(CACHE_DIRECTORY);
  expect(await isFresh(sandbox)).toBe(true);
});

test('a git repository without git on PATH fails with the cause', async () => {
  const sandbox = await createBuiltProject();
  const { status, stderr } = sandbox.run(process.execPath, [CLI, 'build'], {
    env: { PATH: createTemporaryDirectory() },
  });
  expect([status, stderr]).toEqual([2, 'Cannot read this git repository: git is not on PATH.\n  Install git.\n']);
});

test('a closed stdout pipe exits 0 without an error message', async () => {
  const sandbox = await createBuiltProject();
  writeFileSync(join(sandbox.root, 'src/many.ts'), `import { price } from './price';\n${'price(1);\n'.repeat(5000)}`);
  const child = spawn(process.execPath, [CLI, 'export', 'calls'], { cwd: sandbox.root, env: ENV });
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]]);
});
