/** Computes a change: a base and a head state of the repository, and the files that differ between them. */
import { lstatSync } from 'node:fs';
import { isArtifact } from '../platform/fs/layout.js';
import { listChangedPaths } from '../platform/git/diff.js';
import { readIndexMtimes } from '../platform/git/git-index.js';
import { findCommit, hasParent, requireCommit, requireMergeBase } from '../platform/git/revisions.js';
import { deduplicateItems } from '../util/collections.js';
import { ignoreIoErrors } from '../util/errors.js';
import { listConvertedFiles } from './git-attributes.js';
import { openRepoAtCommit, type Repo } from './repo.js';

export interface ChangeSet {
  /** The repository before the change. Undefined before the first commit. */
  base: Repo | undefined;
  /** The repository after the change. */
  head: Repo;
  /** Added, edited and deleted files, without ctx's artifacts. A renamed file appears under both names. */
  files: string[];
  /** A short description of the compared states, for output. */
  label: string;
  /** The commit id of each side that is a commit. */
  commits: { base?: string; head?: string };
}

const getBlobId = (repo: Repo | undefined, path: string) => repo?.snapshot.listing.files.get(path)?.blob;

/** Converts `paths` to the form of `ChangeSet.files`. */
export function toChangedFiles(paths: string[]): string[] {
  return deduplicateItems(paths.filter((path) => !isArtifact(path))).sort();
}

/**
 * With filters disabled, git reports a filtered file as modified whenever it compares the content, as it does for a
 * racily clean file. Returns the converted files among `paths` whose staged blob matches `base` and whose mtime matches
 * the index entry.
 */
async function listUnchangedConvertedFiles(repo: Repo, base: Repo, paths: string[]): Promise<string[]> {
  const { root, snapshot, cache } = repo;
  if (!snapshot.isWorkTree || paths.length === 0) return [];
  const converted = new Set(listConvertedFiles(snapshot, cache));
  const candidates = new Set(
    paths.filter((path) => converted.has(path) && getBlobId(repo, path) === getBlobId(base, path)),
  );
  if (candidates.size === 0) return [];
  const readMtime = (path: string) => ignoreIoErrors(() => lstatSync(`${root}/${path}`, { bigint: true }))?.mtimeNs;
  return (await readIndexMtimes(root))
    .filter(([path, mtimeNs]) => candidates.has(path.normalize()) && readMtime(path) === mtimeNs)
    .map(([path]) => path.normalize());
}

/** Compares `repo` with HEAD or, if `since` is set, with the merge base of `since` and HEAD. */
export async function computeChangeSince(repo: Repo, since?: string): Promise<ChangeSet> {
  const { root, snapshot } = repo;
  const commit = await (since === undefined ? findCommit(root, 'HEAD') : requireMergeBase(root, since));
  const target = snapshot.isWorkTree ? 'work tree' : 'index';
  const change = { head: repo, label: `the ${target} since ${since ?? 'HEAD'}`, commits: { base: commit } };
  if (!commit) return { ...change, base: undefined, files: snapshot.paths };
  const base = openRepoAtCommit(repo, commit);
  const diffPaths = (await listChangedPaths(root, commit, target)).map((path) => path.normalize());
  const unchanged = new Set(await listUnchangedConvertedFiles(repo, base, diffPaths));
  const tracked = diffPaths.filter((path) => !unchanged.has(path));
  const untracked = snapshot.paths.filter((path) => snapshot.isUntracked(path));
  return { ...change, base, files: toChangedFiles([...tracked, ...untracked]) };
}

function compareCommits(repo: Repo, label: string, commits: { base?: string; head: string }): ChangeSet {
  const head = openRepoAtCommit(repo, commits.head);
  const base = commits.base === undefined ? undefined : openRepoAtCommit(repo, commits.base);
  const paths = [...head.snapshot.paths, ...(base?.snapshot.paths ?? [])];
  const files = toChangedFiles(paths.filter((path) => getBlobId(head, path) !== getBlobId(base, path)));
  return { head, base, files, label, commits };
}

/** Like `computeChangeSince`, but `revision` may also be `A..B`, `A...B` or `C^!`, with their meaning in `git diff`. */
export async function resolveChange(repo: Repo, revision?: string): Promise<ChangeSet> {
  const { root } = repo;
  if (revision?.endsWith('^!')) {
    const head = await requireCommit(root, revision.slice(0, -2));
    const base = (await hasParent(root, head)) ? await requireCommit(root, `${head}^`) : undefined;
    return compareCommits(repo, revision, { base, head });
  }
  const [, from, dots, to] = /^(.*?)(\.{2,3})(.*)$/.exec(revision ?? '') ?? [];
  if (!dots) return computeChangeSince(repo, revision);
  const head = await requireCommit(root, to || 'HEAD');
  const base = await (dots === '..'
    ? requireCommit(root, from || 'HEAD')
    : requireMergeBase(root, from || 'HEAD', head));
  return compareCommits(repo, revision!, { base, head });
}
