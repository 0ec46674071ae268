/** Defines the `ctx map` command. */
import { buildRepoMap, type MappedFile } from '../code/queries/repo-map.js';
import { deduplicateItems } from '../util/collections.js';
import { defineCommand } from './command.js';
import { openGraph, resolvePathOrCodeTarget } from './shared/graph-options.js';
import { CHARACTERS_PER_TOKEN, DEFAULT_BUDGET } from './shared/text-view.js';

export interface MapResult {
  /** The mapped files, sorted by the rank of each file's highest-ranked definition. */
  files: MappedFile[];
  /** Whether definitions were omitted to fit the budget. */
  truncated: boolean;
  /** The number of source files in the repository. */
  sourceFileCount: number;
}

const FOOTER_LENGTH = 100;

function formatMappedFile({ file, purpose: docSummary, definitions }: MappedFile): string[] {
  return [
    `${file}${docSummary && `: ${docSummary}`}`,
    ...definitions.map(({ line, signature, depth }) => `${'  '.repeat(depth + 1)}${line} ${signature}`),
  ];
}

export default defineCommand({
  summary: 'Show the most depended-on definitions, or those closest to the given targets.',
  effect: 'read',
  parameters: {
    targets: { type: 'list', positional: true, description: 'Paths, symbol ids or names to center the map on.' },
    budget: { type: 'number', default: DEFAULT_BUDGET, description: 'Approximate token limit of the map.' },
  },
  async run({ targets: rawTargets, budget }, session): Promise<MapResult> {
    const { repo, graph } = await openGraph(session);
    const targets = rawTargets.map((text) => resolvePathOrCodeTarget(repo, graph, text, session));
    const seedFiles = deduplicateItems(
      targets.flatMap(({ kind, sources }) => {
        const productionFiles = sources.filter(({ isTestCode }) => !isTestCode);
        return kind === 'directory' && productionFiles.length > 0 ? productionFiles : sources;
      }),
    );
    const seedDefinitions = targets.flatMap((target) => (target.kind === 'symbol' ? target.definitions : []));
    const { files, truncated } = buildRepoMap(
      graph,
      budget * CHARACTERS_PER_TOKEN - FOOTER_LENGTH,
      seedFiles,
      seedDefinitions,
    );
    return { files, truncated, sourceFileCount: graph.files.filter(({ role }) => role === 'source').length };
  },
  text: ({ files, truncated, sourceFileCount }) => [
    { lines: files.flatMap(formatMappedFile) },
    {
      lines: truncated
        ? [
            `Showing the top definitions from ${files.length} of ${sourceFileCount} source files. Increase --budget or specify a target.`,
          ]
        : [],
    },
    { lines: !truncated && files.length === 0 ? ['No definitions found.'] : [] },
  ],
});
