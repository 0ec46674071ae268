// Times every command through the CLI, MCP and the library, on a temporary clone of each repository.
// npm run bench -- [--column 'CLI warm']... [--no-cache] REPOSITORY...
// A cold CLI run has no cache. A cold MCP or library run is a new process with the previous command's cache, or none
// with --no-cache. A warm query is timed after one identical query; a warm mutation runs after other commands.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openProject } from '../../dist/index.js';
import { openCli, openLibrary, openMcpServer, toMethodName } from './support/frontends.mjs';
import { computeMedian, printTable, runGit, runInClone } from './support/machine.mjs';
import { runScenario, UNTIMED } from './support/scenario.mjs';
import { selectTargets } from './support/targets.mjs';

const { values: flags, positionals: repositories } = parseArgs({
  allowPositionals: true,
  options: { column: { type: 'string', multiple: true }, 'no-cache': { type: 'boolean' } },
});

const COLUMNS = {
  'CLI cold': { open: openCli, isCold: true, hasNoCache: true },
  'CLI warm': { open: openCli, repeats: 1 },
  'MCP cold': { open: openMcpServer, isCold: true, hasNoCache: flags['no-cache'] },
  'MCP warm': { open: openMcpServer, repeats: 3 },
  'library cold': { open: openLibrary, isCold: true, hasNoCache: flags['no-cache'] },
  'library warm': { open: openLibrary, repeats: 3 },
};

const getCommandName = (label) => label.split(/ [(-]/)[0];

async function timeStep(frontend, step, repeats) {
  const [wallTimes, cpuBefore] = [[], frontend.getCpuTime()];
  let result;
  while (wallTimes.length < repeats) {
    const start = performance.now();
    result = await frontend.call(step);
    wallTimes.push(performance.now() - start);
  }
  return { result, wall: computeMedian(wallTimes), cpu: (frontend.getCpuTime() - cpuBefore) / repeats };
}

/** Runs the scenario through one frontend, and returns the first timing of each label. */
async function timeColumn({ open, isCold, hasNoCache, repeats }, targets, labels) {
  const timings = new Map();
  const fallback = await openCli(targets.root);
  let frontend = await open(targets.root);

  async function runStep(label, step) {
    labels.add(label);
    if (!frontend.hasCommand(step.command)) return step.isQuery ? undefined : fallback.call(step);
    if (timings.has(label)) return frontend.call(step);
    if (isCold) {
      await frontend.close();
      if (hasNoCache) rmSync(join(targets.root, '.metaproject/cache'), { recursive: true, force: true });
      frontend = await open(targets.root);
    } else if (step.isQuery) await frontend.call(step);
    const { result, ...timing } = await timeStep(frontend, step, step.isQuery && !isCold ? repeats : 1);
    timings.set(label, timing);
    return result;
  }

  const createStepRunner =
    (isQuery) =>
    (label, positionals = {}, options = {}) =>
      runStep(label, { command: getCommandName(label), positionals, options, isQuery }).catch((cause) => {
        throw new Error(`Benchmark step \`${label}\` failed.`, { cause });
      });
  try {
    await runScenario({ runQuery: createStepRunner(true), runMutation: createStepRunner(false) }, targets);
    return timings;
  } finally {
    await frontend.close();
  }
}

function assertAllCommandsCovered(labels) {
  const coveredMethods = new Set([...labels.map(getCommandName), ...Object.keys(UNTIMED)].map(toMethodName));
  const missingMethods = Object.keys(openProject('.')).filter((method) => !coveredMethods.has(method));
  if (missingMethods.length > 0)
    throw new Error(`Commands missing from both the scenario and UNTIMED: ${missingMethods.join(', ')}.`);
}

function formatTiming(timing) {
  if (!timing) return '-';
  return Number.isNaN(timing.cpu) ? timing.wall.toFixed(0) : `${timing.wall.toFixed(0)}/${timing.cpu.toFixed(0)}`;
}

function computeMedianTiming(timings) {
  const computeClockMedian = (clock) => computeMedian([...timings.values()].map((timing) => timing[clock]));
  return { wall: computeClockMedian('wall'), cpu: computeClockMedian('cpu') };
}

async function runBenchmark(repository, root, names) {
  const head = runGit(root, ['rev-parse', '--short', 'HEAD']);
  const hubs = await (await openCli(root)).call({ command: 'graph hubs', positionals: {}, options: {} });
  const targets = { root, ...selectTargets(hubs) };
  const labels = new Set();
  const columns = [];
  for (const name of names) {
    columns.push(await timeColumn(COLUMNS[name], targets, labels));
    assertAllCommandsCovered([...labels]);
    runGit(root, ['reset', '--quiet', '--hard', head]);
    runGit(root, ['clean', '--quiet', '--force', '-d']);
  }
  console.log(`\n${repository} at ${head}, query targets: ${targets.symbol} and ${targets.centralFile}`);
  printTable([
    ['ms, wall/CPU', ...names],
    ...[...labels].map((label) => [label, ...columns.map((timings) => formatTiming(timings.get(label)))]),
    ['median', ...columns.map((timings) => formatTiming(computeMedianTiming(timings)))],
  ]);
}

const names = flags.column ?? Object.keys(COLUMNS);
if (repositories.length === 0 || !names.every((name) => name in COLUMNS)) {
  console.error(
    `Usage: npm run bench -- [--column NAME]... [--no-cache] REPOSITORY...\nColumns: ${Object.keys(COLUMNS).join(', ')}`,
  );
  process.exit(2);
}
for (const repository of repositories) await runInClone(repository, (root) => runBenchmark(repository, root, names));
for (const [command, reason] of Object.entries(UNTIMED)) console.log(`\`${command}\` is not timed: ${reason}.`);
