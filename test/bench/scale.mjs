// Measures how time and memory scale. Fails if 10 times the input takes more than 12 times as long.
// npm run bench:scale -- [--times N] [SHAPE]... (generated repositories, at 10% and 100% of their size)
// npm run bench:scale -- --tree REPOSITORY (a clone of a real repository, with cold build times by phase)
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import {
  CLI,
  commitAllFiles,
  ENV,
  getCpuTime,
  printTable,
  runGit,
  runInClone,
  runInTemporaryDirectory,
  writeFiles,
} from './support/machine.mjs';
import { SHAPES } from './support/shapes.mjs';
import { editBody, selectTargets } from './support/targets.mjs';

const MAX_GROWTH_RATIO = 12;
const CONFIG = { '.metaproject/config.json': '{ "formatVersion": 1 }\n' };
const getSupportPath = (name) => fileURLToPath(new URL(`support/${name}`, import.meta.url));

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { tree: { type: 'string' }, times: { type: 'string', default: '1' } },
});

function measureCommand(root, ...args) {
  const [start, cpuBefore] = [performance.now(), getCpuTime(process.pid, { childrenOnly: true })];
  const options = { cwd: root, env: ENV, encoding: 'utf8', maxBuffer: 2 ** 30, stdio: Array(4).fill('pipe') };
  const run = spawnSync(process.execPath, ['--require', getSupportPath('report-usage.cjs'), CLI, ...args], options);
  if (run.status !== 0) throw new Error(`ctx ${args.join(' ')}: exit ${run.status}. ${run.stderr}${run.stdout}`);
  const cpu = getCpuTime(process.pid, { childrenOnly: true }) - cpuBefore;
  return { wall: performance.now() - start, cpu, megabytes: run.output[3] / 1024, stdout: run.stdout };
}

/** Each command runs once, so its duration includes building any index that no other command uses. */
function measureWarmCommands(root, targets) {
  const { symbol, file } = targets;
  const measureCommandInRoot = (...args) => measureCommand(root, ...args);
  commitAllFiles(root);
  measureCommandInRoot('build');
  const steps = [['build, no change', measureCommandInRoot('build')]];
  for (const command of ['callers', 'impact', 'tests']) steps.push([command, measureCommandInRoot(command, symbol)]);
  for (const command of ['deps', 'owners']) steps.push([command, measureCommandInRoot(command, file)]);
  steps.push(['context', measureCommandInRoot('context', `Fix the count in ${symbol}`)]);
  for (const command of ['map', 'graph dead', 'graph cycles', 'graph communities', 'hotspots', 'health', 'gate'])
    steps.push([command, measureCommandInRoot(...command.split(' '))]);
  editBody(root, targets);
  return [...steps, ['build, body edit', measureCommandInRoot('build')], ['diff', measureCommandInRoot('diff')]];
}

function measureShape(shape, size) {
  return runInTemporaryDirectory((root) => {
    const files = shape.files(size);
    runGit(root, ['init', '--quiet', '--initial-branch=main']);
    shape.history?.(root, size, files);
    writeFiles(root, { ...files, ...CONFIG });
    commitAllFiles(root);
    return [['build, cold', measureCommand(root, 'build')], ...measureWarmCommands(root, shape)];
  });
}

const HEADINGS = ['wall s', 'CPU s', 'peak MB'];
const formatCost = ({ wall, cpu, megabytes }) => [
  (wall / 1000).toFixed(2),
  (cpu / 1000).toFixed(2),
  Math.round(megabytes),
];

async function compareSizes(shape) {
  const size = shape.size * flags.times;
  const [small, large] = [await measureShape(shape, size / 10), await measureShape(shape, size)];
  const rows = large.map(([label, cost], index) => {
    const before = small[index][1];
    const growth = cost.cpu / before.cpu || cost.wall / before.wall;
    if (growth > MAX_GROWTH_RATIO) process.exitCode = 1;
    return [
      label,
      ...formatCost(before),
      ...formatCost(cost),
      `${growth.toFixed(1)}${growth > MAX_GROWTH_RATIO ? '!' : ''}`,
    ];
  });
  printTable([[`${size / 10} and ${size} ${shape.unit}`, ...HEADINGS, ...HEADINGS, 'growth'], ...rows]);
  console.log();
}

function measureTree(root) {
  writeFiles(root, CONFIG);
  const { status } = spawnSync(process.execPath, [getSupportPath('phases.mjs')], {
    cwd: root,
    env: ENV,
    stdio: 'inherit',
  });
  if (status !== 0) throw new Error(`Cannot build ${root}: exit code ${status}.`);
  const targets = selectTargets(JSON.parse(measureCommand(root, 'graph', 'hubs', '--json').stdout));
  const rows = measureWarmCommands(root, targets).map(([label, cost]) => [label, ...formatCost(cost)]);
  console.log(`\nQuery target: ${targets.symbol}`);
  printTable([['', ...HEADINGS], ...rows]);
}

if (!positionals.every((name) => name in SHAPES))
  throw new Error(`Unknown shape in "${positionals.join(' ')}". Expected one of: ${Object.keys(SHAPES).join(', ')}.`);
if (flags.tree) await runInClone(flags.tree, measureTree);
else for (const name of positionals.length > 0 ? positionals : Object.keys(SHAPES)) await compareSizes(SHAPES[name]);
