// Scores the file rankings of `ctx context` and BM25 on a repository's commits. See docs/benchmarks.md.
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openProject } from '../../dist/index.js';
import { rankFilesByBm25 } from './support/bm25.mjs';
import { listTrackedFiles } from './support/checkout.mjs';
import { parseCommandLine, printFigures } from './support/command-line.mjs';
import { computeRecallAt5, DEFAULT_COMMIT_COUNT, mapTasks } from './support/commit-tasks.mjs';
import { isProductionFile } from './support/file-roles.mjs';
import { computeMeanPercentage, computePercentage, sumBy } from './support/statistics.mjs';

const { options, positionals } = parseCommandLine('eval:ranking -- [--commits N] [--verbose] [--json] REPOSITORY...', {
  counts: { commits: DEFAULT_COMMIT_COUNT },
  flags: ['verbose', 'json'],
});

async function scoreTask(root, { id, query, expected }) {
  const files = listTrackedFiles(root)
    .filter((path) => isProductionFile(path) && lstatSync(join(root, path)).isFile())
    .map((path) => ({ path, text: readFileSync(join(root, path), 'utf8') }));
  const pack = await openProject(root).context({ task: query });
  const ranked = pack.files.map(({ path }) => path).filter(isProductionFile);
  const recall = computeRecallAt5(ranked, expected);
  if (options.verbose && recall < 1)
    console.error(`${id.slice(0, 10)} ${query}: expected [${expected}], ranked [${ranked.slice(0, 5)}]`);
  return { recall, baseline: computeRecallAt5(rankFilesByBm25(files, query), expected) };
}

const figures = [];
for (const repository of positionals) {
  const results = await mapTasks(repository, options.commits, scoreTask);
  figures.push({
    repository,
    commits: results.length,
    bm25RecallAt5: computeMeanPercentage(results, ({ baseline }) => baseline),
    recallAt5: computeMeanPercentage(results, ({ recall }) => recall),
    missReduction: computePercentage(
      sumBy(results, ({ recall, baseline }) => recall - baseline),
      sumBy(results, ({ baseline }) => 1 - baseline),
    ),
  });
}
printFigures(figures, options);
