import { chmodSync, symlinkSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createSandbox, INITIALIZED_PROJECT } from '../../support/sandbox.js';

async function verifyNewTask(sandbox, scope) {
  const { id } = await sandbox.project.taskNew({ title: 'Ship', scope, check: ['echo fine'] });
  await sandbox.project.taskStart({ id, by: 'maker' });
  await sandbox.project.taskVerify({ id });
  return async () => (await sandbox.project.taskShow({ id })).checks[0].state;
}

function replacePathWithSymlink(sandbox, path, target) {
  sandbox.remove(path);
  symlinkSync(target, join(sandbox.root, path));
}

function createRepository() {
  const sandbox = createSandbox({
    ...INITIALIZED_PROJECT,
    'src/run.sh': 'true\n',
    'src/a.txt': 'a\n',
    'src/lib/version': '1\n',
  });
  chmodSync(join(sandbox.root, 'src/run.sh'), 0o755);
  symlinkSync('a.txt', join(sandbox.root, 'src/current'));
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'one']]) sandbox.git('-C', 'src/lib', ...args);
  sandbox.commit();
  return sandbox;
}

describe.skipIf(process.platform === 'win32')('evidence', () => {
  test.each([
    ['a mode change', (sandbox) => chmodSync(join(sandbox.root, 'src/run.sh'), 0o644)],
    ['a new symlink target', (sandbox) => replacePathWithSymlink(sandbox, 'src/current', 'missing')],
    ['a deleted symlink', (sandbox) => sandbox.remove('src/current')],
    ['an untracked symlink', (sandbox) => symlinkSync('a.txt', join(sandbox.root, 'src/other'))],
    ['a submodule commit', (sandbox) => sandbox.git('-C', 'src/lib', 'commit', '--allow-empty', '-m', 'two')],
    ['an edit in a submodule', (sandbox) => sandbox.write({ 'src/lib/version': '2\n' })],
  ])('is stale after %s', async (_, change) => {
    const sandbox = createRepository();
    const getState = await verifyNewTask(sandbox, ['src']);
    expect(await getState()).toBe('passed');
    change(sandbox);
    expect(await getState()).toBe('stale');
  });

  test('stays valid when verified changes are committed, until a dirty submodule changes again', async () => {
    const sandbox = createRepository();
    chmodSync(join(sandbox.root, 'src/run.sh'), 0o644);
    replacePathWithSymlink(sandbox, 'src/current', 'run.sh');
    replacePathWithSymlink(sandbox, 'src/a.txt', 'run.sh');
    sandbox.write({ 'src/lib/version': '2\n', 'src/lib/"new" file': '' });
    const getState = await verifyNewTask(sandbox, ['src']);
    sandbox.commit();
    expect(await getState()).toBe('passed');
    sandbox.write({ 'src/lib/version': '3\n' });
    expect(await getState()).toBe('stale');
  });

  test('is valid in a checkout without executable bits or symlinks', async () => {
    const sandbox = createRepository();
    const getState = await verifyNewTask(sandbox, ['src']);
    sandbox.git('config', 'core.fileMode', 'false');
    sandbox.git('config', 'core.symlinks', 'false');
    chmodSync(join(sandbox.root, 'src/run.sh'), 0o644);
    sandbox.remove('src/current');
    sandbox.git('checkout', 'src/current');
    expect(await getState()).toBe('passed');
  });
});

test('evidence covers the content of a huge excluded file, and not its timestamps', async () => {
  const sandbox = createSandbox({ '.metaproject/config.json': '{ "exclude": ["data.bin"] }', 'data.bin': '' });
  const absolutePath = join(sandbox.root, 'data.bin');
  truncateSync(absolutePath, 70e6);
  const getState = await verifyNewTask(sandbox, []);
  utimesSync(absolutePath, 1, 1);
  expect(await getState()).toBe('passed');
  sandbox.write({ 'data.bin': 'x' });
  truncateSync(absolutePath, 70e6);
  expect(await getState()).toBe('stale');
});
