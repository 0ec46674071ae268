/** Selects the tests that have a dependency path to a task's top-ranked code, or that match its query terms. */

import { buildTestCommands } from '../../analysis/test-selection/commands.js';
import { selectTests, type TestTarget } from '../../analysis/test-selection/select.js';
import type { Graph } from '../../code/graph/graph.js';
import type { Repo } from '../../workspace/repo.js';
import { describeTermMatches } from './file-reasons.js';
import type { FileRanking } from './rank-files.js';

export interface PackTest {
  file: string;
  /** The reasons for selecting the test. */
  why: string[];
}

export interface PackTests {
  /** The selected tests, in descending order of relevance. */
  tests: PackTest[];
  /** The commands that run the first `MAX_COMMAND_TESTS` tests. */
  testCommands: string[];
}

const MAX_TESTS_PER_TARGET = 4;
const MAX_COMMAND_TESTS = 3;
/** The path count at which the graph search terminates, because an exhaustive search would dominate the run time. */
const MAX_TEST_PATHS = 12;

/** `odds` is the likelihood of a target's file relative to the top-ranked file. */
export async function selectPackTests(
  repo: Repo,
  graph: Graph,
  testTargets: { testTarget: TestTarget; odds: number }[],
  ranking: FileRanking,
): Promise<PackTests> {
  // Reciprocal rank fusion: a test in several rankings accumulates a score from each.
  const fused = new Map<string, { file: string; why: string[]; score: number }>();
  function addRankedTest(file: string, reasons: string[], rank: number, odds: number): void {
    const existing = fused.get(file);
    fused.set(file, {
      file,
      why: [...(existing?.why ?? []), ...reasons],
      score: (existing?.score ?? 0) + odds / (rank + 2),
    });
  }
  for (const { testTarget, odds } of testTargets) {
    const { tests } = await selectTests(repo, graph, [testTarget], MAX_TEST_PATHS);
    for (const [rank, { file, reason }] of tests.slice(0, MAX_TESTS_PER_TARGET).entries()) {
      addRankedTest(file, fused.has(file) ? [] : [reason], rank, odds);
    }
  }
  for (const [rank, test] of ranking.tests.entries())
    addRankedTest(test.path, describeTermMatches(test, ranking.query), rank, 1);
  const tests = [...fused.values()].sort((a, b) => b.score - a.score);
  const topTests = tests.slice(0, MAX_COMMAND_TESTS).flatMap(({ file }) => graph.findFile(file) ?? []);
  return {
    tests: tests.map(({ file, why: reasons }) => ({ file, why: reasons })),
    testCommands: buildTestCommands(repo, graph, topTests).map(({ line }) => line),
  };
}
