import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createSandbox, INITIALIZED_PROJECT } from '../../support/sandbox.js';
import { createPathOptions, isInstalled } from './programs.js';

const PACKAGE_URL = 'https://example.invalid/ctx.tgz';
const WORKFLOW = '.github/workflows/ctx.yml';

/** Creates a clone that has the CI jobs installed and stale artifacts on its main branch. */
async function createStaleClone(host) {
  const origin = createSandbox({ 'src/a.ts': 'export function one() {}\n' });
  await origin.project.init();
  await origin.project.installCi({ host, package: PACKAGE_URL });
  origin.write({ 'src/a.ts': 'export function renamed() {}\n' });
  origin.commit();
  const sandbox = createSandbox({}, { git: false });
  sandbox.git('clone', '--quiet', origin.root, '.');
  return { origin, box: sandbox };
}

function runScript(sandbox, lines, env, programs = {}) {
  const options = createPathOptions({ npm: 'exit 0', ...programs });
  const { status, stdout, stderr } = sandbox.run('bash', ['-eo', 'pipefail', '-c', lines.join('\n')], {
    env: { ...options.env, ...env },
  });
  return { status, output: stdout + stderr };
}

const posixTest = test.skipIf(process.platform === 'win32');

posixTest(
  'on GitHub, a stale main is a warning in other pull requests, and the rebuild job opens a pull request',
  async () => {
    const { origin, box: sandbox } = await createStaleClone('github');
    const { gate, rebuild } = parse(sandbox.read(WORKFLOW)).jobs;
    const listScripts = ({ steps }) => steps.flatMap(({ run }) => run ?? []);
    const outputSandbox = createSandbox({}, { git: false });
    const env = {
      BASE: 'origin/main',
      RUNNER_TEMP: outputSandbox.root,
      GITHUB_STEP_SUMMARY: join(outputSandbox.root, 'summary'),
    };
    sandbox.write({ 'notes.txt': 'Text\n' });
    sandbox.commit();
    expect(runScript(sandbox, listScripts(gate), env)).toMatchObject({
      status: 0,
      output: expect.stringContaining('::warning'),
    });
    expect(JSON.parse(outputSandbox.read('ctx.sarif')).version).toBe('2.1.0');
    expect(outputSandbox.read('summary')).not.toBe('');

    sandbox.git('reset', '--hard', 'origin/main');
    const gh = `[ "$2" = list ] || echo "gh $*"`;
    expect(runScript(sandbox, listScripts(rebuild), { GITHUB_REF_NAME: 'main' }, { gh }).output).toContain(
      'gh pr create',
    );
    origin.git('merge', 'ctx/rebuild');
    expect(await origin.project.build({ check: true })).toMatchObject({ fresh: true });
    expect(runScript(sandbox, listScripts(rebuild), {}, { gh }).output).not.toContain('gh pr');
  },
);

posixTest('on GitLab, the gate job writes its reports, and the rebuild job writes a patch', async () => {
  const { origin, box: sandbox } = await createStaleClone('gitlab');
  const jobs = parse(sandbox.read('.gitlab/ctx.yml'));
  const outputSandbox = createSandbox({}, { git: false });
  const env = { CI_DEFAULT_BRANCH: 'main', CI_PROJECT_DIR: outputSandbox.root };
  expect(runScript(sandbox, jobs['ctx-gate'].script, env)).toMatchObject({ status: 0 });
  expect(jobs['ctx-gate'].artifacts.paths.map(outputSandbox.exists)).toEqual([true, true]);
  expect(runScript(sandbox, jobs['ctx-rebuild'].script, env).status).toBe(1);
  origin.git('apply', join(outputSandbox.root, 'ctx-rebuild.patch'));
  expect(await origin.project.build({ check: true })).toMatchObject({ fresh: true });
});

