/** Finds the commit range of a task. */

import { filterExistingCommits, findCommit, findCommonAncestor } from '../../platform/git/revisions.js';
import { deduplicateItems } from '../../util/collections.js';
import type { Repo } from '../../workspace/repo.js';
import type { Task } from './task.js';
import type { TaskGraph } from './task-graph.js';

const MAX_START_COMMITS = 100;

export async function findHeadCommit(repo: Repo): Promise<string | undefined> {
  return repo.snapshot.inGit ? findCommit(repo.root, 'HEAD') : undefined;
}

/**
 * Returns the merge base of HEAD and the start commits of `task` and its descendants. Start commits that no longer
 * exist, as after a rebase, are skipped.
 */
export async function findBaseCommit(repo: Repo, taskGraph: TaskGraph, task: Task): Promise<string | undefined> {
  const startCommits = deduplicateItems(
    [task, ...taskGraph.listDescendants(task)].flatMap(({ startCommit }) => startCommit ?? []),
  );
  if (startCommits.length === 0 || !(await findHeadCommit(repo))) return undefined;
  const existingCommits = (await filterExistingCommits(repo.root, startCommits)).slice(-MAX_START_COMMITS);
  return existingCommits.length > 0 ? findCommonAncestor(repo.root, ['HEAD', ...existingCommits]) : undefined;
}
