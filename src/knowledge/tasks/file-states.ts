/** The work tree state of each path in a task's scope: content, executable bit, symlink target or submodule commit. */
import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { tryLstat } from '../../platform/fs/stat-hash.js';
import { readModeSupport } from '../../platform/git/config.js';
import { listIndexEntries } from '../../platform/git/git-index.js';
import { type ObjectEntry, SUBMODULE_MODE, SYMLINK_MODE } from '../../platform/git/objects.js';
import { hashSubmoduleFiles, readSubmoduleStatus } from '../../platform/git/submodule.js';
import { memoizeWeak } from '../../util/collections.js';
import { ignoreIoErrors } from '../../util/errors.js';
import { computeBlobId } from '../../util/text.js';
import { computeCachedValues } from '../../workspace/content-cache.js';
import type { Repo } from '../../workspace/repo.js';
import { hashFileContent } from '../records/content-hash.js';
import { computeIntegrityDigest } from '../records/digests.js';

const UNREADABLE = 'unreadable';
const FILE_MODE = '100644';
const EXECUTABLE_MODE = '100755';

/** Returns the git index entries keyed by path, in index order. */
export const readIndexEntries = memoizeWeak(({ root, snapshot }: Repo): Map<string, ObjectEntry> => {
  const entries = snapshot.inGit ? listIndexEntries(root) : [];
  return new Map(entries.map((entry) => [entry.path.normalize(), entry]));
});

/**
 * Detects whether the file system supports executable bits and symlinks. Without that support, modes are read from the
 * git index.
 */
const loadModeSupport = memoizeWeak(({ root, snapshot }: Repo) =>
  snapshot.inGit ? readModeSupport(root) : { hasExecutableBit: true, hasSymlinks: true },
);

/** Returns the content hash of each regular file in `paths`. */
export async function hashRegularFiles({ snapshot, cache }: Repo, paths: string[], isWholeTree: boolean) {
  const regularPaths = paths.filter((path) => snapshot.has(path));
  // Scopes share 17 cache entries, so that the entry count does not grow with the task count.
  const cacheName = `tasks/keys-${isWholeTree ? 'all' : computeIntegrityDigest(regularPaths[0]).slice(-1)}`;
  const getCacheKey = (path: string) => `${snapshot.getContentKey(path)} ${path}`;
  const hashes = await computeCachedValues(cache, cacheName, regularPaths, getCacheKey, async (missingPaths) => {
    snapshot.preload(missingPaths);
    return missingPaths.map((path) => ignoreIoErrors(() => hashFileContent(snapshot, path)) ?? UNREADABLE);
  });
  // The snapshot substitutes staged content for an unreadable file, which a check could not read.
  return new Map(regularPaths.map((path, index) => [path, snapshot.isUnreadable(path) ? UNREADABLE : hashes[index]!]));
}

/**
 * Returns the state of the submodule in `directory`: its checked-out commit and any uncommitted changes. An
 * uninitialized submodule uses `indexCommit`.
 */
async function readSubmoduleState(directory: string, indexCommit?: string): Promise<string | undefined> {
  if (!existsSync(join(directory, '.git'))) return indexCommit;
  const { commit, dirtyPaths } = await readSubmoduleStatus(directory);
  if (dirtyPaths.length === 0) return commit;
  const stats = dirtyPaths.map((path) => tryLstat(join(directory, path)));
  const regularPaths = dirtyPaths.filter((_, index) => stats[index]?.isFile());
  const blobIds = await hashSubmoduleFiles(directory, regularPaths);
  const details = dirtyPaths.map((path, index) => {
    if (stats[index]?.isSymbolicLink()) return readlinkSync(join(directory, path));
    return stats[index]?.isDirectory()
      ? readSubmoduleState(join(directory, path))
      : stats[index] && stats[index].mode & 0o100;
  });
  return computeIntegrityDigest(commit, dirtyPaths, blobIds, await Promise.all(details));
}

/**
 * Returns `<mode> <hash>` for `path`, or undefined if it does not exist. Staging or committing a path does not change
 * its state.
 */
async function readFileState(repo: Repo, path: string, contentHash: string | undefined): Promise<string | undefined> {
  const indexEntry = readIndexEntries(repo).get(path);
  const { hasExecutableBit, hasSymlinks } = loadModeSupport(repo);
  const absolutePath = join(repo.root, repo.snapshot.listing.files.get(path)?.diskPath ?? path);
  const stats = tryLstat(absolutePath);
  if (contentHash !== undefined) {
    if (!stats || !hasExecutableBit) return `${indexEntry?.mode ?? FILE_MODE} ${contentHash}`;
    return `${stats.mode & 0o100 ? EXECUTABLE_MODE : FILE_MODE} ${contentHash}`;
  }
  if (stats?.isSymbolicLink()) return `${SYMLINK_MODE} ${computeBlobId(readlinkSync(absolutePath, 'buffer'))}`;
  if (stats?.isFile()) return `${hasSymlinks ? FILE_MODE : SYMLINK_MODE} ${computeBlobId(readFileSync(absolutePath))}`;
  if (indexEntry?.mode !== SUBMODULE_MODE || !stats) return undefined;
  return `${SUBMODULE_MODE} ${await readSubmoduleState(absolutePath, indexEntry.objectId)}`;
}

export async function readFileStates(repo: Repo, paths: string[], isWholeTree: boolean): Promise<Map<string, string>> {
  const contentHashes = await hashRegularFiles(repo, paths, isWholeTree);
  const states = new Map<string, string>();
  for (const path of paths) {
    const state = await readFileState(repo, path, contentHashes.get(path));
    if (state) states.set(path, state);
  }
  return states;
}
