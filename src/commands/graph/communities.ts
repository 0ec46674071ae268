/** Defines the `ctx graph communities` command. */

import { type FileCommunity, findCommunities } from '../../code/queries/communities.js';
import { findIncompleteAnalysis, type IncompleteAnalysis } from '../../code/queries/incomplete-analysis.js';
import { formatCount } from '../../util/text.js';
import { formatTruncatedList } from '../../workflows/format.js';
import { defineCommand } from '../command.js';
import { createPathFilter, formatIncompleteAnalysisSection, openGraph, PATHS } from '../shared/graph-options.js';

export interface GraphCommunitiesResult {
  /** The communities, in descending order of size. */
  communities: FileCommunity[];
  /** Source files that have no dependency or dependent. */
  unconnected: string[];
  gaps: IncompleteAnalysis;
}

function formatCommunity({ files, directories, cohesion }: FileCommunity): string {
  const directoryList = formatTruncatedList(
    directories.map(({ path, fileCount }) => `${path} (${fileCount})`),
    4,
  );
  return `${files.length} files, ${Math.round(100 * cohesion)}% cohesion, centered on ${files.slice(0, 2).join(' and ')}\n  in ${directoryList}`;
}

export default defineCommand({
  summary: 'Group source files into densely connected communities.',
  effect: 'read',
  parameters: { paths: PATHS },
  async run({ paths }, session): Promise<GraphCommunitiesResult> {
    const { repo, graph } = await openGraph(session);
    const isInScope = createPathFilter(repo, session, paths);
    return {
      ...findCommunities(
        graph,
        graph.files.filter(({ path }) => isInScope(path)),
      ),
      gaps: findIncompleteAnalysis(graph),
    };
  },
  text: ({ communities, unconnected, gaps }) => [
    { lines: communities.length === 0 ? ['No dependencies between source files.'] : communities.map(formatCommunity) },
    {
      lines: unconnected[0]
        ? [`Unconnected: ${formatCount(unconnected.length, 'file')} (${formatTruncatedList(unconnected, 2)}).`]
        : [],
    },
    formatIncompleteAnalysisSection(gaps),
  ],
});
