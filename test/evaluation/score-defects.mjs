// Measures the accuracy with which the defect score, file size and churn predict the next year's bug fixes. See
// docs/benchmarks.md.
import { openProject } from '../../dist/index.js';
import { runAtCommit } from './support/checkout.mjs';
import { parseCommandLine, printFigures } from './support/command-line.mjs';
import { countFixesInFiles, listYearlySnapshots, selectTopFiles } from './support/fix-history.mjs';
import { computePercentage } from './support/statistics.mjs';

const { options, positionals } = parseCommandLine('eval:defects -- [--json] REPOSITORY...', { flags: ['json'] });

const figures = [];
for (const repository of positionals) {
  const [{ commit, fixes }] = listYearlySnapshots(repository, 1);
  const { files } = await runAtCommit(repository, commit, (root) => openProject(root).health());
  const fixCount = countFixesInFiles(fixes, files);
  function computeRecall(metric) {
    const topFiles = selectTopFiles(files, (file) => file[metric]);
    return computePercentage(countFixesInFiles(fixes, topFiles), fixCount);
  }
  figures.push({
    repository,
    files: files.length,
    fixes: fixCount,
    byScore: computeRecall('expectedFixes'),
    bySize: computeRecall('lines'),
    byChurn: computeRecall('churn'),
  });
}
printFigures(figures, options);
