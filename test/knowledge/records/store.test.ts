import { mkdirSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generateSecrets } from '../../scan/synthetic-secrets.js';
import { CANON_DIRECTORY, createDecision, createShopProject } from '../../support/records.js';
import { createTemporaryDirectory } from '../../support/sandbox.js';

test('of two concurrent supersede commands, one succeeds and the other is rejected', async () => {
  const sandbox = createShopProject({
    [`${CANON_DIRECTORY}/old.md`]: createDecision(),
    [`${CANON_DIRECTORY}/a.md`]: createDecision('status: proposed'),
    [`${CANON_DIRECTORY}/b.md`]: createDecision('status: proposed'),
  });
  const results = await Promise.allSettled(
    ['a', 'b'].map((by) => sandbox.project.canonSupersede({ record: 'old', by })),
  );
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(await sandbox.summarizeFindings()).toEqual([]);
});

test('a stale lock is invisible to git and does not block writes', async () => {
  const sandbox = createShopProject({ [`${CANON_DIRECTORY}/a.md`]: createDecision('status: proposed') });
  sandbox.commit();
  const lock = join(sandbox.root, CANON_DIRECTORY, 'a.md.lock');
  mkdirSync(lock);
  utimesSync(lock, new Date(0), new Date(0));
  expect(sandbox.git('status', '--porcelain')).toBe('');
  expect(await sandbox.project.canonAccept({ record: 'a' })).toMatchObject({ status: 'accepted' });
});

test('a secret is not written', async () => {
  const { text } = generateSecrets().github;
  const sandbox = createShopProject({ 'notes.md': `# Notes\n\nUse ${text}\n` });
  await expect(sandbox.project.memoryAdd({ title: 'Token', body: text })).rejects.toThrow(/contains a secret/);
  await expect(sandbox.project.canonImport({ source: 'notes.md' })).rejects.toThrow(
    /notes.md:3: Cannot write the record: the text contains a secret/,
  );
  expect([sandbox.exists('.metaproject/memory'), sandbox.exists(CANON_DIRECTORY)]).toEqual([false, false]);
});

test.skipIf(process.platform === 'win32')('nothing is written through a symlink', async () => {
  const sandbox = createShopProject();
  symlinkSync(createTemporaryDirectory(), join(sandbox.root, CANON_DIRECTORY));
  await expect(sandbox.project.canonNew({ type: 'decision', title: 'T' })).rejects.toThrow(/symlink/);
});
