import { mkdirSync, renameSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { loadHistory } from '../../src/history/history.js';
import { RepoCache } from '../../src/workspace/repo-cache.js';
import { createSandbox } from '../support/sandbox.js';

async function waitForCachedRepo(repoCache, root) {
  return vi.waitFor(
    async () => {
      const repo = await repoCache.open(root, {});
      expect(await repoCache.open(root, {})).toBe(repo);
      return repo;
    },
    { timeout: 20_000, interval: 25 },
  );
}

function editPreservingSizeAndMtime(sandbox) {
  const path = join(sandbox.root, 'src/a.ts');
  const { atime, mtime } = statSync(path);
  sandbox.write({ 'src/a.ts': 'b' });
  utimesSync(path, atime, mtime);
}

test('the cached repository is reused until one of its dependencies changes', async () => {
  const sandbox = createSandbox({
    'src/a.ts': 'a',
    '.gitignore': '*.log\nout/\n',
    'logs/x.log': '',
    'own/.gitignore': '*',
  });
  sandbox.write({ 'out/old.js': '' });
  mkdirSync(join(sandbox.root, 'empty/deep'), { recursive: true });
  sandbox.commit();
  const repoCache = new RepoCache();
  const changes = {
    'an edit': () => editPreservingSizeAndMtime(sandbox),
    'a file in an empty directory': () => sandbox.write({ 'empty/deep/b.ts': '' }),
    'a file among ignored ones': () => sandbox.write({ 'logs/c.ts': '' }),
    'an ignore file that ignored itself': () => sandbox.write({ 'own/.gitignore': '' }),
    'a local ignore rule': () => sandbox.write({ '.git/info/exclude': 'logs/\n' }),
    'a renamed directory': () => renameSync(join(sandbox.root, 'src'), join(sandbox.root, 'lib')),
    staging: () => sandbox.git('add', '--all'),
    'a branch': () => sandbox.git('branch', 'topic/one'),
    'a moved branch': () => sandbox.git('update-ref', 'HEAD', sandbox.git('commit-tree', 'HEAD^{tree}', '-m', 'other')),
  };
  for (const [name, change] of Object.entries(changes)) {
    const before = await waitForCachedRepo(repoCache, sandbox.root);
    change();
    expect((await repoCache.open(sandbox.root, {})) === before, name).toBe(false);
  }
  const before = await waitForCachedRepo(repoCache, sandbox.root);
  sandbox.write({ 'out/new.js': '' });
  expect(await repoCache.open(sandbox.root, {})).toBe(before);
});

test.each([
  ['mailmap.file', '.git/authors'],
  ['an ignored .mailmap', '.mailmap'],
])('an edit to %s updates the history of a cached repository', async (_, path) => {
  const sandbox = createSandbox({ 'a.ts': '', '.gitignore': '.mailmap\n', [path]: '' });
  sandbox.git('config', 'mailmap.file', '.git/authors');
  sandbox.commit();
  const repoCache = new RepoCache();
  const readAuthor = async () => (await loadHistory(await repoCache.open(sandbox.root, {}))).commits[0].author;
  expect(await readAuthor()).toBe('test');
  await loadHistory(await waitForCachedRepo(repoCache, sandbox.root));
  sandbox.write({ [path]: 'renamed <test@example.invalid>\n' });
  expect(await readAuthor()).toBe('renamed');
});

test('without a git repository, a new file also invalidates the cache', async () => {
  const sandbox = createSandbox({ 'src/a.ts': '' }, { git: false });
  const repoCache = new RepoCache();
  await waitForCachedRepo(repoCache, sandbox.root);
  sandbox.write({ 'src/b.ts': '' });
  expect((await repoCache.open(sandbox.root, {})).files).toEqual(['src/a.ts', 'src/b.ts']);
});
