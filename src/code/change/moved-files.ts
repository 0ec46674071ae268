/** Pairs the source files that a change deletes with the added files that replace them. */
import { deduplicateItems, groupBy, memoizeWeak } from '../../util/collections.js';
import { getBaseName } from '../../util/paths.js';
import { listDefinedNames } from '../facts/defined-names.js';
import type { SourceFile } from '../graph/source-file.js';
import type { CodeChange } from './code-change.js';

/** The minimum fraction of definition names that a deleted file and an added file must share to count as a move. */
const MIN_SIMILARITY = 0.5;

const listNames = memoizeWeak(({ summary }: SourceFile) => new Set(listDefinedNames(summary.names)));

function countSharedSegments(oldPath: string, newPath: string): number {
  const newSegments = newPath.split('/').reverse();
  const oldSegments = oldPath.split('/').reverse();
  const index = oldSegments.findIndex((segment, position) => segment !== newSegments[position]);
  return index < 0 ? oldSegments.length : index;
}

/**
 * Returns the fraction of definition names that `oldFile` and `newFile` share, from 0 to 1. Files without definitions,
 * such as barrels and scripts, are compared by content and basename.
 */
function computeSimilarity(oldFile: SourceFile, newFile: SourceFile): number {
  const [oldNames, newNames] = [listNames(oldFile), listNames(newFile)];
  const total = Math.max(oldNames.size, newNames.size);
  const hasSameBasename = getBaseName(oldFile.path) === getBaseName(newFile.path);
  if (total === 0) return Number(hasSameBasename || oldFile.entry.key === newFile.entry.key);
  return [...oldNames].filter((name) => newNames.has(name)).length / total;
}

/** Maps the old path of each moved source file to its new path. */
export const findMovedFiles = memoizeWeak(
  ({ graph, baseGraph, files, definitions }: CodeChange): Map<string, string> => {
    const deleted = files.flatMap((path) => (graph.findFile(path) ? [] : (baseGraph?.findFile(path) ?? [])));
    const added = new Set(files.flatMap((path) => (baseGraph?.findFile(path) ? [] : (graph.findFile(path) ?? []))));
    const byBasename = groupBy(added, ({ path }) => getBaseName(path));
    const byContent = groupBy(added, ({ entry }) => entry.key);
    const movedDefinitions = groupBy(definitions, ({ before }) => before[0]?.file);
    const pairs = deleted.flatMap((oldFile) =>
      deduplicateItems([
        ...(byBasename.get(getBaseName(oldFile.path)) ?? []),
        ...(byContent.get(oldFile.entry.key) ?? []),
        ...(movedDefinitions.get(oldFile) ?? []).flatMap(({ movedTo }) => movedTo?.file ?? []),
      ]).flatMap((newFile) => {
        const similarity = computeSimilarity(oldFile, newFile);
        const isSameContent = oldFile.entry.key === newFile.entry.key;
        const score = similarity + Number(isSameContent) + countSharedSegments(oldFile.path, newFile.path);
        return similarity >= MIN_SIMILARITY ? { oldFile, newFile, score } : [];
      }),
    );
    const moves = new Map<string, string>();
    for (const { oldFile, newFile } of pairs.sort((a, b) => b.score - a.score))
      if (!moves.has(oldFile.path) && added.delete(newFile)) moves.set(oldFile.path, newFile.path);
    return moves;
  },
);
