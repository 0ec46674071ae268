/** Checks whether a referenced path exists in the repository, and whether that can be verified from the snapshot. */
import ignore from 'ignore';
import { isArtifact } from '../platform/fs/layout.js';
import { memoize, memoizeWeak } from '../util/collections.js';
import { getDirectory, joinPath, listAncestorDirectories } from '../util/paths.js';
import type { Repo } from './repo.js';

interface PathIndex {
  /** Whether `path` is a file, a directory, a symlink or a submodule. */
  exists(path: string): boolean;
  /**
   * Whether `path` could exist without being in the snapshot: it is an artifact, ignored by git, or under a symlink or
   * submodule.
   */
  isUnverifiable(path: string): boolean;
}

export const getPathIndex = memoizeWeak(({ snapshot }: Repo): PathIndex => {
  const boundaries = new Set([...snapshot.listing.symlinks, ...snapshot.listing.submodules]);
  const directories = new Set(['']);
  for (const path of [...snapshot.paths, ...boundaries]) {
    for (let directory = getDirectory(path); !directories.has(directory); directory = getDirectory(directory))
      directories.add(directory);
  }
  const getIgnoreRules = memoize((directory: string) => {
    const file = joinPath(directory, '.gitignore');
    return snapshot.has(file)
      ? ignore({ ignorecase: false, allowRelativePaths: true }).add(snapshot.readText(file))
      : undefined;
  });
  const isIgnored = (path: string, directory: string) => {
    const relativePath = path.slice(directory ? directory.length + 1 : 0);
    return (
      relativePath !== '' &&
      [relativePath, `${relativePath}/`].some((variant) => getIgnoreRules(directory)?.ignores(variant))
    );
  };
  return {
    exists: (path) => snapshot.has(path) || directories.has(path) || boundaries.has(path),
    isUnverifiable: (path) =>
      isArtifact(path) ||
      isArtifact(`${path}/`) ||
      listAncestorDirectories(path).some((directory) => boundaries.has(directory) || isIgnored(path, directory)),
  };
});
