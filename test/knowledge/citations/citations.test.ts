import { expect, test } from 'vitest';
import { CANON_DIRECTORY, createDecision, createShopProject } from '../../support/records.js';

test('why lists the current records for a file, a directory or a symbol', async () => {
  const sandbox = createShopProject({
    [`${CANON_DIRECTORY}/glob.md`]: createDecision("governs: [src/**, '!src/ui/**']"),
    [`${CANON_DIRECTORY}/symbol.md`]: createDecision('governs: RetryPolicy'),
    [`${CANON_DIRECTORY}/prose.md`]: createDecision('', 'T', 'Call `retry()`, not a `Promise`.'),
    [`${CANON_DIRECTORY}/rejected.md`]: createDecision('status: rejected\ngoverns: src'),
    [`${CANON_DIRECTORY}/route.md`]: createDecision('governs: app/(shop)/[id]/**'),
    'app/(shop)/[id]/page.ts': 'export const shown = 1;\n',
    '.metaproject/memory/bare.md': '# M\n\nMind src/pay/retry.ts.\n',
    '.metaproject/wiki/link.md': '# W\n\nSee [the page](../../src/ui/page.ts#L2).\n',
    'README.md': '# Shop\n\nUse `RetryPolicy.next`.\n',
  });
  const listRecordIds = async (target) => (await sandbox.project.why({ target })).records.map(({ id }) => id).join(' ');
  expect(await listRecordIds('src/pay/retry.ts')).toBe('glob symbol prose bare');
  expect(await listRecordIds('RetryPolicy.next')).toBe('glob symbol bare');
  expect(await listRecordIds('src/pay/retry.ts:8')).toBe('glob prose bare');
  expect(await listRecordIds('src/ui')).toBe('link');
  expect(await listRecordIds('shown')).toBe('route');
  expect((await sandbox.project.why({ target: 'RetryPolicy' })).documents).toEqual([
    { path: 'README.md', line: 3, title: 'Shop' },
  ]);
  await expect(listRecordIds('retyr')).rejects.toMatchObject({ exitCode: 1 });
  expect((await sandbox.project.canonShow({ record: 'prose' })).code).toMatchObject([
    {
      target: 'src/pay/retry.ts#retry',
      sources: [{ line: 7, text: expect.stringContaining('new RetryPolicy().next(limit)') }],
    },
  ]);
});

test('a broken citation is reported with its likely new location', async () => {
  const prose = 'See `src/db/pool.ts`, `src/dist/a.js`, `src/<name>.ts`, `and/or`, `text/html` and `lodash/fp.js`.';
  const sandbox = createShopProject({
    '.gitignore': 'dist\n',
    [`${CANON_DIRECTORY}/a.md`]: createDecision('governs:\n- src/pay/retry.ts#retry\n- src/ui/**', 'T', prose),
  });
  sandbox.commit();
  expect(await sandbox.summarizeFindings()).toEqual([]);
  sandbox.git('mv', 'src/db/pool.ts', 'src/db/connections.ts');
  sandbox.git('mv', 'src/ui', 'src/views');
  sandbox.edit('src/pay/retry.ts', 'function retry', 'function other');
  sandbox.stage({ 'src/again.ts': 'export function retry() {}\n' });
  expect((await sandbox.listFindings(/citation-broken/)).map(({ line, message }) => `${line} ${message}`)).toEqual([
    '4 src/pay/retry.ts#retry no longer resolves. It may have moved to src/again.ts#retry.',
    '5 src/ui/** no longer resolves. It may have moved to src/views/**.',
    '15 src/db/pool.ts no longer resolves. It may have moved to src/db/connections.ts.',
  ]);
});

test("a name cited in a record's body is reported by the change that removes it", async () => {
  const sandbox = createShopProject({
    [`${CANON_DIRECTORY}/a.md`]: createDecision('', 'T', 'Keep `RetryPolicy.next` pure, like `Promise.all`.'),
  });
  sandbox.commit();
  sandbox.edit('src/pay/retry.ts', '  next(', '  nextDelay(');
  expect(await sandbox.listFindings(/citation-broken/, { changed: true })).toMatchObject([
    { message: 'RetryPolicy.next no longer resolves. It may have moved to src/pay/retry.ts#RetryPolicy.nextDelay.' },
  ]);
});

test('cited dead code is reported, unless the record is only proposed', async () => {
  const sandbox = createShopProject({
    'package.json': '{ "main": "src/ui/page.ts" }',
    [`${CANON_DIRECTORY}/a.md`]: createDecision(
      'governs: [src/pay/retry.ts#RetryPolicy.next, src/pay/retry.ts, src/ui/page.ts]',
    ),
    [`${CANON_DIRECTORY}/proposal.md`]: createDecision('status: proposed\ngoverns: src/db/pool.ts'),
  });
  const listMessages = async () => (await sandbox.listFindings(/citation-dead/)).map(({ message }) => message);
  expect(await listMessages()).toEqual([]);
  sandbox.edit('src/pay/retry.ts', 'new RetryPolicy().next(limit)', 'limit');
  expect(await listMessages()).toEqual(['src/pay/retry.ts#RetryPolicy.next is unused.']);
  sandbox.write({ 'src/ui/page.ts': 'export const page = () => 1;\n' });
  expect(await listMessages()).toContain('src/pay/retry.ts is unused.');
});

test('a renamed definition is matched by its body, not by a similar name', async () => {
  const sandbox = createShopProject({
    'src/a.ts': 'export const sendMethods = [];\nexport function isSendMethod() { return 1; }\n',
    [`${CANON_DIRECTORY}/a.md`]: createDecision('governs: [src/a.ts#isSendMethod]'),
  });
  sandbox.commit();
  sandbox.edit('src/a.ts', 'isSendMethod', 'hasBody');
  const [{ message }] = await sandbox.listFindings(/citation-broken/, { changed: true });
  expect(message).toContain('It may have moved to src/a.ts#hasBody.');
});
