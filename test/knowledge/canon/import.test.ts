import { expect, test } from 'vitest';
import { createShopProject } from '../../support/records.js';

const SPEC = '.kiro/specs/user-login/requirements.md';
const TEXT =
  '## Introduction\n\nSee __init__.py and [the pool](../../../src/db/pool.ts).\n\n## Requirements\n\n1. WHEN a user logs in THEN the system SHALL greet them\n';

test('an imported spec keeps its text and id, and is previewed before it is overwritten', async () => {
  const sandbox = createShopProject({
    [SPEC]: `# Requirements Document\n\n${TEXT}`,
    '.kiro/specs/user-login/design.md': '# Design\n\nBoxes.\n',
    '.kiro/specs/user-login/tasks.md': '# Tasks\n',
  });
  const { records } = await sandbox.project.canonImport();
  const { id, path } = records[1];
  expect((await sandbox.project.canonList()).records.map(({ type, title }) => `${type}|${title}`)).toEqual([
    'design|User login: design',
    'requirement|User login: requirements',
  ]);
  expect(sandbox.read(path)).toContain(TEXT.replace('../../../src', '../../src'));
  await sandbox.project.canonAccept({ record: id });
  expect(await sandbox.summarizeFindings()).not.toContainEqual(expect.stringMatching(/^error/));
  expect((await sandbox.project.canonImport({ source: SPEC })).records).toMatchObject([{ id, action: 'unchanged' }]);

  sandbox.edit(SPEC, 'greet', 'welcome');
  const preview = await sandbox.project.canonImport({ source: SPEC });
  expect(preview).toMatchObject({ needsOverwrite: true, records: [{ id, written: false }] });
  expect(preview.records[0].diff.join('\n')).toMatch(/-.*greet.*\+.*welcome/s);
  expect(sandbox.read(path)).toContain('greet');
  await sandbox.project.canonImport({ source: SPEC, overwrite: true });
  expect(sandbox.read(path)).toMatch(/status: accepted.*welcome/s);
});

test('a memory imported as canon governs the same code', async () => {
  const sandbox = createShopProject();
  const memory = await sandbox.project.memoryAdd({ title: 'Retry twice', about: ['retry'], body: 'Never more.' });
  const [{ id }] = (await sandbox.project.canonImport({ source: memory.id })).records;
  expect(await sandbox.project.canonShow({ record: id })).toMatchObject({
    title: 'Retry twice',
    body: 'Never more.',
    governs: ['src/pay/retry.ts#retry'],
  });
});
