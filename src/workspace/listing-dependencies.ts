/**
 * Records the file system state that a work tree's listing depends on, so that the listing can be validated without
 * running git.
 *
 * Invariant: the listing can change only if a recorded directory gains or loses an entry or read permission, an entry
 * changes type, or one of `configFiles` changes. A new directory is detected as an entry of its parent. A missing config
 * file is recorded too, so its creation is detected. File content is not covered: see `stat-cache.ts`.
 */
import { type Dirent, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import { CACHE_DIRECTORY, findUp, GENERATED_DIRECTORY, INDEX_FILE } from '../platform/fs/layout.js';
import { areUnchanged, type PathStatHash, readStatHash, recordStatHashes } from '../platform/fs/stat-hash.js';
import { listConfigFiles } from '../platform/git/config.js';
import { findIgnoredPaths } from '../platform/git/path-rules.js';
import { resolveGitPaths } from '../platform/git/state.js';
import { getErrorCode, ignoreIoErrors } from '../util/errors.js';
import { getDirectory } from '../util/paths.js';
import { type FileListing, getProbePath } from './listing.js';

export interface ListingDependencies {
  /** Every directory in which a new file would be listed, including empty directories. No path contains a symlink. */
  directories: string[];
  /**
   * The stat hash of each element of `directories`. If a stat hash differs, the checksum of the entry names and types
   * is compared instead: saving a file by atomic rename changes the stat hash but not the checksum.
   */
  statHashes: number[];
  checksums: number[];
  /** The ignore and attributes files, git's index, and git's config files. */
  configFiles: PathStatHash[];
}

interface WorkTree {
  root: string;
  listing: FileListing;
  inGit: boolean;
}

/** Changes to these paths do not invalidate the listing, because every build scans the artifacts itself. */
const OUTPUT_PATHS = [CACHE_DIRECTORY, GENERATED_DIRECTORY, INDEX_FILE];

/** Differs from every CRC, including that of an empty directory. */
const UNREADABLE_CHECKSUM = -1;

const RULE_FILES = ['.gitignore', '.gitattributes'];

export function readDirectoryEntries(directory: string): Dirent[] {
  return ignoreIoErrors(() => readdirSync(directory, { withFileTypes: true })) ?? [];
}

const getEntryPath = (directory: string, { name }: Dirent) => (directory ? `${directory}/${name}` : name);

/** Returns undefined if `directory` exists but cannot be listed. */
function readInputEntries(root: string, directory: string): Dirent[] | undefined {
  try {
    return readdirSync(`${root}/${directory}`, { withFileTypes: true }).filter(
      (entry) => !OUTPUT_PATHS.includes(getEntryPath(directory, entry)),
    );
  } catch (error) {
    const code = getErrorCode(error);
    if (code === undefined) throw error;
    return code === 'ENOENT' || code === 'ENOTDIR' ? [] : undefined;
  }
}

function computeEntriesChecksum(entries: Dirent[] | undefined): number {
  if (!entries) return UNREADABLE_CHECKSUM;
  return crc32(entries.map((entry) => `${entry.name}/${+entry.isDirectory()}${+entry.isFile()}`).join('/'));
}

function collectListedDirectories({ files }: FileListing): Set<string> {
  const directories = new Set(['']);
  for (const { diskPath } of files.values()) {
    for (let directory = getDirectory(diskPath); !directories.has(directory); directory = getDirectory(directory))
      directories.add(directory);
  }
  return directories;
}

/** Returns the direct subdirectories of `directory` that could contain a listed file. */
function listSubdirectories({ listing, inGit }: WorkTree, directory: string, entries: Dirent[]): string[] {
  return entries
    .filter((entry) => entry.isDirectory() && entry.name !== '.git' && (inGit || entry.name !== 'node_modules'))
    .map((entry) => getEntryPath(directory, entry))
    .filter((path) => !listing.submodules.includes(path));
}

interface DirectoryScan {
  checksums: Map<string, number>;
  ruleFiles: string[];
}

export function scanDirectories(tree: WorkTree): DirectoryScan {
  const { root, listing, inGit } = tree;
  const listed = collectListedDirectories(listing);
  const checksums = new Map<string, number>();
  const ruleFiles: string[] = [];
  // Each iteration checks all of its unlisted directories with one `git check-ignore` call.
  for (let pending = ['']; pending.length > 0; ) {
    const unlisted: string[] = [];
    for (const directory of pending) {
      const entries = readInputEntries(root, directory);
      checksums.set(directory, computeEntriesChecksum(entries));
      if (!entries) continue;
      const hasEntry = (name: string) => entries.some((entry) => entry.name === name);
      if (!listed.has(directory) && hasEntry('.git')) continue;
      for (const name of RULE_FILES) if (hasEntry(name)) ruleFiles.push(join(root, directory, name));
      for (const path of listSubdirectories(tree, directory, entries))
        (listed.has(path) ? pending : unlisted).push(path);
    }
    const ignored = new Set(inGit ? findIgnoredPaths(root, unlisted).map(({ path }) => path) : []);
    pending = unlisted.filter((path) => !ignored.has(path));
  }
  return { checksums, ruleFiles };
}

/** Returns the directories that could not be listed, except those whose content git ignores. */
export function findUnreadableDirectories(root: string, { checksums }: DirectoryScan): string[] {
  const unreadable = [...checksums.keys()].filter((directory) => checksums.get(directory) === UNREADABLE_CHECKSUM);
  const ignored = new Set(findIgnoredPaths(root, unreadable.map(getProbePath)).map(({ path }) => path));
  return unreadable.filter((directory) => !ignored.has(getProbePath(directory))).sort();
}

function listGitConfigFiles(root: string): string[] {
  const gitRoot = findUp(root, ['.git'])!;
  const ancestorRuleFiles: string[] = [];
  for (let directory = root; directory !== gitRoot; ) {
    directory = resolve(directory, '..');
    ancestorRuleFiles.push(...RULE_FILES.map((name) => join(directory, name)));
  }
  return [
    // HEAD selects the config files that `includeIf.onbranch` includes.
    ...resolveGitPaths(root, ['index', 'HEAD', 'config', 'config.worktree', 'info/exclude', 'info/attributes']),
    ...ancestorRuleFiles,
    ...listConfigFiles(gitRoot),
  ];
}

/**
 * Returns the listing dependencies of `tree`. `listedAt` must be a time before the listing started. Returns undefined
 * if any timestamp is racy relative to `listedAt`, because the listing may then have missed a change that the recorded
 * stat hashes include.
 */
export function recordListingDependencies(
  tree: WorkTree,
  listedAt: number,
  { checksums, ruleFiles }: DirectoryScan = scanDirectories(tree),
): ListingDependencies | undefined {
  const directories = [...checksums.keys()];
  const hashes = recordStatHashes(
    directories.map((directory) => `${tree.root}/${directory}`),
    listedAt,
  );
  const configFiles =
    hashes && recordStatHashes([...ruleFiles, ...(tree.inGit ? listGitConfigFiles(tree.root) : [])], listedAt);
  return (
    configFiles && {
      directories,
      statHashes: hashes.map(([, statHash]) => statHash),
      checksums: [...checksums.values()],
      configFiles,
    }
  );
}

export function isListingValid(
  root: string,
  { directories, statHashes, checksums, configFiles }: ListingDependencies,
): boolean {
  return (
    areUnchanged(configFiles) &&
    directories.every(
      (directory, index) =>
        // A directory can become readable with the same stat hash, for example to another user.
        (checksums[index] !== UNREADABLE_CHECKSUM && readStatHash(`${root}/${directory}`) === statHashes[index]) ||
        computeEntriesChecksum(readInputEntries(root, directory)) === checksums[index],
    )
  );
}
