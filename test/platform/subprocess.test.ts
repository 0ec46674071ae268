import { expect, test } from 'vitest';
import { runSubprocess } from '../../src/platform/subprocess.js';
import { createSandbox } from '../support/sandbox.js';

const createNodeCommand = (script) => [process.execPath, '-e', script];

test('arguments are passed verbatim, and stdout and stderr are captured without ANSI codes', async () => {
  const { root } = createSandbox({}, { git: false });
  const script = `console.log('\\x1b[31m' + process.argv[1] + '\\x1b[0m\\r'); console.error('é'); process.exitCode = 3`;
  const run = await runSubprocess([...createNodeCommand(script), '$HOME; "a" *'], { cwd: root });
  expect(run).toMatchObject({ outcome: 'failed', exitCode: 3, stdout: '$HOME; "a" *\n' });
  expect(run.output).toContain('é\n');
});

test('a string command runs in the shell, and a nonexistent executable is reported as missing', async () => {
  const { root } = createSandbox({}, { git: false });
  expect(await runSubprocess('echo a&& echo b', { cwd: root })).toMatchObject({ outcome: 'passed', stdout: 'a\nb\n' });
  expect(await runSubprocess(['no-such-program'], { cwd: root })).toMatchObject({ outcome: 'missing', exitCode: 127 });
});

test('the timeout also kills descendants, even a detached one that ignores SIGTERM', async () => {
  const sandbox = createSandbox(
    {
      'parent.cjs': `
        require('child_process').spawn(process.execPath, ['child.cjs'], { detached: true, stdio: 'ignore' });
        setInterval(() => {}, 1000);`,
      'child.cjs': `
        process.on('SIGTERM', () => {});
        setInterval(() => require('fs').appendFileSync('beats', '.'), 10);`,
    },
    { git: false },
  );
  const run = await runSubprocess('node parent.cjs', { cwd: sandbox.root, timeoutSeconds: 2 });
  expect(run).toMatchObject({ outcome: 'timeout', exitCode: 124 });
  const waitForDelay = () => new Promise((resolve) => setTimeout(resolve, 150));
  const heartbeats = await waitForDelay().then(() => sandbox.read('beats'));
  expect(await waitForDelay().then(() => sandbox.read('beats'))).toBe(heartbeats);
});

test('a subprocess that exceeds the output limit is killed', async () => {
  const { root } = createSandbox({}, { git: false });
  const flood = `const line = 'x'.repeat(2 ** 20); const go = () => process.stdout.write(line, go); go()`;
  expect((await runSubprocess(createNodeCommand(flood), { cwd: root })).outcome).toBe('overflow');
});
