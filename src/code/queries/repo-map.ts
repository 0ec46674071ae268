/** Selects the highest-ranked definitions that fit a character budget. */

import { getOrAdd } from '../../util/collections.js';
import { DefinitionFlag } from '../facts/facts.js';
import { getFileSummaryText } from '../graph/file-summary.js';
import type { Graph } from '../graph/graph.js';
import type { Definition, SourceFile } from '../graph/source-file.js';
import { computePageRank, isProductionCode } from './pagerank.js';

const MAX_SIGNATURE_LENGTH = 120;
/**
 * The score multiplier for each additional definition from the same file, so that one large file cannot consume the
 * character budget.
 */
const SAME_FILE_DECAY = 0.8;
/** The number of characters per line used by the indentation, the line number and the newline. */
const LINE_OVERHEAD = 10;

export interface MappedDefinition {
  id: string;
  line: number;
  signature: string;
  /** The nesting depth: 0 at the top level. */
  depth: number;
}

export interface MappedFile {
  file: string;
  /** The summary of the file's doc comment. */
  purpose: string;
  definitions: MappedDefinition[];
}

function truncateSignature({ fact, name }: Definition): string {
  const signature = fact.signature || name;
  return signature.length > MAX_SIGNATURE_LENGTH ? `${signature.slice(0, MAX_SIGNATURE_LENGTH - 1)}…` : signature;
}

/** Returns `definition` and its ancestors that have a signature, outermost first. */
function listEnclosingDefinitions(definition: Definition | undefined): Definition[] {
  return definition
    ? [...listEnclosingDefinitions(definition.parent), ...(definition.fact.signature ? [definition] : [])]
    : [];
}

function* iterateDefinitionsByRank(
  graph: Graph,
  focusFiles: SourceFile[],
  requested: Definition[],
): Generator<Definition> {
  yield* requested;
  const { files: ranks, definitions: scores } = computePageRank(graph, focusFiles);
  const isShown = graph.files.some(isProductionCode) ? isProductionCode : ({ role }: SourceFile) => role === 'source';
  const focusSet = new Set(focusFiles);
  const files = graph.files.filter((file) => focusSet.has(file) || (isShown(file) && ranks[file.index]! > 0));
  for (const { index, definitions } of focusFiles) {
    const exported = definitions.filter(({ isPublic, isValue, parent }) => isPublic && !(isValue && parent));
    for (const { index: definitionIndex } of exported)
      scores[index]!.set(definitionIndex, (scores[index]!.get(definitionIndex) ?? 0) + ranks[index]!);
  }
  const scored = files.flatMap((file) =>
    [...scores[file.index]!]
      .sort((a, b) => b[1] - a[1])
      .map(([index, score], position) => ({ file, index, score: score * SAME_FILE_DECAY ** position })),
  );
  for (const { file, index } of scored.sort((a, b) => b.score - a.score)) yield file.allDefinitions[index]!;
  // Public definitions without references may be the external API of the repository.
  for (const file of files.sort((a, b) => ranks[b.index]! - ranks[a.index]!))
    yield* file.definitions.filter(({ isPublic, parent }) => isPublic && !parent);
}

/**
 * Builds the repository map, with files ordered by their highest-ranked definition. `truncated` is true if
 * `maxCharacters` was exceeded.
 */
export function buildRepoMap(
  graph: Graph,
  maxCharacters: number,
  focusFiles: SourceFile[],
  requested: Definition[],
): { files: MappedFile[]; truncated: boolean } {
  const selected = new Map<SourceFile, Set<Definition>>();
  let remainingCharacters = maxCharacters;
  for (const definition of iterateDefinitionsByRank(graph, focusFiles, requested)) {
    const { file, kind } = definition;
    if (
      !requested.includes(definition) &&
      (kind === 'field' || definition.hasFlag(DefinitionFlag.Test | DefinitionFlag.Local))
    )
      continue;
    const added = listEnclosingDefinitions(definition).filter((member) => !selected.get(file)?.has(member));
    remainingCharacters -= selected.has(file) ? 0 : file.path.length + getFileSummaryText(file).length + 3;
    remainingCharacters -= added.reduce((sum, member) => sum + truncateSignature(member).length + LINE_OVERHEAD, 0);
    if (remainingCharacters < 0) break;
    for (const member of added) getOrAdd(selected, file, () => new Set()).add(member);
  }
  const files = [...selected].map(
    ([file, definitions]): MappedFile => ({
      file: file.path,
      purpose: getFileSummaryText(file),
      definitions: [...definitions]
        .sort((a, b) => a.fact.start - b.fact.start || a.index - b.index)
        .map((member) => ({
          id: member.id,
          line: member.line,
          signature: truncateSignature(member),
          depth: listEnclosingDefinitions(member.parent).length,
        })),
    }),
  );
  return { files, truncated: remainingCharacters < 0 };
}
