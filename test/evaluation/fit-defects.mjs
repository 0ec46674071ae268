// Fits the base rate and exponents of the defect score by Poisson regression on each file's fix count in the next year.
// See docs/benchmarks.md.
import { runAtCommit } from './support/checkout.mjs';
import { parseCommandLine } from './support/command-line.mjs';
import { printFit } from './support/cross-validation.mjs';
import { countFixesInFiles, listYearlySnapshots, selectTopFiles } from './support/fix-history.mjs';
import { loadInternals } from './support/load-internals.mjs';
import { computePoissonLoss, fitLinearModel } from './support/regression.mjs';
import { computeDotProduct, computePercentage, computeRatio, sumBy } from './support/statistics.mjs';

const { options, positionals } = parseCommandLine('fit:defects -- [--years N] [--json] REPOSITORY...', {
  counts: { years: 4 },
  flags: ['json'],
});
const { BASE_RATE, EXPONENTS, loadFileMetrics, openRepo } = await loadInternals();
const metricNames = Object.keys(EXPONENTS);

/** The regression is linear in logarithms, and its intercept is the logarithm of the base rate. */
const toCoefficients = ([baseRate, ...exponents]) => [Math.log(baseRate), ...exponents];

async function createSample(root, fixes) {
  const files = [...(await loadFileMetrics(await openRepo(root)))].map(([{ path }, metrics]) => ({
    path,
    features: [1, ...metricNames.map((name) => Math.log1p(metrics[name]))],
    count: countFixesInFiles(fixes, [{ path }]),
  }));
  return { files, fixes };
}

const model = {
  names: ['BASE_RATE', ...metricNames.map((name) => `EXPONENTS.${name}`)],
  current: [BASE_RATE, ...Object.values(EXPONENTS)],
  fit(snapshots) {
    const files = snapshots.flatMap((snapshot) => snapshot.files);
    const [intercept, ...exponents] = fitLinearModel(computePoissonLoss, files, model.names.length);
    return [Math.exp(intercept), ...exponents];
  },
  score(snapshots, weights) {
    const coefficients = toCoefficients(weights);
    const computeLogMean = ({ features }) => computeDotProduct(features, coefficients);
    const allFiles = snapshots.flatMap(({ files }) => files);
    const totalLoss = sumBy(allFiles, (file) => computePoissonLoss(file, coefficients));
    const fixCount = sumBy(snapshots, ({ files, fixes }) => countFixesInFiles(fixes, files));
    const topFixCount = sumBy(snapshots, ({ files, fixes }) =>
      countFixesInFiles(fixes, selectTopFiles(files, computeLogMean)),
    );
    return {
      fixes: fixCount,
      poissonLoss: computeRatio(totalLoss, allFiles.length),
      byScore: computePercentage(topFixCount, fixCount),
    };
  },
};

const datasets = [];
for (const repository of positionals) {
  const samples = [];
  for (const { commit, fixes } of listYearlySnapshots(repository, options.years))
    samples.push(await runAtCommit(repository, commit, (root) => createSample(root, fixes)));
  datasets.push({ name: repository, samples });
}
await printFit(model, datasets, options);
