/** Defines the `ctx graph orphans` command. */

import { findOrphans, type OrphanedFile } from '../../code/dead-code/dead-code.js';
import { loadGraph } from '../../code/indexer/load-graph.js';
import { findIncompleteAnalysis, type IncompleteAnalysis } from '../../code/queries/incomplete-analysis.js';
import { formatCount } from '../../util/text.js';
import { defineCommand } from '../command.js';
import { createPathFilter, formatIncompleteAnalysisSection, PATHS } from '../shared/graph-options.js';

export interface GraphOrphansResult {
  orphans: OrphanedFile[];
  gaps: IncompleteAnalysis;
}

export default defineCommand({
  summary: 'List source files that are never imported or referenced, excluding entry points.',
  effect: 'read',
  parameters: { paths: PATHS },
  async run({ paths }, session): Promise<GraphOrphansResult> {
    const repo = await session.open();
    const isInScope = createPathFilter(repo, session, paths);
    const { orphans, unsearched } = await findOrphans(repo);
    return {
      orphans: orphans.filter(({ file }) => isInScope(file)),
      gaps: { ...findIncompleteAnalysis(await loadGraph(repo)), unsearched },
    };
  },
  text: ({ orphans, gaps }) => [
    { lines: orphans.length === 0 ? ['No orphaned files found.'] : [] },
    {
      title: 'Unreferenced files',
      lines: orphans.flatMap(({ file, lines, mentionedIn }) =>
        mentionedIn ? [] : `${file} (${formatCount(lines, 'line')})`,
      ),
    },
    {
      title: 'Mentioned only as text',
      lines: orphans.flatMap(({ file, mentionedIn }) => (mentionedIn ? `${file}, in ${mentionedIn}` : [])),
    },
    formatIncompleteAnalysisSection(gaps),
  ],
});
