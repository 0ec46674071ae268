import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { diagnoseCiJobs } from '../../../src/workflows/install/ci.js';
import { createManagedFileEdit } from '../../../src/workflows/install/edits/whole-file.js';
import { selectLauncher } from '../../../src/workflows/install/launcher.js';
import { openRepo } from '../../../src/workspace/repo.js';
import { CLI, createSandbox, createTemporaryDirectory, ENV, INITIALIZED_PROJECT } from '../../support/sandbox.js';
import { isInstalled } from './programs.js';

const WORKFLOW = '.github/workflows/ctx.yml';
const TARBALL = 'metaproject-ctx-0.0.0.tgz';
const SPECIFIER = { devDependencies: { 'metaproject-ctx': `file:${TARBALL}` } };
const canRunJobs = process.platform !== 'win32' && isInstalled('npm');

/** Returns options that run npm offline, with a temporary cache and global prefix. */
function createOfflineOptions() {
  const prefix = createTemporaryDirectory();
  const npmConfig = { npm_config_offline: 'true', npm_config_prefix: prefix, npm_config_cache: join(prefix, 'cache') };
  const inherited = Object.fromEntries(Object.keys(ENV).flatMap((name) => (/^npm_/.test(name) ? [[name]] : [])));
  return { env: { ...inherited, ...npmConfig, PATH: join(prefix, 'bin') + delimiter + ENV.PATH } };
}

/** Creates a package with ctx's layout, whose `bundle` script writes a binary that starts the ctx under test. */
function createPackageRepository() {
  const manifest = {
    name: 'metaproject-ctx',
    version: '0.0.0',
    bin: { ctx: 'dist/cli.js' },
    files: ['dist'],
    scripts: { bundle: 'mkdir dist && cp cli.js dist/' },
  };
  const sandbox = createSandbox({
    'package.json': JSON.stringify(manifest),
    'cli.js': `#!/usr/bin/env node\nimport(${JSON.stringify(pathToFileURL(CLI))});\n`,
  });
  runBash(sandbox, 'npm install', createOfflineOptions());
  sandbox.commit();
  return sandbox;
}

