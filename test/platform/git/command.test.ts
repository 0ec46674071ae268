import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { runGit, runGitSync } from '../../../src/platform/git/command.js';
import { createSandbox } from '../../support/sandbox.js';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe.each([
  ['simple-git', runGit],
  ['direct', async (directory, args, options) => runGitSync(directory, args, options).toString()],
])('the %s transport', (_, run) => {
  test.skipIf(process.platform === 'win32')("does not start the repository's fsmonitor hook", async () => {
    const sandbox = createSandbox({ 'a.ts': '', '.git/monitor': '#!/bin/sh\n: > started\n' });
    sandbox.commit();
    chmodSync(join(sandbox.root, '.git/monitor'), 0o755);
    sandbox.git('config', 'core.fsmonitor', '.git/monitor');
    await run(sandbox.root, ['status']);
    expect(sandbox.exists('started')).toBe(false);
    sandbox.git('status');
    expect(sandbox.exists('started')).toBe(true);
  });

  test("inherits git's environment variables, and drops the superproject's in a submodule", async () => {
    const sandbox = createSandbox({ 'a.ts': '' });
    sandbox.commit();
    vi.stubEnv('GIT_INDEX_FILE', join(sandbox.root, 'other-index'));
    vi.stubEnv('GIT_CONFIG_PARAMETERS', "'user.name=from parameters'");
    vi.stubEnv('GIT_EDITOR', ':');
    vi.stubEnv('PAGER', 'less');
    expect(await run(sandbox.root, ['config', 'user.name'])).toBe('from parameters\n');
    expect(await run(sandbox.root, ['ls-files'])).toBe('');
    expect(await run(sandbox.root, ['ls-files'], { isSubmodule: true })).toBe('a.ts\n');
  });

  test('fails on an exit code above maxExitCode, even without output', async () => {
    const { root } = createSandbox();
    const args = ['rev-parse', '--verify', '--quiet', 'missing'];
    await expect(run(root, args)).rejects.toThrow('git rev-parse failed');
    expect(await run(root, args, { maxExitCode: 1 })).toBe('');
  });

  test('completes without a timer when the input and the output are empty', async () => {
    const { root } = createSandbox();
    await run(root, ['version']);
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    expect(await run(root, ['ls-files'])).toBe('');
    expect(await run(root, ['check-mailmap', '--stdin'], { input: '' })).toBe('');
  });

  test('reports that git is missing', async () => {
    const { root } = createSandbox();
    vi.stubEnv('PATH', root);
    await expect(run(root, ['version'])).rejects.toThrow('git is not on PATH');
  });
});
