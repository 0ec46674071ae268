/**
 * Lists a git work tree, and caches the output of `git ls-files`.
 *
 * Invariant: the cached listing is reused only if the stat hash of `.git`, the environment variables that affect git,
 * and its `ListingDependencies` are all unchanged. It is not written if a dependency has a racy timestamp, or if git
 * tracks a file in the cache directory.
 */
import { crc32 } from 'node:zlib';
import type { Cache } from '../platform/cache/cache.js';
import { readStatHash } from '../platform/fs/stat-hash.js';
import { readListingRows } from '../platform/git/git-index.js';
import { type FileListing, parseListing } from './listing.js';
import {
  findUnreadableDirectories,
  isListingValid,
  type ListingDependencies,
  recordListingDependencies,
  scanDirectories,
} from './listing-dependencies.js';

const CACHE_ENTRY = 'listing.json';
const GIT_ENVIRONMENT_VARIABLE = /^(GIT_|HOME$|XDG_CONFIG_HOME$)/;

interface CachedListing {
  dependencies: ListingDependencies;
  entries: string[];
  unreadableDirectories: string[];
}

function computeEnvironmentChecksum(): number {
  const names = Object.keys(process.env).filter((name) => GIT_ENVIRONMENT_VARIABLE.test(name));
  return crc32(JSON.stringify(names.sort().map((name) => [name, process.env[name]])));
}

/**
 * Returns the work tree listing and its dependencies. `gitRoot` is the directory that contains `.git`. `dependencies`
 * is undefined if any dependency has a racy timestamp.
 */
export function listWorkTree(
  root: string,
  gitRoot: string,
  cache: Cache,
): { listing: FileListing; dependencies?: ListingDependencies } {
  const listedAt = Date.now();
  // This entry is read before git has confirmed that the cache is untracked. The key includes the stat hash of the
  // local `.git`, which the author of a committed entry cannot predict.
  const cacheKey = `${readStatHash(`${gitRoot}/.git`)} ${computeEnvironmentChecksum()}`;
  const cachedBytes = cache.read(CACHE_ENTRY, cacheKey);
  const cached: CachedListing | undefined = cachedBytes && JSON.parse(cachedBytes.toString());
  if (cached && isListingValid(root, cached.dependencies)) {
    const { entries, unreadableDirectories, dependencies } = cached;
    return { listing: { ...parseListing(entries), unreadableDirectories }, dependencies };
  }
  const entries = readListingRows(root, { untracked: true });
  const listing = parseListing(entries);
  const tree = { root, listing, inGit: true };
  const scan = scanDirectories(tree);
  // Git skips an unreadable directory with only a localized warning on stderr.
  const unreadableDirectories = findUnreadableDirectories(root, scan);
  const dependencies = recordListingDependencies(tree, listedAt, scan);
  if (dependencies && !listing.tracksCache) {
    cache.write(
      CACHE_ENTRY,
      [Buffer.from(JSON.stringify({ dependencies, entries, unreadableDirectories } satisfies CachedListing))],
      cacheKey,
    );
  }
  return { listing: { ...listing, unreadableDirectories }, dependencies };
}
