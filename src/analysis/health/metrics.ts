/** The per-file metrics from which scores and rankings are computed. */

import type { SourceFile } from '../../code/graph/source-file.js';
import { loadGraph } from '../../code/indexer/load-graph.js';
import { loadHistory } from '../../history/history.js';
import { memoizeWeak } from '../../util/collections.js';
import type { Repo } from '../../workspace/repo.js';
import { isAnalyzable, listAnalyzableFunctions } from './local-findings.js';

export interface FileMetrics {
  lines: number;
  /** The cyclomatic complexity, summed over the file's functions. */
  complexity: number;
  cognitive: number;
  /** The commit count, weighted with a half-life of 180 days. */
  churn: number;
  /**
   * The fix count, weighted with a half-life of two years, because fixes remain predictive for longer than other
   * commits.
   */
  fixes: number;
}

const FIX_HALF_LIFE_DAYS = 730;

export const loadFileMetrics = memoizeWeak(async (repo: Repo): Promise<Map<SourceFile, FileMetrics>> => {
  const [graph, history] = [await loadGraph(repo), await loadHistory(repo)];
  const computeMetrics = ({ path, facts, summary }: SourceFile): FileMetrics => {
    const [functions, commits] = [listAnalyzableFunctions(facts), history.getCommits(path)];
    const fixes = commits.filter(({ isFix }) => isFix);
    return {
      lines: summary.lines,
      complexity: functions.reduce((sum, { cyclomatic }) => sum + cyclomatic, 0),
      cognitive: functions.reduce((sum, { cognitive }) => sum + cognitive, 0),
      churn: history.sumRecencyWeights(commits),
      fixes: history.sumRecencyWeights(fixes, FIX_HALF_LIFE_DAYS),
    };
  };
  return new Map(graph.files.filter(isAnalyzable).map((file) => [file, computeMetrics(file)]));
});
