// Scores `ctx tests` against a trace of the test files that execute each function. See docs/benchmarks.md.
import { openProject, Refusal } from '../../dist/index.js';
import { runAtCommit } from './support/checkout.mjs';
import { parseCommandLine, printFigures } from './support/command-line.mjs';
import { computeMeanPercentage, sumBy } from './support/statistics.mjs';
import { DEFAULT_FUNCTION_COUNT, sampleTrace } from './support/traces.mjs';

const { options, groups } = parseCommandLine(
  'eval:tests -- [--functions N] [--verbose] [--json] (REPOSITORY TRACE)...',
  {
    counts: { functions: DEFAULT_FUNCTION_COUNT },
    flags: ['verbose', 'json'],
    groupSize: 2,
  },
);

/** A target that ctx cannot resolve selects no tests, and so is scored as a false negative. */
async function selectTestFiles(project, target) {
  try {
    return (await project.tests({ targets: [target] })).tests.map(({ file }) => file);
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

/** The baseline: returns a function that lists the direct and transitive importers of a file. */
async function createImporterLookup(project) {
  const importers = new Map();
  for (const { file, target } of (await project.export({ what: 'imports' })).rows)
    importers.set(target, (importers.get(target) ?? new Set()).add(file));
  return (path) => {
    const visited = new Set([path]);
    for (const target of visited) for (const importer of importers.get(target) ?? []) visited.add(importer);
    return [...visited];
  };
}

async function scoreTrace(root, { functions, testFiles }) {
  const project = openProject(root);
  const listImporters = await createImporterLookup(project);
  const filterTracedPaths = (paths) => paths.filter((path) => testFiles.has(path));
  const results = [];
  for (const { file, line, name, tests: expected } of functions) {
    const selected = filterTracedPaths(await selectTestFiles(project, `${file}:${line}`));
    const hits = selected.map((path) => expected.includes(path));
    if (options.verbose && !hits[0])
      console.error(`${file}:${line} ${name}: expected [${expected}], selected [${selected.slice(0, 3)}]`);
    results.push({ hits, expected, importers: filterTracedPaths(listImporters(file)) });
  }
  return {
    functions: results.length,
    hitAt1: computeMeanPercentage(results, ({ hits }) => hits[0] === true),
    hitAt3: computeMeanPercentage(results, ({ hits }) => hits.slice(0, 3).includes(true)),
    recall: computeMeanPercentage(results, ({ hits, expected }) => sumBy(hits, Number) / expected.length),
    selected: computeMeanPercentage(results, ({ hits }) => hits.length / testFiles.size),
    executing: computeMeanPercentage(results, ({ expected }) => expected.length / testFiles.size),
    importing: computeMeanPercentage(results, ({ importers }) => importers.length / testFiles.size),
  };
}

const figures = [];
for (const [repository, tracePath] of groups) {
  const trace = sampleTrace(tracePath, options.functions);
  figures.push({ repository, ...(await runAtCommit(repository, trace.commit, (root) => scoreTrace(root, trace))) });
}
printFigures(figures, options);
