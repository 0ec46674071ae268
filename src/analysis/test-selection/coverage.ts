/** Finds the tests that executed a target, according to pinned per-test coverage. */

import type { Graph } from '../../code/graph/graph.js';
import { memoize } from '../../util/collections.js';
import { removeExtension } from '../../util/paths.js';
import type { Repo } from '../../workspace/repo.js';
import { countLines } from '../reports/line-ranges.js';
import { loadCoverage } from '../reports/pinned.js';
import type { GraphNode } from './reachability.js';

interface CoveringTest {
  file: string;
  case?: string;
}

/** Normalizes a test `name` for comparison. Punctuation is removed, because coverage tools replace it. */
const normalizeTestName = (name: string) => name.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();

function findTestsByLabel(graph: Graph, label: string): CoveringTest[] {
  const normalizedLabel = normalizeTestName(label);
  const files = graph.files.filter(({ summary }) => summary.hasTests);
  const matchingFiles = files.filter(({ path }) => normalizedLabel.includes(normalizeTestName(removeExtension(path))));
  const cases = (matchingFiles.length > 0 ? matchingFiles : files).flatMap(({ path, facts }) => {
    const matchingCases = facts.tests.filter(
      ({ kind, name }) =>
        kind === 'case' &&
        (matchingFiles.length > 0
          ? normalizedLabel.endsWith(normalizeTestName(name))
          : normalizedLabel === normalizeTestName(name)),
    );
    return matchingCases.map(({ name }) => ({ file: path, case: name }));
  });
  return cases.length > 0 ? cases : matchingFiles.map(({ path }) => ({ file: path }));
}

/**
 * Returns the tests that executed `targets`. The coverage of a file that changed since it was recorded is ignored,
 * because its line numbers are stale.
 */
export async function findCoveringTests(repo: Repo, graph: Graph, targets: GraphNode[]): Promise<CoveringTest[]> {
  const coverage = await loadCoverage(repo);
  const findTests = memoize((label: string) => findTestsByLabel(graph, label));
  return targets.flatMap((target) => {
    // A definition's declaration line executes when the file is loaded, not when the definition is called.
    const [path, firstLine, lastLine] =
      'path' in target
        ? [target.path]
        : [target.file.path, Math.min(target.line + 1, target.fact.endLine), target.fact.endLine];
    const linesByTest = (coverage.get(path) ?? []).flatMap(({ tests = {}, isStale }) =>
      isStale ? [] : Object.entries(tests),
    );
    return linesByTest
      .filter(([, lines]) => countLines(lines, firstLine, lastLine) > 0)
      .flatMap(([label]) => findTests(label));
  });
}
