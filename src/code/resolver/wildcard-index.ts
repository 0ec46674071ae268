/** Indexes the wildcards of a large barrel module by exported name, so that a lookup need not search them all. */

import { appendValueToGroup, getOrAdd, memoizeWeak } from '../../util/collections.js';
import type { NameTable } from '../facts/facts.js';
import { TERM_WIDTH, type Term, TermOp } from '../facts/terms.js';
import type { SourceFile } from '../graph/source-file.js';
import type { ResolverContext } from './context.js';

const MAX_UNINDEXED_WILDCARDS = 24;

/** `byName` and `unindexed` contain indexes into the barrel module's wildcard list. */
interface WildcardIndex {
  byName: Map<string, number[]>;
  /** The wildcards whose exported names cannot be enumerated. */
  unindexed: number[];
}

const getIndexCache = memoizeWeak((_: ResolverContext) => new Map<NameTable, WildcardIndex>());

/**
 * Returns the tables that `wildcard` re-exports transitively, or undefined unless each step is a plain module import.
 * Only plain module imports are always independent of the search in progress.
 */
function listReexportedTables(
  context: ResolverContext,
  file: SourceFile,
  barrel: NameTable,
  wildcard: Term,
): NameTable[] | undefined {
  const seen = new Set([barrel]);
  const pending: [SourceFile, Term][] = [[file, wildcard]];
  for (const [from, term] of pending) {
    const source = from.facts.terms[term * TERM_WIDTH] === TermOp.Import ? context.evaluate(from, term) : undefined;
    if (source?.kind !== 'module') return undefined;
    if (seen.has(source.table)) continue;
    seen.add(source.table);
    for (const next of source.table.wildcards) pending.push([source.file, next]);
  }
  return [...seen].slice(1);
}

function buildWildcardIndex(context: ResolverContext, file: SourceFile, barrel: NameTable): WildcardIndex {
  const index: WildcardIndex = { byName: new Map(), unindexed: [] };
  for (const [position, wildcard] of barrel.wildcards.entries()) {
    const tables = listReexportedTables(context, file, barrel, wildcard);
    if (!tables) index.unindexed.push(position);
    for (const name of new Set(tables?.flatMap(({ names }) => [...names.keys()])))
      appendValueToGroup(index.byName, name, position);
  }
  return index;
}

/** Returns the wildcards of `table` that may export `name`, in source order. */
export function selectWildcards(context: ResolverContext, file: SourceFile, table: NameTable, name: string): Term[] {
  if (table.wildcards.length <= MAX_UNINDEXED_WILDCARDS) return table.wildcards;
  const { byName, unindexed } = getOrAdd(getIndexCache(context), table, () => buildWildcardIndex(context, file, table));
  return [...(byName.get(name) ?? []), ...unindexed]
    .sort((a, b) => a - b)
    .map((position) => table.wildcards[position]!);
}
