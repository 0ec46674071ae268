/** Determines which files' outlines or links may differ between two graphs of the same file set. */
import { deduplicateItems } from '../../util/collections.js';

/**
 * A revision is a digest of all the graph's inputs. If two graphs assign a file the same revision, its outline and
 * links are equal in both.
 */
export interface FileRevisions {
  /** The content digest at the last full relink. */
  base: string;
  /** For each path revised since then, the content digest at its latest revision. */
  files: Record<string, string>;
}

export function updateRevisions(
  { base, files }: FileRevisions,
  revised: { path: string }[],
  revision: string,
): FileRevisions {
  return { base, files: { ...files, ...Object.fromEntries(revised.map(({ path }) => [path, revision])) } };
}

/**
 * Returns the paths whose revision differs between `before` and `after`, or undefined if the base revisions differ, in
 * which case any file may differ.
 */
export function listRevisedPaths(before: FileRevisions, after: FileRevisions): string[] | undefined {
  if (before.base !== after.base) return undefined;
  const paths = deduplicateItems([...Object.keys(before.files), ...Object.keys(after.files)]);
  return paths.filter((path) => before.files[path] !== after.files[path]);
}
