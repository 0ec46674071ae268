/** Defines the `ctx graph hubs` command. */

import { type DefinitionHub, type FileHub, findDefinitionHubs, findFileHubs } from '../../code/queries/hubs.js';
import { findIncompleteAnalysis, type IncompleteAnalysis } from '../../code/queries/incomplete-analysis.js';
import { formatCount } from '../../util/text.js';
import { formatLocation } from '../../workflows/format.js';
import { defineCommand } from '../command.js';
import { createPathFilter, formatIncompleteAnalysisSection, openGraph, PATHS } from '../shared/graph-options.js';

export interface GraphHubsResult {
  files: FileHub[];
  definitions: DefinitionHub[];
  gaps: IncompleteAnalysis;
}

export default defineCommand({
  summary: 'List the most depended-on files and definitions.',
  effect: 'read',
  parameters: {
    paths: PATHS,
    limit: { type: 'number', default: 15, description: 'Maximum number of files, and of definitions.' },
  },
  async run({ paths, limit }, session): Promise<GraphHubsResult> {
    const { repo, graph } = await openGraph(session);
    const isInScope = createPathFilter(repo, session, paths);
    const files = graph.files.filter(({ path }) => isInScope(path));
    return {
      files: findFileHubs(graph, files, limit),
      definitions: findDefinitionHubs(graph, files, limit),
      gaps: findIncompleteAnalysis(graph),
    };
  },
  text: ({ files, definitions, gaps }) => [
    { lines: files.length === 0 ? ['No dependencies between source files.'] : [] },
    {
      title: 'Most depended-on files',
      lines: files.map(
        ({ file, usedBy, uses }) =>
          `${file}: ${formatCount(usedBy, 'dependent')}, depends on ${formatCount(uses, 'file')}`,
      ),
    },
    {
      title: 'Most referenced definitions',
      lines: definitions.map(
        (hub) =>
          `${formatLocation(hub)}: ${formatCount(hub.links, 'reference')} in ${formatCount(hub.usedBy, 'other file')}`,
      ),
    },
    formatIncompleteAnalysisSection(gaps),
  ],
});
