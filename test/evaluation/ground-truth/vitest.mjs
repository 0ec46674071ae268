// Runs a repository's Vitest suite, and records the test files that execute each function. See docs/benchmarks.md.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { runInTemporaryDirectory } from '../../bench/support/machine.mjs';
import { createTrace, runProducer } from './producer.mjs';

const SETUP_FILE = fileURLToPath(new URL('vitest-setup.mjs', import.meta.url));

/** Runs the repository's own Vitest, with the setup file added to every project. */
async function runVitest(root, toolArguments, outputDirectory) {
  const { createVitest, parseCLI } = await import(
    pathToFileURL(createRequire(join(root, 'package.json')).resolve('vitest/node'))
  );
  const { filter, options } = parseCLI(['vitest', ...toolArguments]);
  // A coverage provider would reset the V8 counters that the setup file reads.
  const vitest = await createVitest('test', { ...options, watch: false, coverage: { enabled: false } });
  for (const project of vitest.projects) {
    Object.assign(project.config, { isolate: true, setupFiles: [SETUP_FILE, ...project.config.setupFiles] });
    project.provide('ctxTrace', { root, outputDirectory });
  }
  await vitest.start(filter);
  await vitest.close();
  // A run with failing tests still produces a valid trace.
  process.exitCode = 0;
  return vitest.version;
}

await runProducer('trace:vitest -- REPOSITORY OUTPUT [VITEST_ARGUMENT...]', ({ root, trackedFiles, toolArguments }) =>
  runInTemporaryDirectory(async (directory) => {
    const previousDirectory = resolve();
    process.chdir(root);
    const version = await runVitest(root, toolArguments, directory).finally(() => process.chdir(previousDirectory));
    const records = readdirSync(directory).map((name) => JSON.parse(readFileSync(join(directory, name), 'utf8')));
    return { producer: `Vitest ${version}`, ...createTrace(records, trackedFiles) };
  }),
);
