/**
 * Caches the open `Repo`, and all data memoized on it, in a long-running process. It is reused only while its listing
 * is valid and the stat hashes of the config, every input file, git's refs and the history's inputs are unchanged. It
 * is not cached if any timestamp was racy when it was opened.
 */
import { join } from 'node:path';
import { CONFIG_FILE, isArtifact } from '../platform/fs/layout.js';
import { areUnchanged, type PathStatHash, recordStatHashes } from '../platform/fs/stat-hash.js';
import { readMailmapSettings } from '../platform/git/config.js';
import { findGitRoot } from '../platform/git/root.js';
import { resolveGitPaths } from '../platform/git/state.js';
import {
  isListingValid,
  type ListingDependencies,
  readDirectoryEntries,
  recordListingDependencies,
} from './listing-dependencies.js';
import { openRepo, type Repo, type RepoOptions } from './repo.js';
import { warnAboutUnreadableDirectories } from './unreadable-directories.js';

/** The maximum age of a cached `Repo`, because some query results depend on the current date. */
const MAX_AGE_MS = 600_000;

/**
 * Returns the paths whose stat data changes when a ref changes. Git updates a ref by rename, which changes the mtime of
 * its directory, so loose refs need no separate `stat` call.
 */
function listRefPaths(root: string): string[] {
  const [refs, ...files] = resolveGitPaths(root, ['refs', 'HEAD', 'packed-refs', 'reftable', 'shallow']);
  const directories = [refs!];
  for (const directory of directories) {
    for (const entry of readDirectoryEntries(directory))
      if (entry.isDirectory()) directories.push(join(directory, entry.name));
  }
  return [...files, ...directories];
}

/**
 * Returns the paths of the files that `readHistoryInputs` reads, which may be ignored by git or outside the project.
 */
function listHistoryInputPaths(root: string): string[] {
  const { top: gitRoot } = findGitRoot({ root });
  const { file } = readMailmapSettings(gitRoot);
  return [join(gitRoot, '.mailmap'), join(gitRoot, '.git-blame-ignore-revs'), ...(file ? [file] : [])];
}

function listContentPaths({ root, snapshot }: Repo): string[] {
  const inputs = [...snapshot.listing.files].flatMap(([path, { diskPath }]) => (isArtifact(path) ? [] : diskPath));
  const gitPaths = snapshot.inGit ? [...listRefPaths(root), ...listHistoryInputPaths(root)] : [];
  return [...[CONFIG_FILE, ...inputs].map((path) => `${root}/${path}`), ...gitPaths];
}

export class RepoCache {
  #entry: { repo: Repo; dependencies: ListingDependencies; hashes: PathStatHash[]; openedAt: number } | undefined;

  async open(root: string, options: RepoOptions): Promise<Repo> {
    if (options.staged) return openRepo(root, options);
    const openedAt = Date.now();
    const cached = this.#entry;
    const isRecent = cached?.repo.root === root && openedAt - cached.openedAt < MAX_AGE_MS;
    if (isRecent && isListingValid(root, cached.dependencies) && areUnchanged(cached.hashes)) {
      warnAboutUnreadableDirectories(cached.repo, options.reporter);
      return cached.repo;
    }
    this.clear();
    const repo = await openRepo(root, options);
    const dependencies = repo.snapshot.inGit
      ? repo.snapshot.listingDependencies
      : recordListingDependencies(repo.snapshot, openedAt);
    const hashes = dependencies && recordStatHashes(listContentPaths(repo), openedAt);
    this.#entry = hashes && { repo, dependencies, hashes, openedAt };
    return repo;
  }

  clear(): void {
    this.#entry = undefined;
  }
}
