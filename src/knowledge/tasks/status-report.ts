/** Task data for command results: list rows and the full status report of a task. */
import type { Repo } from '../../workspace/repo.js';
import { listCheckpointDrift } from './integrity.js';
import { loadTasks } from './load.js';
import {
  checkCompletionPreconditions,
  checkParentOpen,
  formatTaskCommand,
  type UnmetPrecondition,
} from './preconditions.js';
import { resolveTaskScope } from './scope.js';
import {
  hasCriteria,
  isClosed,
  type Task,
  type TaskCheckpoint,
  type TaskDetail,
  type TaskKind,
  type TaskStatus,
} from './task.js';
import type { TaskGraph } from './task-graph.js';
import { getVerification, type TaskVerification } from './verification-state.js';

export interface TaskProgress {
  /** The number of children that are done, cancelled or deferred. */
  closedCount: number;
  childCount: number;
}

export interface TaskRow {
  id: string;
  path: string;
  title: string;
  kind: TaskKind;
  /** The task's status. A parent's status is derived from its children. */
  status: TaskStatus;
  /** The reason for the status `blocked`, `deferred` or `cancelled`. */
  reason?: string;
  parent?: string;
  /** The names of the assignees, stored in the `makers` field. */
  assignees: string[];
  /** A digest of the file, for `expectRevision`. */
  revision: string;
  /** The dependencies that are not done, including those of ancestors. */
  pendingDependencies: string[];
  /** The progress of the task's children. Set only for a parent task. */
  progress?: TaskProgress;
}

export interface CheckpointReport extends TaskCheckpoint {
  /** Descriptions of the differences between the current children and the checkpoint. */
  drift: string[];
}

export interface TaskStatusReport extends TaskRow, TaskVerification {
  /** The Markdown body, without the title. */
  body: string;
  scope: string[];
  /** The dependencies that the task declares, excluding those of its ancestors. */
  after: string[];
  /** The task's history entries, oldest first. */
  history: string[];
  /** Patterns that match no file, which widen the scope to the entire tree. */
  unmatchedScope: string[];
  children: TaskRow[];
  checkpoint?: CheckpointReport;
  /** The unmet preconditions of `ctx task done`. */
  unmetPreconditions: UnmetPrecondition[];
  /** The suggested next command. Undefined for a closed task. */
  next?: string;
}

export function toTaskRow(taskGraph: TaskGraph, task: Task): TaskRow {
  const { id, path, title, kind, reason, parent, makers: assignees, revision } = task;
  const childCount = taskGraph.getChildren(task).length;
  return {
    ...{ id, path, title, kind, status: taskGraph.getStatus(task), reason, parent, assignees, revision },
    pendingDependencies: isClosed(task.status) ? [] : taskGraph.listPendingDependencies(task),
    progress: taskGraph.isParent(task)
      ? { closedCount: childCount - taskGraph.listOpenChildren(task).length, childCount }
      : undefined,
  };
}

export async function getTaskStatusReport(repo: Repo, task: TaskDetail): Promise<TaskStatusReport> {
  const taskGraph = await loadTasks(repo);
  const verification = await getVerification(repo, task);
  const isOpen = !isClosed(task.status);
  const unmetPreconditions = isOpen ? checkCompletionPreconditions(taskGraph, task, verification) : [];
  const { brief: body, scope, after, history, checkpoint } = task;
  return {
    ...toTaskRow(taskGraph, task),
    ...{ body, scope, after, ...verification, history, unmetPreconditions },
    unmatchedScope: isOpen ? resolveTaskScope(repo, taskGraph, task).unmatched : [],
    children: taskGraph.getChildren(task).map((child) => toTaskRow(taskGraph, child)),
    checkpoint: checkpoint && { ...checkpoint, drift: listCheckpointDrift(taskGraph, task) },
    next: isOpen ? (unmetPreconditions[0]?.command ?? formatTaskCommand('done', task)) : undefined,
  };
}

export interface TaskQueue {
  /** Tasks that can start now, oldest first, with debt tasks last. */
  ready: TaskRow[];
  active: TaskRow[];
  /** Parent tasks without open children. */
  closable: TaskRow[];
  /** Tasks that lack criteria but are otherwise ready. */
  withoutCriteria: TaskRow[];
  /** The number of tasks that are waiting for a dependency, blocked or deferred. */
  waitingCount: number;
}

export function buildTaskQueue(taskGraph: TaskGraph, tasks: Task[]): TaskQueue {
  const queue: TaskQueue = { ready: [], active: [], closable: [], withoutCriteria: [], waitingCount: 0 };
  const debtLast = tasks.toSorted((a, b) => Number(a.kind === 'debt') - Number(b.kind === 'debt'));
  for (const task of debtLast) {
    if (isClosed(task.status) || taskGraph.listOpenChildren(task).length > 0) continue;
    const isWaiting = taskGraph.listPendingDependencies(task).length + checkParentOpen(taskGraph, task).length > 0;
    if (isWaiting || task.status === 'deferred' || taskGraph.findBlockedTask(task)) queue.waitingCount++;
    else if (taskGraph.getChildren(task).length > 0) queue.closable.push(toTaskRow(taskGraph, task));
    else if (task.status === 'active') queue.active.push(toTaskRow(taskGraph, task));
    else (hasCriteria(task) ? queue.ready : queue.withoutCriteria).push(toTaskRow(taskGraph, task));
  }
  return queue;
}
