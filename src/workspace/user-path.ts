/** Resolves the paths that users pass as arguments. */
import { relative, resolve, sep } from 'node:path';
import { deduplicateItems } from '../util/collections.js';
import { isInside } from '../util/paths.js';
import type { Repo } from './repo.js';

export interface ResolvedPath {
  kind: 'file' | 'directory';
  path: string;
  /** The file itself, or the files under the directory. Empty if the config excludes all of them. */
  files: string[];
}

/**
 * Returns the root-relative paths that `rawPath` may denote: relative to `cwd`, then relative to `root`. A path outside
 * the repository starts with `..`.
 */
export function listPathCandidates(root: string, cwd: string, rawPath: string): string[] {
  return deduplicateItems(
    [cwd, ''].map((directory) =>
      relative(root, resolve(root, directory, rawPath))
        .replaceAll(sep, '/')
        .normalize(),
    ),
  );
}

/**
 * Resolves `rawPath` to the first candidate path that exists. A backslash is a separator, unless a file name contains
 * it literally.
 */
export function resolveUserPath(repo: Repo, cwd: string, rawPath: string): ResolvedPath | undefined {
  const spellings = deduplicateItems([rawPath, rawPath.replaceAll('\\', '/')]);
  for (const path of spellings.flatMap((spelling) => listPathCandidates(repo.root, cwd, spelling))) {
    if (repo.snapshot.has(path)) return { kind: 'file', path, files: repo.files.includes(path) ? [path] : [] };
    const isDescendant = (file: string) => isInside(file, path);
    if (repo.snapshot.paths.some(isDescendant))
      return { kind: 'directory', path, files: repo.files.filter(isDescendant) };
  }
  return undefined;
}