function runBash(sandbox, script, options) {
  const { status, stdout, stderr } = sandbox.run('bash', ['-eo', 'pipefail', '-c', script], options);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

function packTarball(outputDirectory) {
  const script = `npm run bundle && npm pack --pack-destination '${outputDirectory}'`;
  runBash(createPackageRepository(), script, createOfflineOptions());
}

const INSTALLATIONS = {
  'a locked dependency': (sandbox) => {
    packTarball(sandbox.root);
    sandbox.write({ 'package.json': JSON.stringify(SPECIFIER) });
    runBash(sandbox, 'npm install', createOfflineOptions());
  },
  'a committed tarball': (sandbox) => {
    packTarball(sandbox.root);
    return `../${TARBALL}`;
  },
  'a git URL': () => `git+${pathToFileURL(createPackageRepository().root)}#main`,
};

test.skipIf(!canRunJobs).each(Object.keys(INSTALLATIONS))('the gate jobs run as installed from %s', async (name) => {
  const origin = createSandbox({ '.gitignore': 'node_modules\n' });
  const files = { ...INITIALIZED_PROJECT, 'a.ts': 'export function one() {}\n' };
  const { project } = createSandbox(files, { git: false, root: join(origin.root, 'my app') });
  const packageSource = INSTALLATIONS[name](origin);
  await project.init();
  for (const host of ['github', 'gitlab']) await project.installCi({ host, package: packageSource });
  origin.git('add', '--all');
  await project.build();
  origin.commit();
  const workflow = parse(origin.read(WORKFLOW));
  const gitlabJobs = parse(origin.read('.gitlab/ctx.yml'));
  const jobs = [
    [workflow.defaults.run['working-directory'], workflow.jobs.gate.steps.flatMap(({ run }) => run ?? [])],
    ['', [...gitlabJobs['.ctx'].before_script, ...gitlabJobs['ctx-gate'].script]],
  ];
  for (const [cwd, commands] of jobs) {
    const clone = createSandbox({}, { git: false });
    clone.git('clone', '--quiet', origin.root, '.');
    const outputDirectory = createTemporaryDirectory();
    const env = {
      ...createOfflineOptions().env,
      TMPDIR: outputDirectory,
      BASE: 'origin/main',
      RUNNER_TEMP: outputDirectory,
      GITHUB_STEP_SUMMARY: join(outputDirectory, 'summary'),
      CI_DEFAULT_BRANCH: 'main',
      CI_PROJECT_DIR: clone.root,
    };
    expect(runBash(clone, commands.join('\n'), { cwd, env })).toContain('Passed: 0 errors');
  }
});

test.each([
  ['pnpm-lock.yaml', '', 'corepack pnpm install --frozen-lockfile', 'node_modules/.bin/ctx'],
  ['yarn.lock', '', 'corepack yarn install --frozen-lockfile', 'node_modules/.bin/ctx'],
  ['yarn.lock', '__metadata:\n', 'corepack yarn install --immutable', 'corepack yarn run --binaries-only ctx'],
  ['bun.lock', '', 'bun@1 install --frozen-lockfile', 'node_modules/.bin/ctx'],
])('the jobs install from %s (%#)', async (lockfile, header, installCommand, ctxCommand) => {
  const sandbox = createSandbox({ ...INITIALIZED_PROJECT, 'package.json': JSON.stringify(SPECIFIER) });
  sandbox.write({ [lockfile]: `${header}metaproject-ctx\n` });
  await sandbox.project.installCi();
  expect(sandbox.read(WORKFLOW)).toContain(installCommand);
  expect(sandbox.read(WORKFLOW)).toContain(`run: ${ctxCommand} gate`);
});

test.each([
  [undefined, 'need a source'],
  ['metaproject-ctx', 'neither a tarball nor a git URL'],
  ['metaproject-ctx@0.1.0', 'neither a tarball nor a git URL'],
  ['npm:metaproject-ctx@1', 'neither a tarball nor a git URL'],
  ['https://user:password@example.invalid/ctx.tgz', 'contains credentials'],
  ['https://example.invalid/$VERSION.tgz', 'cannot contain'],
  ['github:example/ctx#semver:^1', 'commit, tag or branch'],
  ['missing.tgz', 'does not exist'],
  ['ignored.tgz', 'would be missing in CI'],
])('install ci refuses --package %s', async (packageSource, cause) => {
  const sandbox = createSandbox({
    ...INITIALIZED_PROJECT,
    '.gitignore': 'ignored.tgz\npackage-lock.json\n',
    'ignored.tgz': '',
    'package.json': JSON.stringify(SPECIFIER),
    'package-lock.json': JSON.stringify(SPECIFIER),
  });
  await expect(sandbox.project.installCi({ package: packageSource })).rejects.toThrow(cause);
  expect(sandbox.exists(WORKFLOW)).toBe(false);
});

test('jobs that install ctx by name are replaced', async () => {
  const steps = 'steps:\n  - run: npm install --global --ignore-scripts metaproject-ctx@0.1.0\n';
  const sandbox = createSandbox({
    ...INITIALIZED_PROJECT,
    [WORKFLOW]: createManagedFileEdit(WORKFLOW, steps).apply(undefined),
  });
  const diagnoseGitHubJobs = async () => diagnoseCiJobs(await openRepo(sandbox.root), 'github');
  expect(await diagnoseGitHubJobs()).toMatchObject({ status: 'error', message: expect.stringContaining('by name') });
  await sandbox.project.installCi({ package: `https://example.invalid/${TARBALL}` });
  expect(await diagnoseGitHubJobs()).toBeUndefined();
  sandbox.edit(WORKFLOW, '# ctx version ', '# ctx version 9');
  await expect(sandbox.project.installCi()).rejects.toThrow('The jobs install ctx 9');
});

test("Plug'n'Play settings start ctx through Yarn", async () => {
  const sandbox = createSandbox({
    ...INITIALIZED_PROJECT,
    'package.json': JSON.stringify(SPECIFIER),
    'yarn.lock': '__metadata:\nmetaproject-ctx\n',
    '.pnp.cjs': '',
    '.husky/pre-commit': '',
  });
  expect((await sandbox.project.installAgents({ agents: ['claude'] })).notes.join()).not.toContain('dependencies');
  await sandbox.project.installHooks();
  expect(JSON.parse(sandbox.read('.mcp.json')).mcpServers.ctx.command).toBe('yarn');
  expect(sandbox.read('.husky/pre-commit')).toContain('yarn run --binaries-only ctx hook git pre-commit');
});

test.skipIf(!canRunJobs)('the npx launcher downloads no package where the dependency is missing', async () => {
  const requestedPaths = [];
  const registry = createServer(({ url, headers }, response) => {
    requestedPaths.push(url);
    const dist = { tarball: `http://${headers.host}/${TARBALL}` };
    const version = { name: 'metaproject-ctx', version: '0.0.0', bin: { ctx: 'cli.js' }, dist };
    response.end(
      JSON.stringify({ name: version.name, 'dist-tags': { latest: '0.0.0' }, versions: { '0.0.0': version } }),
    );
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void registry.close());
  await once(registry, 'listening');
  const sandbox = createSandbox({ 'package.json': JSON.stringify(SPECIFIER) });
  const [program, ...args] = selectLauncher(await openRepo(sandbox.root));
  const env = {
    ...ENV,
    ...createOfflineOptions().env,
    CI: 'true',
    npm_config_offline: 'false',
    npm_config_noproxy: '127.0.0.1',
    npm_config_registry: `http://127.0.0.1:${registry.address().port}`,
  };
  await expect(promisify(execFile)(program, args, { cwd: sandbox.root, env })).rejects.toThrow('canceled');
  expect(requestedPaths.filter((path) => path.endsWith('.tgz'))).toEqual([]);
});
