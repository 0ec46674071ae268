/** Finds hotspots (complex files that change frequently) and co-changed files that have no dependency on each other. */
import type { Graph } from '../../code/graph/graph.js';
import type { SourceFile } from '../../code/graph/source-file.js';
import { type CoChangedFile, findCoChangedFiles } from '../../history/co-change.js';
import { type CommitHistory, loadHistory } from '../../history/history.js';
import { compareText } from '../../util/collections.js';
import type { Repo } from '../../workspace/repo.js';
import { loadFileMetrics } from './metrics.js';

export interface FileHotspot {
  path: string;
  /** The product of `churn` and `complexity`. */
  score: number;
  churn: number;
  complexity: number;
  commits: number;
}

/** Returns the hotspots in descending order of score. */
export async function loadHotspots(repo: Repo): Promise<FileHotspot[]> {
  const history = await loadHistory(repo);
  return [...(await loadFileMetrics(repo))]
    .map(([{ path }, { churn, complexity }]) => {
      return { path, score: churn * complexity, churn, complexity, commits: history.getCommits(path).length };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || compareText(a.path, b.path));
}

/** Whether `file` imports or links to `other`. Links are included because files of one package may need no import. */
function hasDependency(graph: Graph, file: SourceFile, other: SourceFile): boolean {
  return (
    graph.listImports(file).some(({ target }) => target === other) ||
    graph.listFileLinks(file).some(({ certain, targets }) => certain && targets[0]!.file === other)
  );
}

/**
 * Returns the source files that co-change with `file` without a dependency in either direction. Tests are excluded,
 * because they are expected to change with the code.
 */
export function findHiddenCoupling(graph: Graph, history: CommitHistory, file: SourceFile): CoChangedFile[] {
  return findCoChangedFiles(history, file.path).filter(({ path }) => {
    const other = graph.findFile(path);
    return other?.role === 'source' && !hasDependency(graph, file, other) && !hasDependency(graph, other, file);
  });
}
