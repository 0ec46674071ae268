/** Resolves revisions to object ids. */
import { Failure } from '../../util/errors.js';
import { joinLines, runGit, runGitSync, splitLines } from './command.js';
import { findGitRoot } from './root.js';

const VERIFY_REVISION = ['rev-parse', '--verify', '--quiet', '--end-of-options'];

/** Returns HEAD's commit id and its commit time in Unix seconds, or undefined before the first commit. */
export function readHead(root: string): { id: string; time: number } | undefined {
  const [line] = splitLines(runGitSync(root, ['rev-list', '-1', '--timestamp', '--ignore-missing', 'HEAD', '--']));
  const [time, id] = line?.split(' ') ?? [];
  return id ? { id, time: Number(time) } : undefined;
}

export function findObjectId(root: string, revision: string): string | undefined {
  return splitLines(runGitSync(root, [...VERIFY_REVISION, revision], { maxExitCode: 1 }))[0];
}

/** Resolves `revision` to a commit id, or to undefined if there is no such commit. Throws outside git. */
export async function findCommit(root: string, revision: string): Promise<string | undefined> {
  findGitRoot({ root });
  return splitLines(await runGit(root, [...VERIFY_REVISION, `${revision}^{commit}`], { maxExitCode: 1 }))[0];
}

export async function requireCommit(root: string, revision: string): Promise<string> {
  const id = await findCommit(root, revision);
  if (id) return id;
  throw new Failure({
    message: `Cannot resolve revision "${revision}": no such commit.`,
    remedy: 'Check the spelling. In a shallow clone, fetch that commit first.',
  });
}

/** Returns the best common ancestor of all `commits`. */
export async function findCommonAncestor(root: string, commits: string[]): Promise<string | undefined> {
  const options = commits.length > 2 ? ['--octopus'] : [];
  return splitLines(await runGit(root, ['merge-base', ...options, ...commits], { maxExitCode: 1 }))[0];
}

/** Returns the merge base of `revision` and `head`, so that a diff excludes later commits on `revision`. */
export async function requireMergeBase(root: string, revision: string, head = 'HEAD'): Promise<string> {
  const commit = await findCommonAncestor(root, [await requireCommit(root, revision), head]);
  if (commit) return commit;
  throw new Failure({
    message: `Cannot find a merge base of ${head} and "${revision}".`,
    remedy: 'In a shallow clone, run `git fetch --unshallow` first.',
  });
}

/**
 * Whether `commit` has a parent. Reads the commit object, which records the parent even at the boundary of a shallow
 * clone.
 */
export async function hasParent(root: string, commit: string): Promise<boolean> {
  const [header] = (await runGit(root, ['cat-file', 'commit', commit])).split('\n\n');
  return /^parent /m.test(header!);
}

/** Returns the commit `ids` that exist in this clone, newest first. */
export async function filterExistingCommits(root: string, ids: string[]): Promise<string[]> {
  const args = ['rev-list', '--no-walk', '--ignore-missing', '--stdin'];
  return splitLines(await runGit(root, args, { input: joinLines(ids) }));
}
