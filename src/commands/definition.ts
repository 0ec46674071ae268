/** Defines the `ctx definition` command. */

import type { Graph } from '../code/graph/graph.js';
import { listBaseTypes, listOverriddenMembers, listOverridingMembers, listSubtypes } from '../code/graph/hierarchy.js';
import type { Definition } from '../code/graph/source-file.js';
import { resolveNameAtPosition } from '../code/queries/definition-at-position.js';
import { type DescribedDefinition, describeDefinition } from '../code/queries/serialize.js';
import { deduplicateItems } from '../util/collections.js';
import { Refusal } from '../util/errors.js';
import { formatTruncatedList } from '../workflows/format.js';
import type { Repo } from '../workspace/repo.js';
import { type CommandSession, defineCommand } from './command.js';
import { openGraph, resolveCodeTarget, TARGET } from './shared/graph-options.js';

export interface DefinitionDetail extends DescribedDefinition {
  /** The ids of the definition's base types, or of the members that it overrides. */
  bases: string[];
  /** The ids of the definition's subtypes, or of the members that override it. */
  implementations: string[];
}

export interface DefinitionResult {
  /** The matching definitions, with one entry per overload. */
  definitions: DefinitionDetail[];
}

async function resolveDefinitions(
  repo: Repo,
  graph: Graph,
  rawTarget: string,
  session: CommandSession,
): Promise<Definition[]> {
  const target = resolveCodeTarget(repo, graph, rawTarget, session);
  const [, line, column] = /:(\d+):(\d+)$/.exec(rawTarget) ?? [];
  if (!column) {
    if (target.kind === 'symbol') return target.definitions;
    const remedy = 'Specify a name or path:line:column, or run `ctx outline`.';
    throw new Refusal(
      { message: `No definition found at "${rawTarget}".`, remedy },
      { status: 'not found', candidates: [] },
    );
  }
  const { name, definitions, certain } = await resolveNameAtPosition(
    repo,
    graph,
    target.sources[0]!,
    Number(line),
    Number(column),
  );
  if (certain && definitions.length > 0) return definitions;
  const candidates = deduplicateItems(definitions.map(({ id }) => id));
  const location = { file: target.path, line: Number(line) };
  if (candidates.length > 0) {
    const diagnostic = {
      ...location,
      message: `Reference "${name}" is ambiguous.`,
      remedy: ['Candidates:', ...candidates].join('\n    '),
    };
    throw new Refusal(diagnostic, { status: 'ambiguous', candidates });
  }
  const message = name
    ? `No definition found for "${name}": it is a local variable, an external symbol, or a member of an unknown type.`
    : `No identifier at column ${column}.`;
  throw new Refusal({ ...location, message }, { status: 'not found', candidates });
}

function describeDefinitionWithHierarchy(graph: Graph, definition: Definition): DefinitionDetail {
  const [listBases, listImplementations] = definition.isType
    ? [listBaseTypes, listSubtypes]
    : [listOverriddenMembers, listOverridingMembers];
  const listIds = (definitions: Definition[]) => deduplicateItems(definitions.map(({ id }) => id));
  return {
    ...describeDefinition(definition),
    bases: listIds(listBases(graph, definition)),
    implementations: listIds(listImplementations(graph, definition)),
  };
}

export default defineCommand({
  summary: 'Show the definition of a name or of path:line:column, with its signature, bases and implementations.',
  effect: 'read',
  parameters: { target: { ...TARGET, description: 'A name, a symbol id, path:line or path:line:column.' } },
  async run({ target }, session): Promise<DefinitionResult> {
    const { repo, graph } = await openGraph(session);
    const definitions = await resolveDefinitions(repo, graph, target, session);
    return { definitions: definitions.map((definition) => describeDefinitionWithHierarchy(graph, definition)) };
  },
  text({ definitions }) {
    const { id, kind, bases, implementations } = definitions.at(-1)!;
    const lines = definitions.map(
      ({ file, line, endLine, signature, name }) =>
        `${file}:${line} ${signature || name}${endLine > line ? ` (lines ${line}-${endLine})` : ''}`,
    );
    const docSummaries = deduplicateItems(definitions.flatMap(({ purpose }) => purpose ?? []));
    return [
      {
        title: `${kind} ${id}`,
        lines: [...lines, ...docSummaries, ...(bases[0] ? [`Inherits from ${formatTruncatedList(bases, 6)}`] : [])],
      },
      { title: 'Extended or overridden by', lines: implementations },
    ];
  },
});
