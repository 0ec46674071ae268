import { lstatSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  cloneSandbox,
  createBuiltProject,
  GENERATED_DIRECTORY,
  isFresh,
  readArtifacts,
  readFiles,
} from '../support/artifacts.js';
import { createSandbox } from '../support/sandbox.js';

const EXTERNAL_FILES = { 'src.md': 'Theirs.\n', 'private.ts': 'export const confidential = 1;\n' };

function replacePathWithSymlink(sandbox, path, target) {
  if (sandbox.exists(path)) sandbox.remove(path);
  symlinkSync(target, join(sandbox.root, path));
}

test.each([
  [GENERATED_DIRECTORY, ''],
  [`${GENERATED_DIRECTORY}/graph`, ''],
  [`${GENERATED_DIRECTORY}/extraneous`, ''],
  [`${GENERATED_DIRECTORY}/graph/src.md`, 'src.md'],
  [`${GENERATED_DIRECTORY}/graph/src.md`, 'not-there.md'],
  ['.metaproject/index.md', 'src.md'],
])('a symlink at %s is replaced, and its target is unchanged', async (path, target) => {
  const [sandbox, externalSandbox] = [await createBuiltProject(), createSandbox(EXTERNAL_FILES, { git: false })];
  const expected = readArtifacts(sandbox);
  replacePathWithSymlink(sandbox, path, join(externalSandbox.root, target));
  expect(JSON.stringify(await sandbox.project.build({ check: true }))).not.toContain('Theirs');
  await sandbox.project.build();
  expect(lstatSync(join(sandbox.root, path), { throwIfNoEntry: false })?.isSymbolicLink()).toBeFalsy();
  expect(readArtifacts(sandbox)).toEqual(expected);
  expect(readFiles(externalSandbox.root)).toEqual(EXTERNAL_FILES);
});

test('nothing is written through a symlinked cache or .metaproject', async () => {
  const [sandbox, externalSandbox] = [await createBuiltProject(), createSandbox(EXTERNAL_FILES, { git: false })];
  replacePathWithSymlink(sandbox, '.metaproject/cache', externalSandbox.root);
  expect(await isFresh(sandbox)).toBe(true);
  expect(readFiles(externalSandbox.root)).toEqual(EXTERNAL_FILES);
  externalSandbox.write({ 'config.json': '{}' });
  replacePathWithSymlink(sandbox, '.metaproject', externalSandbox.root);
  await expect(sandbox.project.build()).rejects.toThrow(
    '.metaproject: Cannot access artifacts: expected a directory, found a symlink.',
  );
  expect(readFiles(externalSandbox.root)).toEqual({ ...EXTERNAL_FILES, 'config.json': '{}' });
});

test('a source symlink is never read, so a checkout without symlinks is fresh too', async () => {
  const [sandbox, externalSandbox] = [
    await createBuiltProject(),
    createSandbox({ ...EXTERNAL_FILES, 'total.ts': EXTERNAL_FILES['private.ts'] }, { git: false }),
  ];
  replacePathWithSymlink(sandbox, 'src/linked.ts', join(externalSandbox.root, 'private.ts'));
  replacePathWithSymlink(sandbox, 'src/cart', externalSandbox.root);
  replacePathWithSymlink(sandbox, 'NOTES.md', join(externalSandbox.root, 'src.md'));
  await sandbox.project.build();
  expect(Object.values(readArtifacts(sandbox)).join()).not.toMatch(/confidential|linked\.ts|NOTES/);
  sandbox.commit();
  expect(await isFresh(cloneSandbox(sandbox, '--config=core.symlinks=false'))).toBe(true);
});
