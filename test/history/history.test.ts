import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { findCoChangedFiles } from '../../src/history/co-change.js';
import { loadHistory } from '../../src/history/history.js';
import { openRepo } from '../../src/workspace/repo.js';
import { createSandbox, createTemporaryDirectory } from '../support/sandbox.js';
import { commitFilesAsAuthor } from './commit-as.js';

const readHistory = async (root) => loadHistory(await openRepo(root));
const listSubjects = (commits) => commits.map(({ subject }) => subject);
const createFileText = (lastLine) => `${Array.from({ length: 20 }, (_, n) => `line ${n}\n`).join('')}${lastLine}\n`;

test('follows a rename across a branch that predates it, but not into a file that reuses the old path', async () => {
  const sandbox = createSandbox();
  commitFilesAsAuthor(sandbox, 'add', { 'old é.txt': createFileText(1) }, { day: 1 });
  sandbox.git('branch', 'side');
  sandbox.git('mv', 'old é.txt', 'new.txt');
  commitFilesAsAuthor(sandbox, 'move', {}, { day: 2 });
  sandbox.git('switch', '--quiet', 'side');
  commitFilesAsAuthor(sandbox, 'edit on a branch', { 'old é.txt': createFileText(2) }, { day: 3 });
  sandbox.git('switch', '--quiet', 'main');
  sandbox.git('merge', '--quiet', '--no-edit', 'side');
  commitFilesAsAuthor(sandbox, 'reuse the name', { 'old é.txt': 'other' }, { day: 4 });
  const history = await readHistory(sandbox.root);
  expect(listSubjects(history.getCommits('new.txt'))).toEqual(['edit on a branch', 'add']);
  expect(listSubjects(history.getCommits('old é.txt'))).toEqual(['reuse the name']);
});

test('omits bot, bulk and blame-ignored commits, and applies .mailmap', async () => {
  const sandbox = createSandbox();
  commitFilesAsAuthor(sandbox, 'first', { a: '1' }, { author: 'old name <old@example.invalid>' });
  commitFilesAsAuthor(sandbox, 'bump', { a: '2' }, { author: 'updater[bot] <updater@example.invalid>' });
  commitFilesAsAuthor(sandbox, 'sweep', {
    a: '3',
    ...Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`f${n}`, ''])),
  });
  const reformat = commitFilesAsAuthor(sandbox, 'reformat', { a: '4' });
  commitFilesAsAuthor(sandbox, '', { a: '5' });
  await readHistory(sandbox.root);
  sandbox.write({
    '.git-blame-ignore-revs': `# style\r\n${reformat}\r\n`,
    '.mailmap': 'maker <maker@example.invalid> <old@example.invalid>\n',
  });
  const { commits } = await readHistory(sandbox.root);
  expect(commits.map(({ subject, author }) => [subject, author])).toEqual([
    ['', 'maker'],
    ['first', 'maker'],
  ]);
});

test("contains only HEAD's ancestry as HEAD moves, and equals a cold read", async () => {
  const sandbox = createSandbox();
  const first = commitFilesAsAuthor(sandbox, 'one', { a: '1' });
  commitFilesAsAuthor(sandbox, 'two', { a: '2' });
  const expectLog = async (expected) => {
    const { commits } = await readHistory(sandbox.root);
    expect(listSubjects(commits)).toEqual(expected);
    const coldCopy = createTemporaryDirectory();
    sandbox.git('clone', '--quiet', '.', coldCopy);
    expect(commits).toEqual((await readHistory(coldCopy)).commits);
  };
  await expectLog(['two', 'one']);
  sandbox.git('switch', '--quiet', '--detach', first);
  await expectLog(['one']);
  commitFilesAsAuthor(sandbox, 'aside', { b: '1' });
  await expectLog(['aside', 'one']);
  sandbox.git('switch', '--quiet', 'main');
  await expectLog(['two', 'one']);
});

test('a shallow clone warns, omits its boundary commit, and updates after unshallowing', async () => {
  const origin = createSandbox();
  for (const n of ['1', '2', '3']) commitFilesAsAuthor(origin, n, { a: n });
  const root = createTemporaryDirectory();
  origin.git('clone', '--quiet', '--depth=2', pathToFileURL(origin.root).href, root);
  const shallow = await readHistory(root);
  expect([listSubjects(shallow.commits), shallow.warning]).toEqual([['3'], expect.stringContaining('shallow')]);
  origin.git('-C', root, 'fetch', '--quiet', '--unshallow');
  const fullHistory = await readHistory(root);
  expect([listSubjects(fullHistory.commits), fullHistory.warning]).toEqual([['3', '2', '1'], undefined]);
});

test('reads a clone without blobs and fetches nothing', async () => {
  const origin = createSandbox();
  commitFilesAsAuthor(origin, 'add', { a: createFileText(1) });
  origin.remove('a');
  commitFilesAsAuthor(origin, 'move and edit', { b: createFileText(2) });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const root = createTemporaryDirectory();
  origin.git('clone', '--quiet', '--filter=blob:none', pathToFileURL(origin.root).href, root);
  origin.remove('.git');
  expect(listSubjects((await readHistory(root)).commits)).toEqual(['move and edit']);
});

test('reports why history is unavailable', async () => {
  expect((await readHistory(createSandbox().root)).warning).toContain('no commits');
  expect((await readHistory(createSandbox({}, { git: false }).root)).warning).toContain('not a git repository');
});

test('a project inside a larger repository includes only its own files', async () => {
  const sandbox = createSandbox();
  commitFilesAsAuthor(sandbox, 'both', { 'app/a': '1', 'other/b': '1' });
  commitFilesAsAuthor(sandbox, 'elsewhere', { 'other/b': '2' });
  expect((await readHistory(join(sandbox.root, 'app'))).commits).toMatchObject([{ subject: 'both', files: ['a'] }]);
});

test('weights commits by age at HEAD, classifies fixes, and finds co-changed files', async () => {
  const sandbox = createSandbox();
  commitFilesAsAuthor(sandbox, 'Fix a typo', { a: '1', b: '1' }, { day: 0 });
  commitFilesAsAuthor(sandbox, 'Add a prefix', { a: '2', b: '2', c: '1' }, { day: 180 });
  commitFilesAsAuthor(sandbox, 'fix(pay): refund once', { a: '3', b: '3' }, { day: 360 });
  const history = await readHistory(sandbox.root);
  expect(history.sumRecencyWeights(history.getCommits('a'))).toBe(1.75);
  expect(history.commits.map(({ isFix }) => isFix)).toEqual([true, false, false]);
  expect(findCoChangedFiles(history, 'a')).toEqual([{ path: 'b', together: 3, outOf: 3 }]);
});
