import { expect, test } from 'vitest';
import { createBranchingFunction } from '../analysis/health/samples.js';
import { createSandbox } from '../support/sandbox.js';
import { commitFilesAsAuthor } from './commit-as.js';

const createCommitOptions = (name, day) => ({ author: `${name} <${name}@example.invalid>`, day });

test('owners gives shares, the recent owner and the bus factor', async () => {
  const sandbox = createSandbox();
  for (const day of [1, 2, 3])
    commitFilesAsAuthor(sandbox, 'early', { 'src/a.txt': `${day}` }, createCommitOptions('maker', day));
  commitFilesAsAuthor(sandbox, 'passing', { 'src/b.txt': '1' }, createCommitOptions('visitor', 4));
  commitFilesAsAuthor(
    sandbox,
    'late',
    { 'src/a.txt': 'late', 'src/b.txt': 'late' },
    createCommitOptions('reviewer', 800),
  );
  expect(await sandbox.project.owners({ path: 'src' })).toMatchObject({
    commits: 5,
    authors: [{ name: 'maker', share: 0.6, lastCommit: '2020-01-04' }, { name: 'reviewer' }, { name: 'visitor' }],
    recentOwner: 'reviewer',
    busFactor: 2,
  });
  sandbox.write({ 'new.txt': '' });
  expect(await sandbox.project.owners({ path: 'new.txt' })).toMatchObject({ recentOwner: null, busFactor: null });
});

test('history ranks hotspots, finds hidden coupling, and lowers the defect score', async () => {
  const sandbox = createSandbox();
  commitFilesAsAuthor(sandbox, 'start', { 'quiet.ts': createBranchingFunction('quiet', 12) });
  for (const n of [1, 2, 3, 4]) {
    commitFilesAsAuthor(sandbox, `Fix refund ${n}`, {
      'hot.ts': `import './used';\n${createBranchingFunction('hot', 12)}// ${n}\n`,
      'used.ts': `export const used = ${n};\n`,
      'twin.ts': `import './used';\nexport const twin = ${n};\n`,
    });
  }
  const { hotspots, coupled } = await sandbox.project.hotspots();
  expect(hotspots).toMatchObject([
    { path: 'hot.ts', score: 48 },
    { path: 'quiet.ts', score: 12 },
  ]);
  expect(coupled).toEqual([{ file: 'hot.ts', coChangedFile: 'twin.ts', sharedCommits: 4, totalCommits: 4 }]);

  const listWorstFileRules = async () => (await sandbox.project.health()).files[0].findings.map(({ rule }) => rule);
  const { files } = await sandbox.project.health();
  expect([files[0].path, files.at(-1).path]).toEqual(['hot.ts', 'quiet.ts']);
  expect(await listWorstFileRules()).toEqual(expect.arrayContaining(['past-fixes', 'ungoverned-hotspot']));
  sandbox.write({
    '.metaproject/canon/hot.md': '---\ntype: design\nstatus: accepted\ngoverns: [hot.ts]\n---\n# Refunds\n',
  });
  expect(await listWorstFileRules()).not.toContain('ungoverned-hotspot');
});

test('reports a file with one author, and a file with no main author', async () => {
  const sandbox = createSandbox();
  for (let n = 0; n < 12; n++) {
    commitFilesAsAuthor(sandbox, 'keep', { 'kept.ts': `// ${n}\n` }, createCommitOptions('maker', n));
    commitFilesAsAuthor(sandbox, 'visit', { 'visited.ts': `// ${n}\n` }, createCommitOptions(`visitor${n % 6}`, n));
  }
  const { files } = await sandbox.project.health();
  expect(files.map(({ path, findings }) => [path, ...findings.map(({ rule }) => rule)])).toEqual([
    ['kept.ts', 'churn', 'one-owner'],
    ['visited.ts', 'churn', 'no-owner'],
  ]);
});

test('history omits files that are excluded later', async () => {
  const sandbox = createSandbox();
  await sandbox.project.init();
  for (const revision of [1, 2, 3, 4]) {
    const files = {
      'a.ts': `export const a = ${revision};\n`,
      'private/b.ts': `${createBranchingFunction('b', 30)}// ${revision}\n`,
    };
    commitFilesAsAuthor(sandbox, 'both', files);
  }
  commitFilesAsAuthor(sandbox, 'private only', { 'private/c.txt': '' }, createCommitOptions('insider', 1));
  await sandbox.project.build();
  commitFilesAsAuthor(sandbox, 'build', {});
  sandbox.write({ 'a.ts': 'export function a() {}\n' });
  const runQueries = async () => ({
    findingCount: (await sandbox.project.trend()).points.at(-1).findings,
    hasAuthor: JSON.stringify(await sandbox.project.owners()).includes('insider'),
    hasHotspot: JSON.stringify(await sandbox.project.hotspots()).includes('private/'),
    hasCoChange: JSON.stringify(await sandbox.project.diff()).includes('private/'),
  });
  expect(Object.values(await runQueries()).every(Boolean)).toBe(true);
  sandbox.write({ '.metaproject/config.json': '{ "exclude": ["private/"] }' });
  sandbox.git('commit', '--quiet', '--message', 'exclude', '.metaproject/config.json');
  expect(await runQueries()).toEqual({ findingCount: 0, hasAuthor: false, hasHotspot: false, hasCoChange: false });
});

test('author names follow mailmap.file and mailmap.blob', () => {
  const sandbox = createSandbox();
  const createMailmap = (name) => `${name} <maker@example.invalid>\n`;
  commitFilesAsAuthor(sandbox, 'start', { 'names.txt': createMailmap('from blob') });
  const getOwner = () => sandbox.json('owners').recentOwner;
  expect(getOwner()).toBe('maker');
  sandbox.git('config', 'mailmap.blob', 'HEAD:names.txt');
  expect(getOwner()).toBe('from blob');
  sandbox.git('config', 'mailmap.file', '.git/names');
  for (const name of ['from file', 'edited']) {
    sandbox.write({ '.git/names': createMailmap(name) });
    expect(getOwner()).toBe(name);
  }
});
