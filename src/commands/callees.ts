/** Defines the `ctx callees` command. */

import { DefinitionFlag } from '../code/facts/facts.js';
import type { Definition } from '../code/graph/source-file.js';
import { type CalleeSummary, findCallees, listUnlinkedCalls } from '../code/queries/callees.js';
import { isCall } from '../code/queries/callers.js';
import { findIncompleteAnalysis, type IncompleteAnalysis } from '../code/queries/incomplete-analysis.js';
import { includeNestedDefinitions } from '../code/queries/serialize.js';
import { deduplicateItems } from '../util/collections.js';
import { formatCount } from '../util/text.js';
import { formatCandidates, formatLocation, formatTruncatedList } from '../workflows/format.js';
import { defineCommand } from './command.js';
import { formatIncompleteAnalysisSection, openGraph, resolveCodeTarget, TARGET } from './shared/graph-options.js';

export interface CalleesResult {
  /** The resolved symbol id or path. */
  target: string;
  /** The target's callees, in order of first reference. */
  callees: CalleeSummary[];
  /** The names of calls to external functions, local values and unresolved names. */
  unlinkedCalls: string[];
  gaps: IncompleteAnalysis;
}

function formatCallSites({ sites }: CalleeSummary): string {
  const files = deduplicateItems(sites.map(({ file }) => file));
  if (files.length > 1) return `in ${formatCount(files.length, 'file')}`;
  return `at ${formatTruncatedList(deduplicateItems(sites.map(({ line }) => `:${line}`)), 4, ' ')}`;
}

function formatCallee(callee: CalleeSummary): string {
  const { name, candidates, overrides } = callee;
  if (candidates) return `${name} ${formatCallSites(callee)} is ${formatCandidates(callee)}`;
  return `${formatLocation(callee)}, ${formatCallSites(callee)}${overrides ? `, or an override: ${formatTruncatedList(overrides, 2)}` : ''}`;
}

export default defineCommand({
  summary: 'List the definitions that a definition or file calls or references.',
  effect: 'read',
  parameters: { target: TARGET },
  async run(input, session): Promise<CalleesResult> {
    const { repo, graph } = await openGraph(session);
    const target = resolveCodeTarget(repo, graph, input.target, session);
    const files = new Set(target.sources);
    const targetDefinitions = target.kind === 'symbol' ? includeNestedDefinitions(target.definitions) : undefined;
    const isInTarget = (owner: Definition | undefined) => !targetDefinitions || targetDefinitions.has(owner!);
    const isInternal = (definition: Definition) =>
      targetDefinitions
        ? targetDefinitions.has(definition) &&
          (definition.hasFlag(DefinitionFlag.Local) || definition.id !== target.label)
        : files.has(definition.file);
    return {
      target: target.label,
      callees: findCallees(graph, target.sources, isInTarget, isInternal),
      unlinkedCalls: deduplicateItems(target.sources.flatMap((file) => listUnlinkedCalls(graph, file, isInTarget))),
      gaps: findIncompleteAnalysis(graph, target.sources),
    };
  },
  text: ({ target, callees, unlinkedCalls, gaps }) => [
    {
      lines: [
        `${target} references ${callees[0] ? formatCount(callees.length, 'definition') : 'no other definitions'} in this repository.`,
      ],
    },
    { title: 'Calls', lines: callees.filter((callee) => callee.certain && isCall(callee)).map(formatCallee) },
    { title: 'Ambiguous references', lines: callees.filter(({ certain }) => !certain).map(formatCallee) },
    { title: 'References', lines: callees.filter((callee) => callee.certain && !isCall(callee)).map(formatCallee) },
    {
      lines: unlinkedCalls[0]
        ? [`External, local or unresolved calls: ${formatTruncatedList(unlinkedCalls, 30)}.`]
        : [],
    },
    formatIncompleteAnalysisSection(gaps),
  ],
});
