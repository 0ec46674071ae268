// Runs a repository's pytest suite, and records the test files that execute each function. See docs/benchmarks.md.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { runInTemporaryDirectory } from '../../bench/support/machine.mjs';
import { createTrace, runProducer } from './producer.mjs';

/**
 * pytest exits with code 1 if some tests fail, which still produces a trace. A higher code indicates an incomplete run.
 */
const COMPLETED_EXIT_CODES = [0, 1];

await runProducer('trace:pytest -- REPOSITORY OUTPUT [PYTEST_ARGUMENT...]', ({ root, trackedFiles, toolArguments }) =>
  runInTemporaryDirectory((directory) => {
    // The plugin is copied so that Python writes no bytecode cache into this project.
    copyFileSync(new URL('ctx_trace.py', import.meta.url), join(directory, 'ctx_trace.py'));
    const outputPath = join(directory, 'trace.json');
    const env = { ...process.env, PYTHONPATH: [directory, process.env.PYTHONPATH].filter(Boolean).join(delimiter) };
    const args = ['-p', 'ctx_trace', `--ctx-trace=${outputPath}`, ...toolArguments];
    const { status, error } = spawnSync('pytest', args, { cwd: root, env, stdio: 'inherit' });
    if (!COMPLETED_EXIT_CODES.includes(status) || !existsSync(outputPath))
      throw new Error(`Cannot trace ${root}: ${error?.message ?? `pytest exited with ${status}`}.`);
    return { producer: 'pytest', ...createTrace(JSON.parse(readFileSync(outputPath, 'utf8')), trackedFiles) };
  }),
);
