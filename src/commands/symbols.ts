/** Defines the `ctx symbols` command. */

import { findSymbols } from '../code/queries/find-symbols.js';
import { findIncompleteAnalysis, type IncompleteAnalysis } from '../code/queries/incomplete-analysis.js';
import { type DescribedDefinition, describeDefinition } from '../code/queries/serialize.js';
import { deduplicateItems } from '../util/collections.js';
import { suggestSimilarNames } from '../util/suggestions.js';
import { formatLocation } from '../workflows/format.js';
import { defineCommand } from './command.js';
import { createPathFilter, formatIncompleteAnalysisSection, openGraph } from './shared/graph-options.js';

export interface SymbolsResult {
  symbols: DescribedDefinition[];
  /** The definition names that are similar to the query. Set only if a name query has no match. */
  candidates?: string[];
  gaps: IncompleteAnalysis;
}

const KINDS = [
  'function',
  'method',
  'constructor',
  'property',
  'field',
  'variable',
  'class',
  'interface',
  'trait',
  'struct',
  'enum',
  'variant',
  'type',
  'namespace',
  'macro',
] as const;

export default defineCommand({
  summary: 'Find definitions by name.',
  effect: 'read',
  parameters: {
    query: {
      type: 'string',
      positional: true,
      description: 'A case-insensitive substring of a name, a pattern with *, or a path.',
    },
    in: { type: 'list', description: 'Filter by file or directory.' },
    kind: { type: 'list', choices: KINDS, description: 'Filter by kind.' },
    public: { type: 'boolean', description: 'List only public definitions.' },
  },
  async run({ query = '', in: paths, kind: kinds, public: isPublicOnly }, session): Promise<SymbolsResult> {
    const { repo, graph } = await openGraph(session);
    const isPath = query.includes('/') || query === '.' || graph.findFile(query) !== undefined;
    const isInScope = createPathFilter(repo, session, isPath ? [query, ...paths] : paths);
    const files = graph.files.filter(({ path }) => isInScope(path));
    const matches = findSymbols(files, isPath ? '' : query).filter(
      ({ kind, isPublic }) =>
        (kinds.length === 0 || kinds.some((requestedKind) => requestedKind === kind)) && (isPublic || !isPublicOnly),
    );
    const isMissing = matches.length === 0 && query !== '' && !isPath;
    return {
      symbols: matches.map(describeDefinition),
      candidates: isMissing
        ? suggestSimilarNames(query, graph.listDefinitionNames()).filter((name) => name !== query)
        : undefined,
      gaps: findIncompleteAnalysis(graph, files),
    };
  },
  text: ({ symbols, candidates, gaps }) => [
    {
      lines: deduplicateItems(symbols.map((symbol) => `${formatLocation(symbol)}: ${symbol.signature || symbol.kind}`)),
    },
    {
      lines: symbols[0]
        ? []
        : [`No matching definitions.${candidates?.[0] ? ` Similar names: ${candidates.join(', ')}.` : ''}`],
    },
    formatIncompleteAnalysisSection({ ...gaps, unresolved: [] }),
  ],
  exitCode: ({ candidates }) => Number(candidates !== undefined),
});
