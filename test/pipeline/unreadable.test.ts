import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createBuiltProject, readArtifacts } from '../support/artifacts.js';
import { CLI } from '../support/sandbox.js';

/** The root user bypasses file permissions unless these capabilities are dropped. */
const WRAPPER = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];
const [PROGRAM, ...ARGUMENTS] = [...WRAPPER, process.execPath, CLI];
const testWithPermissions = test.skipIf(
  process.platform === 'win32' || spawnSync(PROGRAM, [...ARGUMENTS, '--version']).status !== 0,
);

const runCliUnprivileged = (sandbox, ...args) => sandbox.run(PROGRAM, [...ARGUMENTS, ...args]);

function denyAccess({ root }, path) {
  chmodSync(join(root, path), 0);
  onTestFinished(() => chmodSync(join(root, path), 0o755));
}

testWithPermissions.each(['src/cart/total.ts', 'src/cart'])(
  'with %s unreadable, the staged content is used',
  async (path) => {
    const sandbox = await createBuiltProject();
    const expected = readArtifacts(sandbox);
    denyAccess(sandbox, path);
    sandbox.remove('.metaproject/cache');
    const stderr = expect.stringMatching(/src\/cart\/total\.ts: .*EACCES.*staged content/);
    expect(runCliUnprivileged(sandbox, 'build')).toMatchObject({ status: 0, stderr });
    expect(readArtifacts(sandbox)).toEqual(expected);
    expect(runCliUnprivileged(sandbox, 'diff').status).toBe(0);
    expect(runCliUnprivileged(sandbox, 'callers', 'price')).toMatchObject({
      status: 0,
      stderr,
      stdout: expect.stringContaining('total.ts'),
    });
  },
);

testWithPermissions.each(['server.key', 'src/draft.ts'])(
  'an untracked, unreadable %s is skipped until it is readable',
  async (path) => {
    const sandbox = await createBuiltProject();
    sandbox.write({ [path]: "import { price } from './price';\nprice(2);\n" });
    denyAccess(sandbox, path);
    const { status, stdout, stderr } = runCliUnprivileged(sandbox, 'callers', 'price');
    expect([status, stdout.includes('total.ts'), stderr.match(/\S+: Cannot read.*EACCES/g)?.length]).toEqual([
      0,
      true,
      1,
    ]);
    expect(runCliUnprivileged(sandbox, 'build', '--check')).toMatchObject({ status: 0, stderr: '' });
    chmodSync(join(sandbox.root, path), 0o644);
    expect(runCliUnprivileged(sandbox, 'callers', 'price').stdout).toContain(path);
  },
);

testWithPermissions('a build that needs an unreadable file with no staged copy writes nothing', async () => {
  const sandbox = await createBuiltProject();
  const expected = readArtifacts(sandbox);
  sandbox.remove('.git');
  denyAccess(sandbox, 'src/price.ts');
  expect(runCliUnprivileged(sandbox, 'build')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/src\/price\.ts: .*EACCES/),
  });
  expect(readArtifacts(sandbox)).toEqual(expected);
});

testWithPermissions('queries name an unreadable directory until it is readable', async () => {
  const sandbox = await createBuiltProject({ 'src/lonely.ts': 'export function lonely() {}\n' });
  sandbox.write({ 'new/v.ts': "import { lonely } from '../src/lonely';\nlonely();\n" });
  denyAccess(sandbox, 'new');
  sandbox.remove('.metaproject/cache');
  for (let attempt = 0; attempt < 3; attempt++) {
    const { stdout, stderr } = runCliUnprivileged(sandbox, 'impact', 'lonely');
    expect(stderr).toContain('new/: Cannot list');
    expect(stdout).toContain('new/: unreadable');
    expect(stdout).not.toMatch(/no dependents found/i);
  }
  expect(sandbox.exists('.metaproject/cache/listing.json')).toBe(true);
  chmodSync(join(sandbox.root, 'new'), 0o755);
  expect(runCliUnprivileged(sandbox, 'impact', 'lonely')).toMatchObject({
    stdout: expect.stringContaining('v.ts'),
    stderr: '',
  });
});

testWithPermissions('an ignored or excluded unreadable directory is not reported', async () => {
  const sandbox = await createBuiltProject();
  sandbox.write({ '.gitignore': 'a/\nb/*\n', '.metaproject/config.json': '{ "exclude": ["c/", "d/**"] }\n' });
  for (const directory of ['a', 'b', 'c', 'd']) {
    sandbox.write({ [`${directory}/v.ts`]: '' });
    denyAccess(sandbox, directory);
  }
  expect(runCliUnprivileged(sandbox, 'impact', 'price')).toMatchObject({ status: 0, stderr: '' });
});

testWithPermissions('a build or gate with an unreadable records directory exits 2', async () => {
  const sandbox = await createBuiltProject();
  sandbox.write({ '.metaproject/memory/grams.md': '---\ntype: lesson\n---\n# Prices are per gram\n' });
  await sandbox.project.build();
  const expected = readArtifacts(sandbox);
  denyAccess(sandbox, '.metaproject/memory');
  const stderr = expect.stringContaining('.metaproject/memory/: Cannot read');
  for (const command of ['build', 'gate'])
    expect(runCliUnprivileged(sandbox, command)).toMatchObject({ status: 2, stderr });
  expect(readArtifacts(sandbox)).toEqual(expected);
});
