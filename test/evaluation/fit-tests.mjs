// Fits the edge costs and score weights of test selection to test traces. See docs/benchmarks.md.
// A test's cost is a minimum over paths, which is not differentiable, so the fit is a coordinate descent on log loss.
import { runAtCommit } from './support/checkout.mjs';
import { parseCommandLine } from './support/command-line.mjs';
import { printFit } from './support/cross-validation.mjs';
import { loadInternals } from './support/load-internals.mjs';
import { computeDotProduct, computeMeanPercentage, computeRatio, sumBy } from './support/statistics.mjs';
import { DEFAULT_FUNCTION_COUNT, sampleTrace } from './support/traces.mjs';

/** The step size of each pass. The sizes are integers, because edge costs index the buckets of a priority queue. */
const STEP_SIZES = [4, 2, 1];
/** Bounds the loss of one test, which would be infinite for an executing test that has no path to the function. */
const MIN_PROBABILITY = 1e-4;
/**
 * The minimum reduction in mean loss per function for a step to be accepted, so that noise does not change a weight.
 */
const MIN_IMPROVEMENT = 1e-3;

const { options, groups } = parseCommandLine('fit:tests -- [--functions N] [--json] (REPOSITORY TRACE)...', {
  counts: { functions: DEFAULT_FUNCTION_COUNT },
  flags: ['json'],
  groupSize: 2,
});
const internals = await loadInternals();
const { LEXICAL_WEIGHT } = internals;
const parameters = ['EDGE_COST', 'FAN_OUT_COST', 'RANK_WEIGHT', 'LEXICAL_WEIGHT'].flatMap((table) =>
  Object.entries(internals[table]).map(([key, current]) => ({ table, key, current })),
);

function assignWeights(values) {
  for (const [index, { table, key }] of parameters.entries()) internals[table][key] = values[index];
}

async function openGraph(root) {
  const repo = await internals.openRepo(root);
  return { repo, graph: await internals.loadGraph(repo) };
}

/**
 * Returns a sample for each traced function that the graph defines. The lexical score is linear in `LEXICAL_WEIGHT`, so
 * its features are extracted once, each by scoring with a unit vector.
 */
async function createSamples(root, { functions, testFiles }) {
  const { repo, graph } = await openGraph(root);
  const findDefinition = ({ file, line }) => graph.findFile(file)?.findDefinitionAtLine(line);
  const samples = functions
    .filter(findDefinition)
    .map((row) => ({ ...row, root, testFiles, lexicalFeatures: new Map() }));
  for (const feature of Object.keys(LEXICAL_WEIGHT)) {
    assignWeights(parameters.map(({ table, key }) => Number(table === 'LEXICAL_WEIGHT' && key === feature)));
    const scoreLexically = internals.createLexicalScorer(repo, internals.listTestFiles(graph));
    for (const sample of samples)
      for (const [{ path }, value] of scoreLexically(findDefinition(sample)))
        sample.lexicalFeatures.set(path, [...(sample.lexicalFeatures.get(path) ?? []), value]);
  }
  return samples;
}

function scoreSample(graph, { file, line, tests, testFiles, lexicalFeatures }) {
  const lexicalWeights = Object.values(LEXICAL_WEIGHT);
  const lexicalScores = new Map(
    [...lexicalFeatures].map(([path, features]) => [graph.findFile(path), computeDotProduct(features, lexicalWeights)]),
  );
  const ranked = internals
    .rankTests(graph, [graph.findFile(file).findDefinitionAtLine(line)], lexicalScores, undefined)
    .filter((test) => testFiles.has(test.file))
    .sort((a, b) => a.cost - b.cost || (a.file < b.file ? -1 : 1));
  const probabilities = new Map(ranked.map((test) => [test.file, internals.computeProbability(test)]));
  const loss = sumBy([...testFiles], (path) => {
    const probability = probabilities.get(path) ?? 0;
    return -Math.log(Math.max(tests.includes(path) ? probability : 1 - probability, MIN_PROBABILITY));
  });
  return { loss, firstHitIndex: ranked.findIndex((test) => tests.includes(test.file)) };
}

async function scoreSamples(samples, values) {
  assignWeights(values);
  // Edge costs are memoized per graph, so each set of weights needs a newly opened graph.
  const graphs = new Map();
  for (const { root } of samples) if (!graphs.has(root)) graphs.set(root, (await openGraph(root)).graph);
  return samples.map((sample) => scoreSample(graphs.get(sample.root), sample));
}

const model = {
  names: parameters.map(({ table, key }) => `${table}.${key}`),
  current: parameters.map(({ current }) => current),
  async fit(samples) {
    const computeLoss = async (values) =>
      sumBy(await scoreSamples(samples, values), ({ loss }) => loss) / samples.length;
    let best = { values: model.current, loss: await computeLoss(model.current) };
    async function tryStep(index, step) {
      const values = best.values.with(index, best.values[index] + step);
      // Dijkstra's algorithm requires non-negative costs.
      const loss = values[index] < 0 ? Number.POSITIVE_INFINITY : await computeLoss(values);
      if (loss > best.loss - MIN_IMPROVEMENT) return false;
      best = { values, loss };
      return true;
    }
    for (const stepSize of STEP_SIZES)
      for (const index of parameters.keys()) {
        const step = (await tryStep(index, stepSize)) ? stepSize : -stepSize;
        while (await tryStep(index, step));
      }
    return best.values;
  },
  async score(samples, values) {
    const results = await scoreSamples(samples, values);
    return {
      functions: results.length,
      logLoss: computeRatio(
        sumBy(results, ({ loss }) => loss),
        sumBy(samples, ({ testFiles }) => testFiles.size),
      ),
      hitAt1: computeMeanPercentage(results, ({ firstHitIndex }) => firstHitIndex === 0),
      hitAt3: computeMeanPercentage(results, ({ firstHitIndex }) => firstHitIndex >= 0 && firstHitIndex < 3),
    };
  },
};

/** Recurses so that every clone exists until the fit ends. */
function loadAndFit([group, ...remainingGroups], datasets) {
  if (!group) return printFit(model, datasets, options);
  const [repository, tracePath] = group;
  const trace = sampleTrace(tracePath, options.functions);
  return runAtCommit(repository, trace.commit, async (root) =>
    loadAndFit(remainingGroups, [...datasets, { name: repository, samples: await createSamples(root, trace) }]),
  );
}

await loadAndFit(groups, []);
