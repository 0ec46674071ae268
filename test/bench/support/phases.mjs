// Builds the current directory through the library, and prints the time and peak memory of each phase.
import { openProject } from '../../../dist/index.js';
import { printTable } from './machine.mjs';

const sampleUsage = () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  return { wall: performance.now(), cpu: (userCPUTime + systemCPUTime) / 1000, megabytes: maxRSS / 1024 };
};

const phaseEndSamples = new Map();
const start = sampleUsage();
let fileCount = 0;

function recordProgress(activity, completedCount, total) {
  if (phaseEndSamples.size === 0) phaseEndSamples.set('Listing', sampleUsage());
  if (completedCount === total) phaseEndSamples.set(activity, sampleUsage());
  fileCount = Math.max(fileCount, total);
}

await openProject('.', { reporter: { warn() {}, note() {}, progress: recordProgress } }).build();
phaseEndSamples.set('Rendering', sampleUsage());

const formatSeconds = (end, before, clock) => ((end[clock] - before[clock]) / 1000).toFixed(2);
const formatRow = (name, end, before) => [
  name,
  formatSeconds(end, before, 'wall'),
  formatSeconds(end, before, 'cpu'),
  Math.round(end.megabytes),
];
const samples = [start, ...phaseEndSamples.values()];
printTable([
  [`${fileCount} source files`, 'wall s', 'CPU s', 'peak MB'],
  ...[...phaseEndSamples].map(([name, end], index) => formatRow(name, end, samples[index])),
  formatRow('Cold build', samples.at(-1), start),
]);
