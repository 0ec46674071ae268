/** Marks a task done, which requires current verification results. A parent task also records a checkpoint. */
import { deduplicateItems } from '../../util/collections.js';
import { Failure } from '../../util/errors.js';
import type { Repo } from '../../workspace/repo.js';
import { loadReviews } from '../reviews/load.js';
import { findBaseCommit, findHeadCommit } from './commits.js';
import { computeCompletionDigest, computeFrozenDigest } from './digests.js';
import { loadTasks } from './load.js';
import { checkCompletionPreconditions, requirePreconditions } from './preconditions.js';
import type { Task, TaskCheckpoint, TaskDetail } from './task.js';
import type { TaskGraph } from './task-graph.js';
import { createTaskEdit, omitEmptyList, type RecordEdit } from './transaction.js';
import { getVerification } from './verification-state.js';

async function createCheckpoint(repo: Repo, taskGraph: TaskGraph, task: Task): Promise<TaskCheckpoint> {
  const [from, to] = [await findBaseCommit(repo, taskGraph, task), await findHeadCommit(repo)];
  return {
    ...(to && { commits: from ? `${from}..${to}` : to }),
    children: taskGraph.getChildren(task).map(({ id, status, seal }) => ({ id, status, ...(seal && { seal }) })),
  };
}

export async function finishTask(repo: Repo, task: TaskDetail): Promise<RecordEdit> {
  const taskGraph = await loadTasks(repo);
  // An unreadable file may contain a blocker or a child task.
  const unreadable = [...taskGraph.unreadable, ...(await loadReviews(repo)).unreadable];
  if (unreadable.length > 0) throw new Failure(unreadable);
  const verification = await getVerification(repo, task);
  requirePreconditions(checkCompletionPreconditions(taskGraph, task, verification));
  const finished: TaskDetail = {
    ...task,
    frozen: task.frozen ?? computeFrozenDigest(task),
    evidence: task.evidence.filter((run) => verification.checks.some(({ evidence }) => evidence === run)),
    approvals: deduplicateItems(verification.criteria.map(({ review }) => review!)),
    checkpoint: taskGraph.isParent(task) ? await createCheckpoint(repo, taskGraph, task) : undefined,
  };
  return createTaskEdit(task, 'done', {
    status: 'done',
    frozen: finished.frozen,
    evidence: omitEmptyList(finished.evidence),
    approvals: omitEmptyList(finished.approvals),
    checkpoint: finished.checkpoint,
    seal: computeCompletionDigest(finished),
  });
}
