import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { generateSecrets } from '../../scan/synthetic-secrets.js';
import { createSandbox, createTemporaryDirectory } from '../../support/sandbox.js';
import { createPathOptions, isInstalled } from './programs.js';

const HUSKY = resolve('node_modules/husky/bin.js');
const createSource = (...names) => names.map((name) => `export function ${name}() {}\n`).join('');

const createSecretLine = () => `Token: ${generateSecrets().github.text}\n`;

async function createProjectWithHooks(files = {}, prepare = (_box) => {}) {
  const sandbox = createSandbox({ 'src/a.ts': createSource('one'), 'lib/b.ts': createSource('two'), ...files });
  await sandbox.project.init();
  prepare(sandbox);
  await sandbox.project.installHooks();
  sandbox.git('add', '--all');
  sandbox.git('commit', '--quiet', '--no-verify', '--message', 'start');
  return sandbox;
}

/** Expects the artifacts in HEAD to be fresh and to contain `name`, and `git status` to print `status`. */
async function expectFreshCommit(sandbox, name, status = '') {
  expect(sandbox.git('status', '--porcelain')).toBe(status);
  expect(sandbox.git('grep', name, 'HEAD', '--', '.metaproject/generated')).toContain(name);
  const clone = createSandbox({}, { git: false });
  clone.git('clone', '--quiet', sandbox.root, '.');
  expect(await clone.project.build({ check: true })).toMatchObject({ fresh: true });
}

/** Stages the function `staged` but not `unstaged`, and builds the artifacts for both. */
async function stagePartialChange(sandbox) {
  sandbox.write({ 'src/a.ts': createSource('one', 'staged') });
  sandbox.git('add', 'src/a.ts');
  sandbox.write({ 'src/a.ts': createSource('one', 'staged', 'unstaged') });
  await sandbox.project.build();
}

test('partial staging, commit -a and amend each commit fresh artifacts', async () => {
  const sandbox = await createProjectWithHooks();
  await stagePartialChange(sandbox);
  sandbox.git('commit', '--message', 'part');
  await expectFreshCommit(sandbox, 'staged', ' M src/a.ts');
  sandbox.git('commit', '--all', '--message', 'all');
  await expectFreshCommit(sandbox, 'unstaged');
  sandbox.remove('lib');
  sandbox.write({ 'app/c.ts': createSource('amended') });
  sandbox.git('add', '--all');
  sandbox.git('commit', '--amend', '--no-edit');
  await expectFreshCommit(sandbox, 'amended');
});

test('commit PATH commits fresh artifacts, and updates the main index', async () => {
  const sandbox = await createProjectWithHooks();
  sandbox.write({ 'src/a.ts': createSource('named'), 'app/c.ts': createSource('other') });
  sandbox.git('add', 'app');
  sandbox.remove('lib');
  sandbox.git('commit', '--message', 'path', 'src/a.ts', 'lib');
  await expectFreshCommit(sandbox, 'named', 'A  app/c.ts');
});

test('a merge that would be stale stops with the artifacts staged, and its commit is fresh', async () => {
  const sandbox = await createProjectWithHooks();
  sandbox.git('switch', '--quiet', '--create', 'topic');
  sandbox.write({ 'src/a.ts': createSource('merged') });
  sandbox.git('commit', '--all', '--no-verify', '--message', 'stale');
  sandbox.git('switch', '--quiet', 'main');
  sandbox.git('commit', '--allow-empty', '--no-verify', '--message', 'other');
  expect(sandbox.run('git', ['merge', '--no-edit', 'topic']).stderr).toContain('git commit --no-edit');
  sandbox.git('commit', '--no-edit');
  expect(sandbox.git('rev-parse', 'HEAD^2')).toBe(sandbox.git('rev-parse', 'topic'));
  await expectFreshCommit(sandbox, 'merged');
});

test('a merge of fresh branches completes without stopping', async () => {
  const sandbox = await createProjectWithHooks();
  sandbox.git('switch', '--quiet', '--create', 'topic');
  sandbox.write({ 'src/a.ts': createSource('merged') });
  sandbox.commit();
  sandbox.git('switch', '--quiet', 'main');
  sandbox.git('merge', '--no-ff', '--no-edit', 'topic');
  await expectFreshCommit(sandbox, 'merged');
});

test('a rebase is never interrupted, and stale artifacts only warn after a rebase or checkout', async () => {
  const sandbox = await createProjectWithHooks();
  sandbox.git('branch', 'topic');
  sandbox.git('commit', '--allow-empty', '--no-verify', '--message', 'main');
  sandbox.git('switch', '--quiet', 'topic');
  sandbox.write({ 'src/a.ts': createSource('rebased') });
  sandbox.git('commit', '--all', '--no-verify', '--message', 'stale');
  const { status, stderr } = sandbox.run('git', ['rebase', '--exec', 'git commit --amend --no-edit', 'main']);
  expect(status).toBe(0);
  expect(stderr.match(/artifacts are stale/g)).toHaveLength(1);
  expect(sandbox.git('diff', '--name-only', 'main')).toBe('src/a.ts');
  expect(sandbox.run('git', ['switch', 'main']).stderr).not.toContain('stale');
  expect(sandbox.run('git', ['merge', '--ff-only', 'topic']).stderr).toContain('stale');
  expect(sandbox.run('git', ['switch', 'topic']).stderr).toContain('stale');
  expect(sandbox.git('status', '--porcelain')).toBe('');
});

