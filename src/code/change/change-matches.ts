/**
 * Finds whole-word text matches for a change: remaining occurrences of removed names, and unlinked occurrences of
 * changed names.
 */
import { groupBy } from '../../util/collections.js';
import {
  createDefinitionQueries,
  createPathQueries,
  type FileRedactor,
  findTextMatches,
  type TextQuery,
  type TextSearchResult,
} from '../queries/text-matches.js';
import { findBreakingEffects } from './breaking-changes.js';
import type { CodeChange } from './code-change.js';
import { findMovedFiles } from './moved-files.js';

/** A moved file may keep its basename, so the query is the shortest suffix that no current file has. */
function createRemovedPathQueries(change: CodeChange): TextQuery[] {
  const { head, base, files } = change;
  const moves = findMovedFiles(change);
  const deleted = files.filter((path) => !head.snapshot.has(path) && base?.snapshot.has(path));
  const current = new Set(createPathQueries(head, [...moves.values()]).map(({ name }) => name));
  return createPathQueries(head, deleted).filter(({ name, isSharedSuffix }) => !isSharedSuffix && !current.has(name));
}

export async function findChangeMatches(change: CodeChange, redactFile: FileRedactor): Promise<TextSearchResult> {
  const { head, graph, definitions } = change;
  const existing = definitions.filter(({ before }) => before[0] && !before[0].isTestCode);
  const removed = existing.filter(
    ({ kind, before, movedTo }) => kind === 'removed' && movedTo?.name !== before[0]!.name,
  );
  const removedIds = new Set(removed.map(({ id }) => id));
  const changed = existing.flatMap(({ id, after, movedTo }) => (removedIds.has(id) ? [] : (movedTo ?? after)));
  // The members of a renamed type keep their names, and the members of a removed type are searched as indirect queries.
  const byNesting = groupBy(
    removed.map(({ before }) => before[0]!).filter(({ kind }) => kind !== 'constructor'),
    ({ parent }) => !!parent && removedIds.has(parent.id),
  );
  const removedQueries = [...byNesting].flatMap(([isNested, group]) => createDefinitionQueries(group, isNested));
  const queries = [
    ...[...removedQueries, ...createRemovedPathQueries(change)].map((query) => ({
      ...query,
      definitions: [],
      removed: true,
    })),
    ...createDefinitionQueries(changed),
  ];
  const reportedLines = (await findBreakingEffects(change)).map(
    (effect) => `${effect.file.path}:${effect.describe().line}`,
  );
  return findTextMatches(head, graph, queries, { redactFile, reportedLines });
}
