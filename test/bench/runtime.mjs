// Measures the speedup of each startup and JIT optimization, by timing a bundle without it against the full bundle.
// npm run bench:runtime -- REPOSITORY [--runs N] [--node PATH]...
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import {
  commitAllFiles,
  computeMedian,
  ENV,
  printTable,
  runInClone,
  runInTemporaryDirectory,
  writeFiles,
} from './support/machine.mjs';
import { editBody, selectTargets } from './support/targets.mjs';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const BUNDLE_INPUTS = ['src', 'templates', 'schemas', '.config', 'package.json', 'package-lock.json', 'tsconfig.json'];
const RUNTIME_DIRECTORY = 'src/platform/runtime';

/**
 * Maps each variant to a source file and a function that rewrites the file's text to the fastest unoptimized
 * alternative.
 */
const VARIANTS = {
  'full bundle': undefined,
  'no bytecode cache': [
    'bytecode-cache.ts',
    () => `export function runEntryWithBytecodeCache(distDirectory, entry) {
      require('node:module').enableCompileCache?.();
      require(distDirectory + '/' + entry);
    }`,
  ],
  "esbuild's CommonJS": [
    'commonjs.mjs',
    () => `import { transformSync } from 'esbuild';
    // web-tree-sitter declares a variable named require, which would shadow the one that esbuild's output calls.
    const renameRequire = (source) =>
      source.includes('var require = ') ? source.replace(/\\brequire(?= = |[(])/g, 'localRequire') : source;
    export const convertToCommonJs = (source) => transformSync(renameRequire(source), {
      format: 'cjs',
      supported: { 'dynamic-import': false },
      define: { 'import.meta.url': '__url' },
      banner: '"use strict"; const __url = require("node:url").pathToFileURL(__filename).href;' +
        // The bytecode loader supplies only the exports object.
        'var module = { set exports(all) { Object.defineProperties(exports, Object.getOwnPropertyDescriptors(all)); } };',
    }).code;`,
  ],
  'no core chunk': [
    'core-chunk.mjs',
    () => `export const createCoreChunkPlugin = () => ({ name: 'none', setup() {} });`,
  ],
  'no V8 flags': ['v8-flags.ts', (text) => text.replace(/(MAX_TESTED_NODE_VERSION =) \d+/, '$1 0')],
};

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '5' },
    node: { type: 'string', multiple: true, default: [process.execPath] },
  },
});
if (positionals.length !== 1) throw new Error('Usage: npm run bench:runtime -- REPOSITORY [--runs N] [--node PATH]...');

function bundleVariant(directory, variant) {
  for (const path of BUNDLE_INPUTS) cpSync(join(CHECKOUT, path), join(directory, path), { recursive: true });
  symlinkSync(join(CHECKOUT, 'node_modules'), join(directory, 'node_modules'), 'junction');
  if (variant) {
    const [name, replaceText] = variant;
    const path = join(directory, RUNTIME_DIRECTORY, name);
    const text = readFileSync(path, 'utf8');
    if (replaceText(text) === text) throw new Error(`The variant does not change ${path}.`);
    writeFileSync(path, replaceText(text));
  }
  execFileSync(process.execPath, ['.config/bundle.mjs'], { cwd: directory });
  return join(directory, 'dist/cli.js');
}

/**
 * Returns the duration of each step in milliseconds. The steps after the cold build are short, so their durations are
 * medians of five runs.
 */
function timeSteps(runCtx, root, targets) {
  function timeCommand(...args) {
    const startTime = performance.now();
    runCtx(...args);
    return performance.now() - startTime;
  }
  const repeatStep = (step) => computeMedian(Array.from({ length: 5 }, step));
  for (const name of ['cache', 'generated']) rmSync(join(root, '.metaproject', name), { recursive: true, force: true });
  return {
    cold: timeCommand('build'),
    'no change': repeatStep(() => timeCommand('build')),
    query: repeatStep(() => timeCommand('callers', targets.symbol)),
    edit: repeatStep(() => {
      editBody(root, targets);
      return timeCommand('build');
    }),
  };
}

function compareVariants(node, bundles, root) {
  const createRunner =
    (cli) =>
    (...args) =>
      execFileSync(node, [cli, ...args], { cwd: root, env: ENV, stdio: 'pipe' });
  const targets = selectTargets(JSON.parse(createRunner(bundles[0].cli)('graph', 'hubs', '--json')));
  const samples = bundles.map(() => []);
  // Variants are interleaved, so that variation in machine speed affects all variants equally. Run 0 populates the
  // bytecode caches.
  for (let run = 0; run <= Number(flags.runs); run++) {
    for (const [index, { cli }] of bundles.entries()) {
      const times = timeSteps(createRunner(cli), root, targets);
      if (run > 0) samples[index].push(times);
    }
  }
  const steps = Object.keys(samples[0][0]);
  const medians = samples.map((runs) => steps.map((step) => computeMedian(runs.map((times) => times[step]))));
  const formatCell = (time, step) => `${Math.round(time)} ms (${Math.round(100 * (time / medians[0][step] - 1))}%)`;
  printTable([
    [`Node ${execFileSync(node, ['--version'], { encoding: 'utf8' }).trim()}`, ...steps],
    ...bundles.map(({ name }, index) => [name, ...medians[index].map(formatCell)]),
  ]);
}

await runInTemporaryDirectory((directory) =>
  runInClone(positionals[0], (root) => {
    const bundles = Object.entries(VARIANTS).map(([name, variant], index) => ({
      name,
      cli: bundleVariant(join(directory, `${index}`), variant),
    }));
    writeFiles(root, { '.metaproject/config.json': '{ "formatVersion": 1 }\n' });
    commitAllFiles(root);
    for (const node of flags.node) compareVariants(node, bundles, root);
  }),
);