test('a worktree inside the checkout commits its own artifacts', async () => {
  const sandbox = await createProjectWithHooks();
  sandbox.git('worktree', 'add', '--quiet', 'nested');
  const nested = createSandbox(
    { 'src/a.ts': createSource('inWorktree') },
    { git: false, root: join(sandbox.root, 'nested') },
  );
  nested.git('commit', '--message', 'path', 'src/a.ts');
  await expectFreshCommit(nested, 'inWorktree');
  expect((await nested.project.installHooks()).files).toEqual([]);
  expect(await sandbox.project.build({ check: true })).toMatchObject({ fresh: true });
});

test('hooks work for a project in a subdirectory, also in a worktree', async () => {
  const sandbox = createSandbox({ 'my app/.metaproject/config.json': '{}', 'my app/a.ts': createSource('one') });
  const app = createSandbox({}, { git: false, root: join(sandbox.root, 'my app') });
  await app.project.init();
  await app.project.installHooks();
  sandbox.commit();
  const linked = createSandbox({}, { git: false });
  sandbox.git('worktree', 'add', '--quiet', linked.root);
  for (const tree of [sandbox, linked]) {
    tree.write({ 'my app/a.ts': createSource('inSubfolder') });
    tree.commit();
    expect(tree.git('grep', '--name-only', 'inSubfolder', 'HEAD')).toContain('HEAD:my app/.metaproject/generated/');
    expect(tree.git('status', '--porcelain')).toBe('');
  }
});

test('an existing hook runs first, can still block the commit, and is restored by uninstall', async () => {
  const userHook =
    '#!/bin/sh\n[ ! -f stop ] || exit 1\necho "export function formatted() {}" > src/a.ts\nexec git add src\n';
  const sandbox = await createProjectWithHooks({ '.git/hooks/pre-commit': userHook }, ({ root }) => {
    chmodSync(join(root, '.git/hooks/pre-commit'), 0o755);
  });
  sandbox.commit();
  await expectFreshCommit(sandbox, 'formatted');
  sandbox.write({ stop: '' });
  expect(() => sandbox.commit()).toThrow();
  await sandbox.project.uninstall({ part: 'hooks' });
  expect(sandbox.read('.git/hooks/pre-commit')).toBe(userHook);
});

test('the gate blocks a commit, and the hook skips a branch without .metaproject', async () => {
  const sandbox = await createProjectWithHooks();
  sandbox.write({ '.metaproject/canon/a.md': '# A\n\n<<<<<<< ours\none\n=======\ntwo\n>>>>>>> theirs\n' });
  expect(() => sandbox.commit()).toThrow('.metaproject/canon/a.md:3');
  sandbox.git('rm', '-r', '--quiet', '--force', '.metaproject');
  sandbox.commit();
  expect(sandbox.git('ls-files', '.metaproject')).toBe('');
});

test('hooks outside the repository or in another language require manual installation', async () => {
  const external = createTemporaryDirectory();
  const sandbox = await createProjectWithHooks({ '.git/hooks/pre-commit': '#!/usr/bin/env python3\n' });
  expect((await sandbox.project.installHooks()).manualSteps).toMatchObject([{ reason: 'it is not a shell script' }]);
  sandbox.git('config', 'core.hooksPath', external);
  expect((await sandbox.project.installHooks()).manualSteps[0].reason).toContain('outside the repository');
  expect(existsSync(join(external, 'pre-commit'))).toBe(false);
});

test.skipIf(process.platform === 'win32')('a script shared by several hooks is left unchanged', async () => {
  const sandbox = await createProjectWithHooks({ 'dispatch.sh': '#!/bin/sh\n' }, ({ root }) => {
    symlinkSync('../../dispatch.sh', join(root, '.git/hooks/pre-commit'));
  });
  expect(sandbox.read('dispatch.sh')).toBe('#!/bin/sh\n');
});

test.each([
  ['husky', '.husky', (sandbox) => sandbox.run(process.execPath, [HUSKY])],
  ['core.hooksPath', '.githooks', (sandbox) => sandbox.git('config', 'core.hooksPath', '.githooks')],
])('with %s, the shared hook has no machine-specific paths, and runs', async (name, directory, activate) => {
  const sandbox = await createProjectWithHooks(
    name === 'husky' ? { '.husky/pre-commit': 'echo theirs\n' } : {},
    activate,
  );
  expect(sandbox.read(`${directory}/pre-commit`)).not.toContain(process.execPath);
  await stagePartialChange(sandbox);
  const { status, stderr } = sandbox.run('git', ['commit', '--message', 'part'], createPathOptions());
  expect([status, stderr.includes('theirs')]).toEqual([0, name === 'husky']);
  await expectFreshCommit(sandbox, 'staged', ' M src/a.ts');
});

