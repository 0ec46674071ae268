import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';

const SOURCE = { 'src/a.ts': 'export function a() {}\n' };
const isIgnored = (sandbox, path) => sandbox.run('git', ['check-ignore', '--quiet', path]).status === 0;

const IGNORE_FILES = ['.gitignore', '.git/info/exclude', '.git/global-excludes'];
const PRIVATE_PATHS = [
  ['.metaproject/wiki/private/', 'wiki/private/a.md'],
  ['private/', 'wiki/private/a.md'],
  ['*.local.md', 'memory/a.local.md'],
  ['secret*', 'wiki/secret-plan.md'],
  ['.metaproject/tasks', 'tasks/a.md'],
  ['/.metaproject/pinned/**', 'pinned/reports/a.jsonl'],
  ['.metaproject/wiki/a.md', 'wiki/a.md'],
  ['.metaproject/config.json', 'config.json'],
  ['*.yaml', 'credentials.yaml'],
];

test.each(IGNORE_FILES.flatMap((file) => ['', '*.md\n*.jsonl\ngenerated/\n'].map((general) => [file, general])))(
  'rules in %s still apply after init, together with the general rules %j',
  async (ignoreFile, generalRules) => {
    const sandbox = createSandbox({ ...SOURCE, '.gitignore': '' });
    sandbox.git('config', 'core.excludesFile', join(sandbox.root, '.git/global-excludes'));
    sandbox.write({ [ignoreFile]: PRIVATE_PATHS.map(([rule]) => `${rule}\n`).join('') });
    sandbox.write({ '.gitignore': sandbox.read('.gitignore') + generalRules });
    await sandbox.project.init();
    expect(PRIVATE_PATHS.filter(([, path]) => !isIgnored(sandbox, `.metaproject/${path}`))).toEqual([]);
    expect(isIgnored(sandbox, '.metaproject/generated/graph/src.jsonl')).toBe(false);
    expect(isIgnored(sandbox, '.metaproject/index.md')).toBe(false);
    expect((await sandbox.project.init()).files).toEqual([]);
  },
);

test('records are committed despite *.md, except those that a narrower rule ignores', async () => {
  const sandbox = createSandbox({
    '.gitignore': '*.local.md\n*.md\nnpm-debug.log*\n',
    '.metaproject/.gitignore': 'draft-*\n',
  });
  await sandbox.project.init();
  const paths = ['tasks/a.md', 'tasks/plan/a.md', 'tasks/a.local.md', 'wiki/draft-a.md', 'notes.md'];
  expect(paths.map((path) => isIgnored(sandbox, `.metaproject/${path}`))).toEqual([false, false, true, true, true]);
  await sandbox.project.uninstall({ part: 'all' });
  expect(sandbox.read('.metaproject/.gitignore')).toBe('draft-*\n');
});

test.each(['memory/', '*.md', '.*'])('an existing file that %s ignores is not exposed', async (rule) => {
  const sandbox = createSandbox({ '.gitignore': `${rule}\n`, '.metaproject/memory/a.md': '# Private\n' });
  expect(sandbox.ctx('init', '--yes').stdout).toContain('.metaproject/.gitignore');
  expect(isIgnored(sandbox, '.metaproject/memory/a.md')).toBe(true);
});

test.each([
  [{ '.gitignore': '.metaproject/generated/\n' }, 'generated/graph.md'],
  [{ '.gitignore': '.*\n', '.git/info/exclude': '.metaproject\n' }, 'index.md'],
  [{ '.metaproject/.gitignore': '*\n' }, 'index.md'],
])('artifacts that %j ignores by name stay ignored', async (files, path) => {
  const sandbox = createSandbox(files);
  sandbox.ctx('init', '--yes');
  expect(isIgnored(sandbox, `.metaproject/${path}`)).toBe(true);
});

test('a page that is ignored by name stays ignored', async () => {
  const sandbox = createSandbox({ '.gitignore': '.metaproject/generated/health.md\n*.md\n' });
  await sandbox.project.init();
  expect(['health.md', 'graph.md'].map((name) => isIgnored(sandbox, `.metaproject/generated/${name}`))).toEqual([
    true,
    false,
  ]);
  expect((await sandbox.project.init()).files).toEqual([]);
});

test('a page named like an ignored directory is committed', async () => {
  const sandbox = createSandbox({ '.gitignore': 'graph/\n*.jsonl\n' });
  await sandbox.project.init();
  const paths = ['graph/a.jsonl', 'graph/.DS_Store', '.ctx-0123456789.tmp'].map(
    (path) => `.metaproject/generated/${path}`,
  );
  expect(paths.map((path) => isIgnored(sandbox, path))).toEqual([false, true, true]);
});

test("a project in a subdirectory follows the rules of git's root", () => {
  const sandbox = createSandbox({
    '.gitignore': '*.md\n/app/.metaproject/wiki/a.md\n',
    'app/.metaproject/config.json': '{}',
  });
  expect(sandbox.ctx('init', '--yes', '--root', 'app').status).toBe(0);
  expect(['a.md', 'b.md'].map((name) => isIgnored(sandbox, `app/.metaproject/wiki/${name}`))).toEqual([true, false]);
});

test('init replaces the block of 0.1.0, and keeps a rule added to it', async () => {
  const released = readFileSync('templates/install/gitignore-0.1.0.txt', 'utf8');
  const sandbox = createSandbox({
    '.gitignore': 'private/\n',
    '.metaproject/.gitignore': `data/\n\n# ctx:start\n${released}/scratch/\n# ctx:end\n`,
  });
  const paths = ['data/a.json', 'wiki/private/a.md', 'scratch/a.md'].map((path) => `.metaproject/${path}`);
  sandbox.write(Object.fromEntries(paths.map((path) => [path, '{}'])));
  expect(paths.map((path) => isIgnored(sandbox, path))).toEqual([false, false, true]);
  await sandbox.project.init();
  expect(paths.map((path) => isIgnored(sandbox, path))).toEqual([true, true, true]);
});
