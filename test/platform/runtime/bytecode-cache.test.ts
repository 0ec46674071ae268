import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, createSandbox, createTemporaryDirectory } from '../../support/sandbox.js';

const CACHE_DIRECTORY_NAME = `metaproject-ctx-${process.getuid?.() ?? 'code'}`;

function createFixture() {
  const [sandbox, directory] = [
    createSandbox({ 'price.ts': 'export function price() {}\n' }),
    createTemporaryDirectory(),
  ];
  function runQuery(extraEnv = {}) {
    const env = { TMPDIR: directory, TEMP: directory, NODE_DISABLE_COMPILE_CACHE: undefined, ...extraEnv };
    const result = sandbox.run(process.execPath, [CLI, 'symbols', 'price'], { env });
    expect(result).toMatchObject({ status: 0, stderr: '', stdout: expect.stringContaining('function price()') });
  }
  const listCacheFiles = () =>
    readdirSync(directory, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
  return { cacheDirectory: join(directory, CACHE_DIRECTORY_NAME), runQuery, listCacheFiles };
}

test('bytecode is written once, and rewritten if it is corrupt', () => {
  const { runQuery, listCacheFiles } = createFixture();
  runQuery();
  const main = listCacheFiles().find((path) => /main\.js\.\d+$/.test(path));
  const { ino } = statSync(main);
  runQuery();
  expect(statSync(main).ino).toBe(ino);

  const corrupted = readFileSync(main).map((byte, index) => (index > 100 ? byte ^ 1 : byte));
  writeFileSync(main, corrupted);
  runQuery();
  expect(readFileSync(main).equals(corrupted)).toBe(false);
});

test('only the bytecode of the newest builds is retained', () => {
  const { cacheDirectory, runQuery } = createFixture();
  for (let build = 0; build < 12; build++)
    mkdirSync(join(cacheDirectory, `old${build}`), { recursive: true, mode: 0o700 });
  runQuery();
  expect(readdirSync(cacheDirectory)).toHaveLength(8);
  expect(readdirSync(cacheDirectory).filter((name) => !name.startsWith('old'))).toHaveLength(1);
});

test('NODE_DISABLE_COMPILE_CACHE disables the bytecode cache', () => {
  const { runQuery, listCacheFiles } = createFixture();
  runQuery({ NODE_DISABLE_COMPILE_CACHE: '1' });
  expect(listCacheFiles()).toEqual([]);
});

test.skipIf(!process.getuid)('a world-writable or symlinked cache directory is not used', () => {
  const worldWritable = createFixture();
  mkdirSync(worldWritable.cacheDirectory);
  chmodSync(worldWritable.cacheDirectory, 0o777);
  worldWritable.runQuery();
  expect(readdirSync(worldWritable.cacheDirectory)).toEqual([]);

  const [linked, symlinkTarget] = [createFixture(), createTemporaryDirectory()];
  symlinkSync(symlinkTarget, linked.cacheDirectory);
  linked.runQuery();
  expect(readdirSync(symlinkTarget)).toEqual([]);
});
