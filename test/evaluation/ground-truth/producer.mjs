// The command line and output that the ground-truth producers share.
import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { runGit } from '../../bench/support/machine.mjs';
import { listTrackedFiles } from '../support/checkout.mjs';
import { isProductionFile } from '../support/file-roles.mjs';
import { parseJsonLines, writeGroundTruth } from '../support/json-lines.mjs';

const compareLocations = (a, b) => (a.file === b.file ? (a.line ?? 0) - (b.line ?? 0) : a.file < b.file ? -1 : 1);

/**
 * Removes unresolved calls, whose `targets` are null, and same-name calls on one line that have different targets. A
 * call site has no column, so such calls are indistinguishable.
 */
function removeAmbiguousCalls(rows) {
  const formatSite = ({ file, line, name }) => `${file}:${line}:${name}`;
  const targetsBySite = new Map();
  for (const call of rows.filter(({ kind }) => kind === 'call')) {
    const site = formatSite(call);
    targetsBySite.set(site, (targetsBySite.get(site) ?? new Set()).add(JSON.stringify(call.targets)));
  }
  return rows.filter((row) => row.kind !== 'call' || (row.targets && targetsBySite.get(formatSite(row)).size === 1));
}

/**
 * Runs `produce({ root, trackedFiles, toolArguments })` in the repository's work tree, where its dependencies are
 * installed, and writes the returned `{ rows, ...header }`.
 */
export async function runProducer(usage, produce) {
  const [repository, outputPath, ...toolArguments] = process.argv.slice(2);
  if (!outputPath) {
    console.error(`Missing argument.\nUsage: npm run ${usage}`);
    process.exit(2);
  }
  const root = realpathSync(runGit(repository, ['rev-parse', '--show-toplevel']));
  if (runGit(root, ['status', '--porcelain', '--untracked-files=no']) !== '')
    throw new Error(`Cannot record ground truth for ${root}: it has uncommitted changes, so it would not match HEAD.`);
  const commit = runGit(root, ['rev-parse', 'HEAD']);
  const { rows: allRows, ...header } = await produce({
    root,
    trackedFiles: new Set(listTrackedFiles(root)),
    toolArguments,
  });
  const rows = removeAmbiguousCalls(allRows);
  if (rows.length === 0) throw new Error(`Cannot record ground truth for ${root}: no rows were produced.`);
  writeGroundTruth(outputPath, { commit, ...header }, rows.sort(compareLocations));
  console.error(`Wrote ${rows.length} rows to ${outputPath}.`);
}

/** Runs a program that reads paths from stdin, and prints a header row and then graph rows. */
export function runGraphProgram(program, args, root, paths) {
  const stdio = ['pipe', 'pipe', 'inherit'];
  const options = { cwd: root, input: paths.join('\n'), encoding: 'utf8', maxBuffer: 2 ** 30, stdio };
  const [header, ...rows] = parseJsonLines(execFileSync(program, args, options));
  return { ...header, rows };
}

/** Inverts `{ testFile, functions }` records into a row for each function in a tracked production file. */
export function createTrace(records, trackedFiles) {
  const rows = new Map();
  const trackedRecords = records.filter(({ testFile }) => trackedFiles.has(testFile));
  for (const { testFile, functions } of trackedRecords) {
    for (const { file, line, name } of functions) {
      if (!trackedFiles.has(file) || !isProductionFile(file)) continue;
      const key = `${file}:${line}`;
      if (!rows.has(key)) rows.set(key, { file, line, name, tests: new Set() });
      rows.get(key).tests.add(testFile);
    }
  }
  return {
    testFiles: [...new Set(trackedRecords.map(({ testFile }) => testFile))].sort(),
    rows: [...rows.values()].map((row) => ({ ...row, tests: [...row.tests].sort() })),
  };
}
