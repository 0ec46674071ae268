import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openRepo } from '../../src/workspace/repo.js';
import { CLI, createSandbox, createTemporaryDirectory } from '../support/sandbox.js';

/** Opens the repository until its file listing is cached, which happens once the timestamps are no longer racy. */
async function warmListingCache(sandbox) {
  for (let attempt = 0; attempt < 2; attempt++) {
    await setTimeout(30);
    await openRepo(sandbox.root);
  }
}

test("a cached file listing equals git's after each kind of change", async () => {
  const sandbox = createSandbox({
    'src/a.ts': '',
    '.gitignore': '*.log\nout/\n',
    'logs/x.log': '',
    'own/.gitignore': '*',
  });
  mkdirSync(join(sandbox.root, 'empty/deep'), { recursive: true });
  sandbox.commit();
  const changes = {
    'a file in an empty directory': () => sandbox.write({ 'empty/deep/b.ts': '' }),
    'a file among ignored ones': () => sandbox.write({ 'logs/c.ts': '', 'own/d.ts': '', 'out/e.ts': '' }),
    'an ignore file that ignored itself': () => sandbox.write({ 'own/.gitignore': '' }),
    'an edited ignore file': () => sandbox.write({ '.gitignore': '' }),
    'a local ignore rule': () => sandbox.write({ '.git/info/exclude': 'logs/\n' }),
    'an ignored file that is added anyway': () => sandbox.git('add', '--force', 'logs/c.ts'),
    'a renamed directory': () => renameSync(join(sandbox.root, 'src'), join(sandbox.root, 'lib')),
    'a directory that becomes a link': () => {
      sandbox.remove('logs');
      symlinkSync(createSandbox({ 'c.ts': '' }, { git: false }).root, join(sandbox.root, 'logs'), 'junction');
    },
  };
  for (const [name, change] of Object.entries(changes)) {
    await warmListingCache(sandbox);
    const before = (await openRepo(sandbox.root)).files;
    change();
    const { files } = await openRepo(sandbox.root);
    rmSync(join(sandbox.root, '.metaproject/cache'), { recursive: true, force: true });
    expect(files, name).toEqual((await openRepo(sandbox.root)).files);
    expect(files, name).not.toEqual(before);
  }
});

test.each([
  ['the system config', 'system'],
  ['an empty included file', 'empty'],
  ['an included file that did not exist', 'missing'],
  ['a conditionally included file', 'conditional'],
])('setting core.excludesFile in %s invalidates the cached listing', async (_, name) => {
  const sandbox = createSandbox({ 'a.ts': '', 'b.ts': '' });
  const directory = createTemporaryDirectory().replaceAll('\\', '/');
  for (const file of ['system', 'conditional']) writeFileSync(`${directory}/${file}`, '[color]\nui = false\n');
  writeFileSync(`${directory}/empty`, '');
  writeFileSync(`${directory}/ignore`, 'b.ts\n');
  writeFileSync(
    `${directory}/global`,
    '[include]\npath = empty\npath = missing\n[includeIf "gitdir:**"]\npath = conditional\n',
  );
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '0');
  vi.stubEnv('GIT_CONFIG_SYSTEM', `${directory}/system`);
  vi.stubEnv('GIT_CONFIG_GLOBAL', `${directory}/global`);
  onTestFinished(() => void vi.unstubAllEnvs());
  await warmListingCache(sandbox);
  expect(sandbox.exists('.metaproject/cache/listing.json')).toBe(true);
  expect((await openRepo(sandbox.root)).files).toEqual(['a.ts', 'b.ts']);
  writeFileSync(`${directory}/${name}`, `[core]\nexcludesFile = ${directory}/ignore\n`);
  expect((await openRepo(sandbox.root)).files).toEqual(['a.ts']);
});

test.skipIf(process.platform === 'win32')('outside git, the listing equals that of git', async () => {
  const paths = [
    'a.log',
    'src/keep.log',
    'src/b.log',
    'src/.hidden',
    'out/keep.log',
    'lib/out',
    '[x]/(y).ts',
    'c\\d/e',
  ];
  const pathsWithLineBreaks = ['Icon\r', 'a\nb/c\nd/e\nf', '\nfirst'];
  const files = {
    '.gitignore': '*.log\nout/\n',
    'src/.gitignore': '!keep.log\n',
    'out/.gitignore': '!keep.log\n',
    ...Object.fromEntries([...paths, ...pathsWithLineBreaks].map((path) => [path, ''])),
  };
  const sandbox = createSandbox(
    { ...files, 'node_modules/p/a.js': '', 'nested/.git': '', 'nested/a': '' },
    { git: false },
  );
  symlinkSync(join(sandbox.root, 'src'), join(sandbox.root, 'link'));
  const expected = (await openRepo(createSandbox(files).root)).files;
  expect(expected).toHaveLength(10);
  expect((await openRepo(sandbox.root)).files).toEqual(expected);
});

test('a query on an unchanged work tree does not run git', async () => {
  const sandbox = createSandbox({ 'a.ts': 'export function a() {}' });
  const withoutGit = { env: { PATH: '' } };
  await expect
    .poll(
      () => {
        sandbox.ctx('symbols', 'a');
        return sandbox.run(process.execPath, [CLI, 'symbols', 'a'], withoutGit).stdout;
      },
      { timeout: 30_000 },
    )
    .toContain('a.ts');
});
