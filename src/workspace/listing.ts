/** Lists a repository's files: the tracked files, and the untracked files that are not ignored. */

import { CACHE_DIRECTORY, isArtifact } from '../platform/fs/layout.js';
import { listIntentToAddPaths, readListingRows } from '../platform/git/git-index.js';
import { listTreeEntries, SUBMODULE_MODE, SYMLINK_MODE } from '../platform/git/objects.js';

interface ListedFile {
  /** The path without Unicode normalization. On macOS it may be in NFD. */
  diskPath: string;
  /** The blob id in git's index or in the commit. Undefined for an untracked file. */
  blob?: string;
  /** Whether a sparse checkout excludes the file from the work tree. */
  sparse?: boolean;
}

export interface FileListing {
  files: Map<string, ListedFile>;
  submodules: string[];
  /**
   * The paths of symlinks. Symlinks are never followed, because a checkout without symlink support must produce the
   * same artifacts.
   */
  symlinks: string[];
  /** Entries marked skip-worktree or assume-unchanged. Git does not commit their work-tree edits. */
  hiddenFromGit: string[];
  /** Directories that are not ignored and could not be listed, so their untracked files are missing from `files`. */
  unreadableDirectories: string[];
  tracksCache: boolean;
}

/** Matches paths in the cache directory. The match ignores case, because some file systems are case-insensitive. */
const CACHE_PATH = new RegExp(`^\\${CACHE_DIRECTORY}(/|$)`, 'i');
/** Matches an index entry with the empty blob's id, in SHA-1 or SHA-256. */
const EMPTY_BLOB = /^.{9}(e69de29b|473a0f4c)/;

export function createEmptyListing(): FileListing {
  return {
    files: new Map(),
    submodules: [],
    symlinks: [],
    hiddenFromGit: [],
    unreadableDirectories: [],
    tracksCache: false,
  };
}

export function addFileToListing(listing: FileListing, file: ListedFile, mode?: string): void {
  const path = file.diskPath.normalize();
  if (CACHE_PATH.test(path)) listing.tracksCache ||= file.blob !== undefined;
  else if (mode === SUBMODULE_MODE) listing.submodules.push(path);
  else if (mode === SYMLINK_MODE) listing.symlinks.push(path);
  // A trailing slash marks a directory, such as a nested repository. A path that is not valid UTF-8 cannot be opened on disk after decoding.
  else if (!path.endsWith('/') && !path.includes('\ufffd')) listing.files.set(path, file);
}

/** Parses the result of `readListingRows`. */
export function parseListing(entries: string[]): FileListing {
  const listing = createEmptyListing();
  for (const entry of entries) {
    if (entry[0] === '?') {
      if (!isArtifact(entry.slice(2))) addFileToListing(listing, { diskPath: entry.slice(2) });
      continue;
    }
    // The entry format is "H 100644 <blob> 0\t<path>".
    const tabIndex = entry.indexOf('\t');
    const tag = entry[0];
    const file = {
      diskPath: entry.slice(tabIndex + 1),
      blob: entry.slice(9, tabIndex - 2),
      sparse: tag === 'S' || tag === 's',
    };
    addFileToListing(listing, file, entry.slice(2, 8));
    if (file.sparse || tag === 'h') listing.hiddenFromGit.push(file.diskPath.normalize());
  }
  return listing;
}

/**
 * Lists the files that a commit would contain. Intent-to-add entries (`git add -N`) are in the index, but are not
 * committed.
 */
export function listStagedFiles(root: string): FileListing {
  const entries = readListingRows(root, { untracked: false });
  const listing = parseListing(entries);
  if (!entries.some((entry) => EMPTY_BLOB.test(entry))) return listing;
  for (const path of listIntentToAddPaths(root)) listing.files.delete(path.normalize());
  return listing;
}

export function listCommit(root: string, commit: string): FileListing {
  const listing = createEmptyListing();
  for (const { path, mode, objectId } of listTreeEntries(root, commit))
    addFileToListing(listing, { diskPath: path, blob: objectId }, mode);
  return listing;
}

/** Returns the path of a hypothetical file in `directory`, which also matches a pattern for the directory's content. */
export const getProbePath = (directory: string): string => `${directory}/file`;
