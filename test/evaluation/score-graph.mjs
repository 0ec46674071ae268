// Scores the definitions, imports and calls of `ctx export` against a compiler's ground truth. See docs/benchmarks.md.
import { execFileSync } from 'node:child_process';
import { CLI, ENV } from '../bench/support/machine.mjs';
import { runAtCommit } from './support/checkout.mjs';
import { parseCommandLine, printFigures } from './support/command-line.mjs';
import { scoreCalls, scoreDefinitions, scoreImports } from './support/graph-scores.mjs';
import { parseJsonLines, readGroundTruth } from './support/json-lines.mjs';

const { options, groups } = parseCommandLine('eval:graph -- [--verbose] [--json] (REPOSITORY TRUTH)...', {
  flags: ['verbose', 'json'],
  groupSize: 2,
});

function exportRows(root, format) {
  const spawnOptions = { cwd: root, env: ENV, encoding: 'utf8', maxBuffer: 2 ** 30 };
  return parseJsonLines(execFileSync(process.execPath, [CLI, 'export', format], spawnOptions));
}

const figures = [];
for (const [repository, truthPath] of groups) {
  const { header, rows } = readGroundTruth(truthPath);
  const filterRowsByKind = (kind) => rows.filter((row) => row.kind === kind);
  const compiledFiles = new Set(rows.map(({ file }) => file));
  const results = await runAtCommit(repository, header.commit, (root) => [
    scoreCalls(filterRowsByKind('call'), exportRows(root, 'calls')),
    scoreDefinitions(filterRowsByKind('def'), exportRows(root, 'symbols'), compiledFiles),
    scoreImports(filterRowsByKind('import'), exportRows(root, 'imports'), compiledFiles),
  ]);
  if (options.verbose) for (const mismatch of results.flatMap(({ mismatches }) => mismatches)) console.error(mismatch);
  figures.push(Object.assign({ repository }, ...results.map((result) => result.figures)));
}
printFigures(figures, options);
