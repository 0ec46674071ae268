import { lstatSync, readFileSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { executeCommand } from '../../../src/commands/execute.js';
import init from '../../../src/commands/init.js';
import { createSandbox, createTemporaryDirectory } from '../../support/sandbox.js';

const posixTest = test.skipIf(process.platform === 'win32');

test('init writes a few files, builds, and changes nothing the second time', async () => {
  const sandbox = createSandbox({ 'a.ts': 'export const a = 1;\n' });
  const { files } = await sandbox.project.init({ yes: true });
  expect(files.map(({ path }) => path)).toEqual([
    '.metaproject/config.json',
    '.metaproject/.gitignore',
    '.metaproject/.gitattributes',
    'AGENTS.md',
  ]);
  expect(sandbox.read('AGENTS.md').length).toBeLessThan(1500);
  sandbox.commit();
  expect(await sandbox.project.init({ yes: true })).toMatchObject({ files: [], build: { fresh: true } });
  expect(sandbox.git('status', '--porcelain')).toBe('');
});

test('on a terminal, init lists its changes and aborts if they are declined', async () => {
  const sandbox = createSandbox();
  const notes = [];
  const caller = {
    directory: sandbox.root,
    reporter: { note: (text) => notes.push(text) },
    confirm: async () => false,
  };
  await expect(executeCommand(init, { yes: false }, caller)).rejects.toThrow('No files were changed');
  expect(notes.join()).toContain('create  AGENTS.md');
  expect(sandbox.git('status', '--porcelain')).toBe('');
});

test.each([
  ['CRLF and a byte-order mark', Buffer.from('\uFEFF# Ours\r\n\r\nBe kind.\r\n')],
  ['Windows-1252', Buffer.from('# Caf\xe9\r\n', 'latin1')],
])('an AGENTS.md with %s keeps its bytes and line endings', async (_, bytes) => {
  const sandbox = createSandbox({ 'AGENTS.md': bytes });
  await sandbox.project.init();
  const after = readFileSync(join(sandbox.root, 'AGENTS.md'));
  expect(after.subarray(0, bytes.length)).toEqual(bytes);
  expect(after.toString()).toContain('ctx impact');
  expect(after.toString()).not.toMatch(/[^\r]\n/);
});

test.each([
  ['UTF-16', Buffer.from('\uFEFF# Ours\n', 'utf16le')],
  ['not a single matching pair', Buffer.from('<!-- ctx:start -->\nOurs\n')],
])('an AGENTS.md that cannot be edited is left unchanged: %s', async (reason, bytes) => {
  const sandbox = createSandbox({ 'AGENTS.md': bytes });
  const { manualSteps } = await sandbox.project.init();
  expect(manualSteps).toMatchObject([{ path: 'AGENTS.md', reason: expect.stringContaining(reason) }]);
  expect(readFileSync(join(sandbox.root, 'AGENTS.md'))).toEqual(bytes);
});

test('build does not restore a deleted instructions block', async () => {
  const sandbox = createSandbox();
  await sandbox.project.init();
  sandbox.write({ 'AGENTS.md': 'Ours\n' });
  await sandbox.project.build();
  expect(sandbox.read('AGENTS.md')).toBe('Ours\n');
});

test.each([
  ['CLAUDE.md', 'Mention `@AGENTS.md`.\n', '\n@AGENTS.md\n'],
  ['CLAUDE.local.md', 'Ours\n', '\n@AGENTS.md\n'],
  ['.claude/CLAUDE.md', 'Ours\n', '\n@../AGENTS.md\n'],
])('%s gets an import of AGENTS.md', async (path, text, line) => {
  const sandbox = createSandbox({ [path]: text });
  await sandbox.project.init();
  expect(sandbox.read(path)).toContain(line);
});

test('an existing import is not duplicated', async () => {
  const sandbox = createSandbox({ 'CLAUDE.md': 'See @AGENTS.md\n' });
  await sandbox.project.init();
  expect(sandbox.read('CLAUDE.md')).toBe('See @AGENTS.md\n');
});

posixTest.each([
  ['CLAUDE.md', 'AGENTS.md'],
  ['AGENTS.md', 'CLAUDE.md'],
])('%s remains a symlink to %s, with one block', async (link, target) => {
  const sandbox = createSandbox({ [target]: 'Ours\n' });
  symlinkSync(target, join(sandbox.root, link));
  await sandbox.project.init();
  expect(lstatSync(join(sandbox.root, link)).isSymbolicLink()).toBe(true);
  expect(sandbox.read(link).match(/ctx:start|ctx impact|@AGENTS/g)).toEqual(['ctx:start', 'ctx impact']);
});

test('a symlink that git checked out as a plain file keeps its target', async () => {
  const sandbox = createSandbox({ 'AGENTS.md': 'Ours\n', 'CLAUDE.md': 'AGENTS.md' });
  sandbox.git(
    'update-index',
    '--add',
    '--cacheinfo',
    `120000,${sandbox.git('hash-object', '-w', 'CLAUDE.md')},CLAUDE.md`,
  );
  await sandbox.project.init();
  expect(sandbox.read('CLAUDE.md')).toBe('AGENTS.md');
});

posixTest('a symlink out of the repository is not written through', async () => {
  const external = createSandbox({ 'AGENTS.md': 'Theirs\n' }, { git: false, root: createTemporaryDirectory() });
  const sandbox = createSandbox();
  symlinkSync(join(external.root, 'AGENTS.md'), join(sandbox.root, 'AGENTS.md'));
  expect((await sandbox.project.init()).manualSteps).toHaveLength(1);
  expect(external.read('AGENTS.md')).toBe('Theirs\n');
});

test.each(['generated/\n*.md\n*.json\n*.jsonl\n', '.*\n', '.*/\n', '/*\n!/src\n'])(
  '.metaproject is committed although the repository ignores %j',
  async (rules) => {
    const sandbox = createSandbox({ '.gitignore': rules, 'src/a.ts': 'export function a() {}\n' });
    await sandbox.project.init();
    expect((await sandbox.project.init()).files).toEqual([]);
    sandbox.write({ '.metaproject/pinned/coverage/tests.jsonl': '', '.metaproject/baseline.jsonl': '' });
    sandbox.commit();
    expect(sandbox.git('ls-files', '--others', '--directory', '.metaproject')).toMatch(/^(\.metaproject\/cache\/)?$/);
    expect(sandbox.git('ls-files', '.metaproject/cache')).toBe('');
  },
);

test("the repository's formatters are configured to ignore the artifacts", async () => {
  const sandbox = createSandbox({
    '.prettierignore': 'dist',
    'package.json': '{ "devDependencies": { "markdownlint-cli": "1", "markdownlint-cli2": "1" } }',
    'biome.json': '{}',
  });
  await sandbox.project.init();
  expect(sandbox.read('.prettierignore')).toMatch(/^dist\n.*\/\.metaproject\/generated\/\n/s);
  expect(sandbox.read('.markdownlintignore')).toContain('/.metaproject/index.md\n');
  expect(sandbox.read('.metaproject/.markdownlint-cli2.yaml')).toContain('generated/**');
  const biome = createRequire(import.meta.url).resolve('@biomejs/biome/bin/biome');
  expect(sandbox.run(process.execPath, [biome, 'format', '--write']).status).toBe(0);
  expect(await sandbox.project.build({ check: true })).toMatchObject({ fresh: true });
});

test('a file excluded by a sparse checkout is not overwritten', async () => {
  const sandbox = createSandbox({ '.metaproject/config.json': '{ "exclude": ["x"] }', 'src/a.ts': '' });
  sandbox.commit();
  sandbox.git('sparse-checkout', 'set', 'src');
  await sandbox.project.init();
  expect(sandbox.exists('.metaproject/config.json')).toBe(false);
});
