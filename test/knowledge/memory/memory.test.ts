import { expect, test } from 'vitest';
import { createShopProject } from '../../support/records.js';

const FILE = 'src/pay/retry.ts';
const listOutdatedTitles = async (sandbox) =>
  (await sandbox.project.memoryList({ outdated: true })).records.map(({ title }) => title).sort();

test('a memory is outdated by a change to its code until it is confirmed', async () => {
  const sandbox = createShopProject();
  const { id } = await sandbox.project.memoryAdd({ title: 'symbol', about: [`${FILE}#retry`] });
  await sandbox.project.memoryAdd({ title: 'file', about: [FILE] });
  await sandbox.project.memoryAdd({ title: 'folder', about: ['src/db'] });
  await sandbox.project.build();
  sandbox.write({
    [FILE]: `// A note.\r\n${sandbox.read(FILE).replaceAll(';', '').replace('return new', '/* why */ return\tnew').replaceAll('\n', '\r\n')}`,
  });
  sandbox.remove('.metaproject/cache');
  expect(await listOutdatedTitles(sandbox)).toEqual([]);
  sandbox.edit(FILE, '* 2', '* 3');
  expect(await listOutdatedTitles(sandbox)).toEqual(['file']);
  sandbox.edit(FILE, 'next(limit)', 'next(limit + 1)');
  expect(await listOutdatedTitles(sandbox)).toEqual(['file', 'symbol']);
  expect((await sandbox.project.why({ target: 'retry' })).records).toContainEqual(
    expect.objectContaining({ id, outdated: true }),
  );
  expect(await sandbox.listFindings(/memory-outdated/)).toHaveLength(2);
  await sandbox.project.build();
  await sandbox.project.memoryConfirm({ record: id });
  expect(await listOutdatedTitles(sandbox)).toEqual(['file']);
  expect((await sandbox.project.build({ check: true })).fresh).toBe(true);
});

test('a different symbol range from another grammar version does not outdate a memory', async () => {
  const sandbox = createShopProject();
  const { path } = await sandbox.project.memoryAdd({ title: 'symbol', about: ['retry'] });
  sandbox.write({ [path]: sandbox.read(path).replace(/(?<=#retry: v2-\w{10}-)\w{10}/, '0123456789') });
  expect(sandbox.read(path)).toContain('0123456789');
  expect(await listOutdatedTitles(sandbox)).toEqual([]);
});

test('a memory about removed code is outdated, and can be retargeted', async () => {
  const sandbox = createShopProject({ '.metaproject/memory/typed.md': '# typed\n\nMind `src/db/pool.ts`.\n' });
  const { id } = await sandbox.project.memoryAdd({ title: 'added', about: ['query'] });
  await sandbox.project.memoryAdd({ title: 'history', body: 'We deleted `src/db/cache.ts`.' });
  sandbox.write({ 'src/store/pool.ts': sandbox.read('src/db/pool.ts') });
  sandbox.remove('src/db');
  expect(await listOutdatedTitles(sandbox)).toEqual(['added', 'typed']);
  await expect(sandbox.project.memoryConfirm({ record: id })).rejects.toThrow('--about src/store/pool.ts#query');
  await sandbox.project.memoryConfirm({ record: id, about: ['src/store/pool.ts#query'] });
  await sandbox.project.memoryConfirm({ record: 'typed' });
  expect(await listOutdatedTitles(sandbox)).toEqual([]);
  await expect(sandbox.project.memoryAdd({ title: 'typo', about: ['src/pay/retyr.ts'] })).rejects.toThrow(FILE);
});

test('superseded, retired and expired memories are hidden, except as of a date when they were valid', async () => {
  const createMemory = (frontMatter, title) => `---\n${frontMatter}\n---\n# ${title}\n`;
  const sandbox = createShopProject({
    '.metaproject/memory/a.md': createMemory('recorded: 2020-01-01', 'a'),
    '.metaproject/memory/b.md': createMemory('recorded: 2021-01-01\nsupersedes: a', 'b'),
    '.metaproject/memory/c.md': createMemory('valid-from: 2020-06-01\nvalid-until: 2020-06-30', 'c'),
    '.metaproject/memory/d.md': createMemory('recorded: 2020-01-01', 'd'),
  });
  const { id } = await sandbox.project.memoryAdd({ title: 'e' });
  await sandbox.project.memorySupersede({ record: 'b', by: id });
  await sandbox.project.memoryRetire({ record: 'd', reason: 'Fixed' });
  const listValidTitles = async (asOf) =>
    (await sandbox.project.memoryList({ asOf })).records.map(({ title }) => title).join('');
  expect([
    await listValidTitles(),
    await listValidTitles('2019-12-31'),
    await listValidTitles('2020-06-30'),
    await listValidTitles('2021-01-01'),
  ]).toEqual(['e', '', 'acd', 'bd']);
  expect(await sandbox.project.memoryShow({ record: 'a' })).toMatchObject({ status: 'superseded', current: [id] });
  await expect(listValidTitles('2020-02-30')).rejects.toThrow(/Invalid date/);
});

test('adding warns of a near-duplicate', async () => {
  const sandbox = createShopProject();
  const { id } = await sandbox.project.memoryAdd({
    title: 'Retries must be idempotent',
    body: 'The gateway charges twice otherwise.',
  });
  expect((await sandbox.project.memoryAdd({ title: 'Refunds must be logged' })).similar).toEqual([]);
  expect((await sandbox.project.memoryAdd({ title: 'A retry must always be idempotent' })).similar).toMatchObject([
    { id },
  ]);
  expect(sandbox.warnings).toHaveLength(1);
});
