import { expect, test } from 'vitest';
import { CANON_DIRECTORY, createDecision, createShopProject } from '../support/records.js';

const FILES = {
  [`${CANON_DIRECTORY}/old.md`]: createDecision('', 'Refunds are manual', 'A clerk does it.'),
  [`${CANON_DIRECTORY}/new.md`]: createDecision(
    'supersedes: [old]\ntags: [Money]',
    'Money goes back by itself',
    'A job does it.',
  ),
  '.metaproject/memory/twice.md': '---\ntype: incident\n---\n# Paid twice\n\nA refund ran twice.\n',
  '.metaproject/memory/gone.md': '---\ntype: lesson\nvalidUntil: 2001-01-01\n---\n# Refunds by post\n',
  '.metaproject/wiki/flow.md': '# Flow\n\nFirst a charge.\n\nThen a refund.\n',
  'docs/guide.rst': 'Guide\n=====\n\nIntro.\n\nLimits\n------\n\nA refund takes\nthree days.\n',
  'docs/shell.md': '# Shell\n\n```sh\n# not a heading\nbackup now\n```\n',
  'AGENTS.md': '# Rules\n\n- Be brief.\n- Test each refund.\n',
  'src/pay/refund.ts': '/** Gives money back. */\nexport function refundOrder(id: string) {}\n',
};

test('search returns a passage from each kind of source, and applies filters', async () => {
  const sandbox = createShopProject(FILES);
  const task = await sandbox.project.taskNew({ title: 'Speed up refunds' });
  const findHits = async (query, filters) => (await sandbox.project.search({ query: [query], ...filters })).hits;
  const listHitPaths = async (filters) => (await findHits('refund', filters)).map(({ path }) => path);

  const { hits, retiredCount } = await sandbox.project.search({ query: ['refunds'] });
  expect(Object.fromEntries(hits.map((hit) => [hit.kind, hit]))).toMatchObject({
    canon: { id: 'new', replaces: 'old' },
    memory: { id: 'twice', line: 6, passage: 'A refund ran twice.' },
    wiki: { line: 5, passage: 'Then a refund.' },
    doc: { title: 'Guide', heading: 'Limits', line: 9, passage: 'A refund takes\nthree days.' },
    rules: { path: 'AGENTS.md', line: 4, passage: '- Test each refund.' },
    task: { id: task.id, status: 'todo' },
    symbol: { id: 'src/pay/refund.ts#refundOrder', line: 2 },
  });
  expect([hits.length, retiredCount]).toEqual([7, 2]);

  expect(await listHitPaths({ kind: ['rules'] })).toEqual(['AGENTS.md']);
  expect(await listHitPaths({ type: ['incident', 'function'] })).toEqual(
    expect.arrayContaining(['.metaproject/memory/twice.md', 'src/pay/refund.ts']),
  );
  expect(await listHitPaths({ status: ['superseded'] })).toEqual([`${CANON_DIRECTORY}/old.md`]);
  expect(await listHitPaths({ status: ['expired'] })).toEqual(['.metaproject/memory/gone.md']);
  expect(await findHits('job', { tag: ['money'] })).toMatchObject([{ id: 'new' }]);
  expect(await findHits('backup')).toMatchObject([{ title: 'Shell', line: 4 }]);
  expect((await findHits('RetryPolicy.next'))[0].id).toBe('src/pay/retry.ts#RetryPolicy.next');
  expect(await sandbox.project.search({ query: ['refund'], limit: 2 })).toMatchObject({
    hits: { length: 2 },
    hasMore: true,
  });
});

test('a search with no results exits 1', () => {
  expect(createShopProject().ctx('search', 'zeppelin', 'hangar')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^No matches/),
  });
});