const HOOK_MANAGERS = {
  lefthook: { 'lefthook.yml': 'pre-commit:\n  commands:\n    lint:\n      run: echo theirs\n' },
  'pre-commit': {
    '.pre-commit-config.yaml':
      'repos:\n  - repo: local\n    hooks:\n      - { id: theirs, name: theirs, entry: "true", language: system }\n',
  },
};

for (const [program, files] of Object.entries(HOOK_MANAGERS)) {
  test.skipIf(!isInstalled(program))(`${program} runs both its own hooks and ctx's, and loses no work`, async () => {
    const options = createPathOptions();
    const sandbox = await createProjectWithHooks(files, (sandbox) => sandbox.run(program, ['install'], options));
    sandbox.run(program, ['install'], options);
    // The artifacts are partially staged too, which can conflict with the hook manager's own stash.
    sandbox.write({ 'src/a.ts': createSource('earlier') });
    await sandbox.project.build();
    sandbox.git('add', '--all');
    await stagePartialChange(sandbox);
    expect(sandbox.run('git', ['commit', '--message', 'part'], options)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('theirs'),
    });
    expect(sandbox.read('src/a.ts')).toContain('unstaged');
    // lefthook also restores the unstaged changes to the artifacts.
    sandbox.git('restore', '.metaproject');
    await expectFreshCommit(sandbox, 'staged', ' M src/a.ts');
    sandbox.git('rm', '--quiet', 'lib/b.ts');
    expect(sandbox.run('git', ['commit', '--message', 'delete'], options).status).toBe(0);
    await expectFreshCommit(sandbox, 'staged', ' M src/a.ts');
  });
}

test.each([[[]], [['--all']], [['AGENTS.md', 'src']]])('a blocked commit %j changes no artifact', async (args) => {
  const sandbox = await createProjectWithHooks();
  sandbox.write({
    'src/a.ts': createSource('renamed'),
    'src/new/c.ts': createSource('added'),
    'AGENTS.md': createSecretLine(),
  });
  sandbox.git('add', '--all');
  const expectedStatus = sandbox.git('status', '--porcelain');
  const { status, stderr } = sandbox.run('git', ['commit', '--message', 'blocked', ...args]);
  expect([status, stderr.includes('[secret]'), stderr.includes('ctx staged')]).toEqual([1, true, false]);
  expect(sandbox.git('status', '--porcelain')).toBe(expectedStatus);
  sandbox.git('restore', '--source=HEAD', '--staged', '--worktree', 'AGENTS.md');
  sandbox.git('commit', '--message', 'accepted');
  await expectFreshCommit(sandbox, 'added');
});

/** Creates conflicting commits on main and topic, and leaves topic checked out. */
async function createConflict() {
  const sandbox = await createProjectWithHooks();
  sandbox.git('branch', 'topic');
  for (const branch of ['main', 'topic']) {
    sandbox.git('switch', '--quiet', branch);
    sandbox.write({ 'notes.txt': branch });
    sandbox.commit();
  }
  return sandbox;
}

function resolveConflictWithSecret(sandbox) {
  sandbox.write({ 'notes.txt': 'resolved', 'AGENTS.md': sandbox.read('AGENTS.md') + createSecretLine() });
  sandbox.git('add', '--all');
}

const NO_EDITOR = { env: { GIT_EDITOR: 'true' } };

test.each([
  ['rebase main', 'commit --no-edit'],
  ['merge main', 'merge --continue'],
  ['cherry-pick main', 'cherry-pick --continue'],
  ['am .git/main.patch', 'am --continue'],
])('after `git %s` stops, `git %s` is gated', async (start, resume) => {
  const sandbox = await createConflict();
  sandbox.write({ '.git/main.patch': `${sandbox.git('format-patch', '-1', '--stdout', 'main')}\n` });
  expect(sandbox.run('git', start.split(' ')).status).not.toBe(0);
  const expectedHead = sandbox.git('rev-parse', 'HEAD');
  resolveConflictWithSecret(sandbox);
  expect(sandbox.run('git', resume.split(' '), NO_EDITOR).stderr).toContain('[secret]');
  expect(sandbox.git('rev-parse', 'HEAD')).toBe(expectedHead);
});

test.each(['--merge', '--apply'])('`git rebase %s` ends by reporting what --continue committed', async (backend) => {
  const sandbox = await createConflict();
  sandbox.run('git', ['rebase', backend, 'main']);
  resolveConflictWithSecret(sandbox);
  expect(sandbox.run('git', ['rebase', '--continue'], NO_EDITOR)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/AGENTS.md:\d+: The rebased branch fails the gate/),
  });
});
