/** Resolves the files in a task's scope and computes their digest. */

import { isArtifact, METAPROJECT_DIRECTORY } from '../../platform/fs/layout.js';
import { tryLstat } from '../../platform/fs/stat-hash.js';
import { deduplicateItems, memoizeWeak } from '../../util/collections.js';
import { matchesAnyPattern, normalizePattern } from '../../util/path-patterns.js';
import { isInside } from '../../util/paths.js';
import type { Repo } from '../../workspace/repo.js';
import { computeIntegrityDigest } from '../records/digests.js';
import { REVIEWS_DIRECTORY } from '../reviews/reviews.js';
import { hashRegularFiles, readFileStates, readIndexEntries } from './file-states.js';
import { TASKS_DIRECTORY, type Task } from './task.js';
import type { TaskGraph } from './task-graph.js';

interface TaskScope {
  files: string[];
  /**
   * Patterns that match no file. Any such pattern widens the scope to the entire tree, so that a typo cannot keep
   * verification results current.
   */
  unmatched: string[];
  isWholeTree: boolean;
}

/**
 * Lists the paths that a scope can match: regular files, submodules and symlinks. Unstaged symlinks are taken from
 * `listing.files`.
 */
const listScopeCandidates = memoizeWeak(({ root, snapshot }: Repo): string[] => {
  const { files, submodules, symlinks } = snapshot.listing;
  const unstagedSymlinks = [...files.keys()].filter(
    (path) => !snapshot.has(path) && !isArtifact(path) && tryLstat(`${root}/${path}`)?.isSymbolicLink(),
  );
  return [...snapshot.paths, ...submodules, ...symlinks, ...unstagedSymlinks];
});

export function resolveScope(repo: Repo, rawPatterns: string[]): TaskScope {
  const exclusions = rawPatterns.map(normalizePattern).filter((pattern) => pattern.startsWith('!'));
  const patterns = rawPatterns.map(normalizePattern).filter((pattern) => !pattern.startsWith('!'));
  const candidates = listScopeCandidates(repo);
  const projectPaths = candidates.filter((path) => !isInside(path, METAPROJECT_DIRECTORY));
  const records = candidates.filter(
    (path) =>
      isInside(path, METAPROJECT_DIRECTORY) && !isInside(path, TASKS_DIRECTORY) && !isInside(path, REVIEWS_DIRECTORY),
  );
  const matches = patterns.map((pattern) =>
    (pattern.includes(METAPROJECT_DIRECTORY) ? records : projectPaths).filter((path) =>
      matchesAnyPattern([pattern, ...exclusions], path),
    ),
  );
  const unmatched = patterns.filter((_, index) => matches[index]!.length === 0);
  const isWholeTree = patterns.length === 0 || unmatched.length > 0;
  return {
    files: deduplicateItems([...(isWholeTree ? projectPaths : []), ...matches.flat()]).sort(),
    unmatched,
    isWholeTree,
  };
}

/**
 * Resolves the scope of `task`, including the scopes of its descendants. The scope is the entire tree if the task or a
 * leaf descendant declares none.
 */
export function resolveTaskScope(repo: Repo, taskGraph: TaskGraph, task: Task): TaskScope {
  const subtree = [task, ...taskGraph.listDescendants(task).filter(({ status }) => status !== 'cancelled')];
  const members = subtree.filter((member) => member === task || member.scope.length > 0 || !taskGraph.isParent(member));
  const distinct = new Map(members.map(({ scope }) => [`${scope}`, scope]));
  const scopes = [...distinct.values()].map((patterns) => resolveScope(repo, patterns));
  return {
    files: deduplicateItems(scopes.flatMap(({ files }) => files)).sort(),
    unmatched: scopes[0]!.unmatched,
    isWholeTree: scopes.some(({ isWholeTree }) => isWholeTree),
  };
}

/** The prefix of format 2 scope digests. A stored digest without it is format 1. */
const DIGEST_PREFIX = 'v2-';

export function readScopeStates(repo: Repo, taskGraph: TaskGraph, task: Task): Promise<Map<string, string>> {
  const { files, isWholeTree } = resolveTaskScope(repo, taskGraph, task);
  return readFileStates(repo, files, isWholeTree);
}

export function digestFileStates(states: Map<string, string>): string {
  return DIGEST_PREFIX + computeIntegrityDigest([...states]);
}

export async function computeFilesDigest(repo: Repo, taskGraph: TaskGraph, task: Task): Promise<string> {
  return digestFileStates(await readScopeStates(repo, taskGraph, task));
}

/**
 * Computes the format 1 digest of a scope: the content of regular files, then the index entry of each symlink and
 * submodule.
 */
async function computeFormat1Digest(repo: Repo, { files, isWholeTree }: TaskScope): Promise<string> {
  const hashes = await hashRegularFiles(repo, files, isWholeTree);
  const { symlinks, submodules } = repo.snapshot.listing;
  const linkPaths = new Set([...symlinks, ...submodules].filter((path) => files.includes(path)));
  for (const [path, { objectId }] of readIndexEntries(repo)) if (linkPaths.has(path)) hashes.set(path, objectId);
  return computeIntegrityDigest([...hashes]);
}

/** Returns the `storedDigests` that match the current state of the task's files, each compared in its own format. */
export async function findCurrentDigests(
  repo: Repo,
  taskGraph: TaskGraph,
  task: Task,
  storedDigests: (string | undefined)[],
): Promise<(string | undefined)[]> {
  const hasFormat2 = storedDigests.some((stored) => stored?.startsWith(DIGEST_PREFIX));
  const hasFormat1 = storedDigests.some((stored) => stored?.startsWith(DIGEST_PREFIX) === false);
  const currentDigests = [
    hasFormat2 && (await computeFilesDigest(repo, taskGraph, task)),
    hasFormat1 && (await computeFormat1Digest(repo, resolveTaskScope(repo, taskGraph, task))),
  ];
  return storedDigests.filter((stored) => currentDigests.some((current) => current === stored));
}