test("the jobs are added to a GitLab pipeline's existing includes and stages", async () => {
  const sandbox = createSandbox({ '.gitlab-ci.yml': 'stages: [.pre, verify, ship]\ninclude:\n  - local: other.yml\n' });
  await sandbox.project.init();
  expect((await sandbox.project.installCi({ package: PACKAGE_URL })).hosts).toEqual(['gitlab']);
  expect(parse(sandbox.read('.gitlab-ci.yml')).include).toEqual([{ local: 'other.yml' }, '.gitlab/ctx.yml']);
  expect(parse(sandbox.read('.gitlab/ctx.yml'))['.ctx'].stage).toBe('verify');
});

test("the jobs cache ctx's cache directory, also for a project in a subdirectory", async () => {
  const sandbox = createSandbox({ 'my app/.metaproject/config.json': '{}', 'my app/a.ts': 'export {}' });
  const { project } = createSandbox({}, { git: false, root: join(sandbox.root, 'my app') });
  for (const host of ['github', 'gitlab']) await project.installCi({ host, package: PACKAGE_URL });
  await project.map();
  const { gate, rebuild } = parse(sandbox.read(WORKFLOW)).jobs;
  const steps = [...gate.steps, ...rebuild.steps].filter(({ uses }) => uses?.startsWith('actions/cache'));
  const paths = [...steps.map((step) => step.with.path), ...parse(sandbox.read('.gitlab/ctx.yml'))['.ctx'].cache.paths];
  expect(paths.map((path) => sandbox.exists(`${path}/facts`))).toEqual([true, true, true, true]);
  const [restore, save] = steps.map((step) => step.with);
  expect(save.key.startsWith(restore['restore-keys'])).toBe(true);
});

test.skipIf(!isInstalled('actionlint'))("the workflow, and this repository's own, pass actionlint", async () => {
  const sandbox = createSandbox({ 'my app/.metaproject/config.json': '{}' });
  await createSandbox({}, { git: false, root: join(sandbox.root, 'my app') }).project.installCi({
    package: PACKAGE_URL,
  });
  expect(parse(sandbox.read(WORKFLOW)).defaults.run['working-directory']).toBe('my app');
  expect(sandbox.run('actionlint', [WORKFLOW, resolve('.github/workflows/test.yml')])).toMatchObject({
    status: 0,
    stdout: '',
  });
});

test("the gate runs in GitHub's merge queue, against the group's base", async () => {
  const { on, jobs } = parse((await createStaleClone('github')).box.read(WORKFLOW));
  expect(on).toHaveProperty('merge_group');
  expect(jobs.gate.env.BASE).toMatch(/^\$\{\{ github.event.merge_group.base_sha \|\|/);
});

const MERGE_REQUEST_RULE = '  rules:\n    - if: $CI_PIPELINE_SOURCE == "merge_request_event"\n';

test.each([
  ['a job rule', { '.gitlab-ci.yml': `lint:\n${MERGE_REQUEST_RULE}` }, true],
  ['only', { '.gitlab-ci.yml': 'lint:\n  only: [merge_requests]\n' }, true],
  [
    'an include',
    { '.gitlab-ci.yml': 'include:\n  - local: /ci/*.yml\n', 'ci/a.yml': `a:\n${MERGE_REQUEST_RULE}` },
    true,
  ],
  ['workflow rules', { '.gitlab-ci.yml': `workflow:\n${MERGE_REQUEST_RULE}` }, false],
  ['when: never', { '.gitlab-ci.yml': `lint:\n${MERGE_REQUEST_RULE}      when: never\n` }, false],
  ['branch pipelines', { '.gitlab-ci.yml': 'lint:\n  script: !reference [.setup, script]\n' }, false],
])(
  'with %s, the GitLab gate has merge request rules only if the pipeline requires them',
  async (_name, files, hasRules) => {
    const sandbox = createSandbox({ ...INITIALIZED_PROJECT, ...files });
    await sandbox.project.installCi({ package: PACKAGE_URL });
    const { rules = [] } = parse(sandbox.read('.gitlab/ctx.yml'))['ctx-gate'];
    expect(rules.some((rule) => rule.if.includes('merge_request_event'))).toBe(hasRules);
    expect((await sandbox.project.installCi()).files).toEqual([]);
  },
);
