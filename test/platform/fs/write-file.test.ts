import { chmodSync, readdirSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  removeAbandonedTemporaryFiles,
  writeFileAtomic,
  writeFileAtomicAsync,
} from '../../../src/platform/fs/write-file.js';
import { CLI, createSandbox } from '../../support/sandbox.js';

const posixTest = test.skipIf(process.platform === 'win32');

test.each([writeFileAtomic, writeFileAtomicAsync])('%o writes all buffers and creates directories', async (write) => {
  const sandbox = createSandbox({}, { git: false });
  const buffers = Array.from({ length: 3000 }, (_, index) => Buffer.from(index < 1500 ? '' : 'ab'));
  await write(sandbox.root, 'a/b/c.txt', buffers);
  expect(sandbox.read('a/b/c.txt')).toBe('ab'.repeat(1500));
  await write(sandbox.root, 'a/b/c.txt', '');
  expect(sandbox.read('a/b/c.txt')).toBe('');
  expect(readdirSync(join(sandbox.root, 'a/b'))).toEqual(['c.txt']);
});

posixTest('an existing file keeps its mode, and a new file gets the requested one', () => {
  const sandbox = createSandbox({ existing: 'old' }, { git: false });
  chmodSync(join(sandbox.root, 'existing'), 0o775);
  for (const path of ['existing', 'private']) writeFileAtomic(sandbox.root, path, 'new', { mode: 0o600 });
  expect(['existing', 'private'].map((path) => statSync(join(sandbox.root, path)).mode & 0o777)).toEqual([
    0o775, 0o600,
  ]);
});

posixTest.each([
  ['link', 'target/file'],
  ['link/file', 'target'],
])('%s is not written through a symlink', (path, target) => {
  const sandbox = createSandbox({ 'target/file': 'old' }, { git: false });
  symlinkSync(target, join(sandbox.root, 'link'));
  expect(() => writeFileAtomic(sandbox.root, path, 'new')).toThrow(/^link: .*symlink/);
  expect(sandbox.read('target/file')).toBe('old');
});

posixTest('a write that fails partway leaves the file unchanged, and names the path and the code', () => {
  const content = 'A line of the instructions.\n'.repeat(1000);
  const sandbox = createSandbox({ 'AGENTS.md': content });
  const script = `trap '' XFSZ; ulimit -f 8; exec "$@"`;
  const { status, stderr } = sandbox.run('sh', ['-c', script, 'sh', process.execPath, CLI, 'init', '--yes']);
  expect(status).toBe(2);
  expect(stderr).toMatch(/AGENTS\.md: Cannot write .*EFBIG/);
  expect(sandbox.read('AGENTS.md')).toBe(content);
  expect(readdirSync(sandbox.root).sort()).toEqual(['.git', '.metaproject', 'AGENTS.md']);
});

test("only ctx's own temporary files are removed, once they are old", () => {
  const userFiles = ['notes.tmp', 'plan.md.20270101'];
  const oldFiles = ['.ctx-0123456789.tmp', ...userFiles];
  const sandbox = createSandbox(Object.fromEntries([...oldFiles, '.ctx-abcdefghij.tmp'].map((name) => [name, ''])), {
    git: false,
  });
  for (const name of oldFiles) utimesSync(join(sandbox.root, name), 0, 0);
  removeAbandonedTemporaryFiles(sandbox.root);
  expect(readdirSync(sandbox.root).sort()).toEqual(['.ctx-abcdefghij.tmp', ...userFiles]);
});
