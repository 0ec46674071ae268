/** Defines the `ctx graph cycles` command. */

import { loadGraph } from '../../code/indexer/load-graph.js';
import { findImportCycles, type ImportCycle } from '../../code/queries/cycles.js';
import { findIncompleteAnalysis, type IncompleteAnalysis } from '../../code/queries/incomplete-analysis.js';
import { formatCount } from '../../util/text.js';
import { defineCommand } from '../command.js';
import { createPathFilter, formatIncompleteAnalysisSection, PATHS } from '../shared/graph-options.js';

export interface GraphCyclesResult {
  /** The import cycles, in descending order of size. */
  cycles: ImportCycle[];
  gaps: IncompleteAnalysis;
}

export default defineCommand({
  summary: 'List import cycles. Type-only and lazy imports are ignored.',
  effect: 'read',
  parameters: { paths: PATHS },
  async run({ paths }, session): Promise<GraphCyclesResult> {
    const repo = await session.open();
    const graph = await loadGraph(repo);
    const isInScope = createPathFilter(repo, session, paths);
    return {
      cycles: findImportCycles(graph).filter(({ files }) => files.some(isInScope)),
      gaps: findIncompleteAnalysis(graph),
    };
  },
  text: ({ cycles, gaps }) => [
    { lines: cycles.length === 0 ? ['No import cycles.'] : [] },
    ...cycles.map(({ files, shortestCycle }) => ({
      title: `Import cycle (${formatCount(files.length, 'file')})`,
      lines: [
        [...shortestCycle.map(({ file, line }) => `${file}:${line}`), shortestCycle[0]!.file].join(' → '),
        ...files
          .filter((path) => !shortestCycle.some(({ file }) => file === path))
          .map((path) => `also includes ${path}`),
      ],
    })),
    formatIncompleteAnalysisSection(gaps),
  ],
});
