/**
 * Resolves the file that an edit modifies, so that symlinks are preserved and no file outside the repository is
 * written.
 */
import { readFileSync, readlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isWithinDirectory, toRelativePath } from '../../../platform/fs/relative-path.js';
import { tryLstat } from '../../../platform/fs/stat-hash.js';
import type { Repo } from '../../../workspace/repo.js';
import { UneditableFileError } from './edit.js';

const MAX_SYMLINKS = 20;

function readLinkTarget({ root, snapshot }: Repo, absolutePath: string): string | undefined {
  const stats = tryLstat(absolutePath);
  if (stats?.isSymbolicLink()) return readlinkSync(absolutePath);
  // Without symlink support, git checks out a symlink as a regular file that contains the target path.
  const isEmulatedSymlink = stats?.isFile() && snapshot.listing.symlinks.includes(toRelativePath(root, absolutePath));
  return isEmulatedSymlink ? readFileSync(absolutePath, 'utf8') : undefined;
}

/** Resolves the symlinks in `path`, which is relative to `base`. The final target need not exist. */
export function resolveSymlinks(repo: Repo, base: string, path: string, remainingLinkCount = MAX_SYMLINKS): string {
  const segments = path.split('/');
  for (let length = 1; length <= segments.length; length++) {
    const target = readLinkTarget(repo, join(base, ...segments.slice(0, length)));
    if (target === undefined) continue;
    const resolvedPath = resolve(base, ...segments.slice(0, length - 1), target, ...segments.slice(length));
    if (!isWithinDirectory(base, resolvedPath))
      throw new UneditableFileError('it resolves through a symlink to a path outside the repository');
    if (remainingLinkCount === 0) throw new UneditableFileError('its path contains a symlink loop');
    return resolveSymlinks(repo, base, toRelativePath(base, resolvedPath), remainingLinkCount - 1);
  }
  return path;
}
