/** Collects the records, files and tests in the scope of a task, for an agent that starts work on it. */

import { buildTestCommands } from '../../analysis/test-selection/commands.js';
import { selectTests } from '../../analysis/test-selection/select.js';
import { loadGraph } from '../../code/indexer/load-graph.js';
import { listCitations } from '../../knowledge/citations/citations.js';
import { loadCodeIndex } from '../../knowledge/citations/code-index.js';
import { parseMarkdown } from '../../knowledge/records/parse.js';
import { findRelatedRecords, type RelatedRecord } from '../../knowledge/related-records.js';
import { findBaseCommit } from '../../knowledge/tasks/commits.js';
import { loadTasks } from '../../knowledge/tasks/load.js';
import type { TaskDetail } from '../../knowledge/tasks/task.js';
import { METAPROJECT_DIRECTORY } from '../../platform/fs/layout.js';
import { deduplicateItems } from '../../util/collections.js';
import { matchesAnyPattern, normalizePattern } from '../../util/path-patterns.js';
import { isInside } from '../../util/paths.js';
import { computeChangeSince } from '../../workspace/change.js';
import type { Repo } from '../../workspace/repo.js';

export interface TaskContext {
  canon: RelatedRecord[];
  memories: RelatedRecord[];
  /**
   * The task's files, in this order: files changed since the task started, files cited in its brief, other files in its
   * scope.
   */
  files: { path: string; changed: boolean }[];
  /** The selected tests, in descending order of relevance. */
  tests: string[];
  /** The commands that run the first `MAX_COMMAND_TESTS` tests. */
  testCommands: string[];
}

const MAX_COMMAND_TESTS = 3;

export async function buildTaskContext(repo: Repo, task: TaskDetail): Promise<TaskContext> {
  const [taskGraph, graph, codeIndex] = [await loadTasks(repo), await loadGraph(repo), await loadCodeIndex(repo)];
  const patterns = [task, ...taskGraph.listDescendants(task)].flatMap(({ scope }) => scope.map(normalizePattern));
  const projectFiles = repo.files.filter((path) => !isInside(path, METAPROJECT_DIRECTORY));
  const filterFilesByPatterns = (pathPatterns: string[]) =>
    projectFiles.filter((path) => matchesAnyPattern(pathPatterns, path));
  const inScope = filterFilesByPatterns(deduplicateItems(patterns));
  const citations = listCitations(codeIndex, parseMarkdown(`${task.title}\n\n${task.brief}`, task.path), []);
  const base = await findBaseCommit(repo, taskGraph, task);
  const edited = new Set(base && (await computeChangeSince(repo, base)).files);
  const changed = (patterns.length > 0 ? inScope : projectFiles).filter((path) => edited.has(path));
  const sources = inScope.filter((path) => graph.findFile(path)?.role === 'source');
  const files = deduplicateItems([
    ...changed,
    ...filterFilesByPatterns(citations.map(({ target }) => target)),
    ...sources,
    ...inScope,
  ]);

  // The scope may contain paths that do not exist yet, and canon records may also govern such paths.
  const records = await findRelatedRecords(
    repo,
    deduplicateItems([...files, ...patterns.filter((text) => !text.startsWith('!'))]),
  );
  const testTargets = files.flatMap((path) => graph.findFile(path) ?? []);
  const tests = (await selectTests(repo, graph, testTargets)).tests.map(({ file }) => file);
  const topTests = tests.slice(0, MAX_COMMAND_TESTS).map((path) => graph.findFile(path)!);
  return {
    canon: records.filter(({ kind }) => kind === 'canon'),
    memories: records.filter(({ kind }) => kind === 'memory'),
    files: files.map((path) => ({ path, changed: edited.has(path) })),
    tests,
    testCommands: buildTestCommands(repo, graph, topTests).map(({ line }) => line),
  };
}
