import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CLI, createSandbox, ENV } from '../../support/sandbox.js';

async function listFailedChecks(sandbox) {
  const { checks } = await sandbox.project.doctor();
  const failedChecks = checks.filter(
    ({ component, status }) => component !== 'executable' && ['warning', 'error'].includes(status),
  );
  for (const check of failedChecks) expect(check.remedy).toBeTruthy();
  return failedChecks.map(({ component, status, message }) => `${status} ${component}: ${message}`);
}

test('doctor passes a complete installation, and reports each broken component', async () => {
  const sandbox = createSandbox({ 'CLAUDE.md': 'Ours\n', 'src/a.ts': 'export function a() {}\n' });
  expect(await listFailedChecks(sandbox)).toEqual([expect.stringMatching(/^error config: Not a ctx project/)]);
  await sandbox.project.init();
  await sandbox.project.installAgents();
  await sandbox.project.installCi({ package: 'https://example.invalid/ctx.tgz' });
  sandbox.commit();
  await sandbox.project.installHooks();
  expect(await listFailedChecks(sandbox)).toEqual([]);

  sandbox.write({ 'AGENTS.md': 'Ours\n', 'src/a.ts': 'export function b() {}\n', '.metaproject/cache/x': '' });
  sandbox.git('add', '--force', '.metaproject/cache/x');
  sandbox.remove('.mcp.json');
  sandbox.remove('.git/hooks/pre-commit');
  sandbox.edit('.github/workflows/ctx.yml', '# ctx version ', '# ctx version 9');
  expect(await listFailedChecks(sandbox)).toEqual([
    'warning setup: Missing or out of date: AGENTS.md.',
    'error artifacts: Stale.',
    'error git: The cache is disabled because it contains tracked files.',
    'warning agents: Missing or out of date: .mcp.json.',
    'warning hooks: Missing or out of date: .git/hooks/pre-commit.',
    expect.stringMatching(/^warning ci: Installs ctx 9/),
  ]);
  expect(sandbox.ctx('doctor').status).toBe(1);
});

test('doctor reports the rule that ignores artifacts, and hooks that git would not run', async () => {
  const sandbox = createSandbox({ '.gitignore': 'dist\n.metaproject/\n', '.husky/pre-commit': 'npm test\n' });
  await sandbox.project.init();
  await sandbox.project.installHooks();
  const { checks } = await sandbox.project.doctor();
  expect(checks).toContainEqual(expect.objectContaining({ status: 'error', file: '.gitignore', line: 2 }));
  expect(checks).toContainEqual(
    expect.objectContaining({ component: 'hooks', remedy: expect.stringContaining('husky') }),
  );
});

test('build --watch rebuilds after edits, and continues after an invalid config', async () => {
  const sandbox = createSandbox({ 'src/a.ts': 'export function one() {}\n' });
  await sandbox.project.init();
  const watcher = spawn(process.execPath, [CLI, 'build', '--watch'], { cwd: sandbox.root, env: ENV });
  const closed = once(watcher, 'close');
  onTestFinished(() => watcher.kill() && closed);
  let stderr = '';
  watcher.stderr.on('data', (text) => {
    stderr += text;
  });
  const waitUntil = (check) => vi.waitFor(check, { timeout: 60_000 });
  await waitUntil(() => expect(stderr).toContain('Watching'));
  sandbox.write({ '.metaproject/config.json': '{' });
  await waitUntil(() => expect(stderr).toContain('Not valid JSON'));
  sandbox.write({ '.metaproject/config.json': '{}', 'lib/b.ts': 'export function added() {}\n' });
  await waitUntil(() => expect(sandbox.read('.metaproject/generated/graph/lib.md')).toContain('added'));
});
