/** Task state transitions: start, block, unblock, defer, cancel, reopen and promote. */
import { Refusal } from '../../util/errors.js';
import { requireText } from './create.js';
import { computeFrozenDigest } from './digests.js';
import {
  checkChildrenClosed,
  checkDependenciesDone,
  checkHasCriteria,
  checkNoManualEdits,
  checkParentOpen,
  checkTaskNotBlocked,
  checkTaskOpen,
  formatTaskCommand,
  requirePreconditions,
} from './preconditions.js';
import { includesName, isClosed, type TaskDetail, type TaskKind } from './task.js';
import type { TaskGraph } from './task-graph.js';
import { createTaskEdit, type RecordEdit } from './transaction.js';

function throwRefusal(message: string, remedy: string): never {
  throw new Refusal({ message, remedy });
}

export function startTask(
  taskGraph: TaskGraph,
  task: TaskDetail,
  options: { by: string; takeOver: boolean; head?: string },
): RecordEdit {
  const by = requireText(options.by, '--by');
  requirePreconditions([...checkTaskOpen(task), ...checkNoManualEdits(task), ...checkParentOpen(taskGraph, task)]);
  requirePreconditions([
    ...checkTaskNotBlocked(taskGraph, task),
    ...checkDependenciesDone(taskGraph, task),
    ...checkHasCriteria(task),
  ]);
  if (task.status === 'active' && !options.takeOver) {
    const message = `${task.id} is already in progress${task.makers.length > 0 ? `, assigned to ${task.makers.join(' and ')}` : ''}.`;
    requirePreconditions([{ message, command: formatTaskCommand('start', task, '--take-over --by NAME') }]);
  }
  const makers = includesName(by, task.makers) ? task.makers : [...task.makers, by];
  return createTaskEdit(task, `${task.status === 'active' ? 'taken over' : 'started'} by ${by}`, {
    status: 'active',
    reason: undefined,
    makers,
    startCommit: task.startCommit ?? options.head,
    frozen: computeFrozenDigest({ ...task, makers }),
  });
}

function setInactiveStatus(
  task: TaskDetail,
  status: 'blocked' | 'deferred' | 'cancelled',
  rawReason: string,
): RecordEdit {
  const reason = requireText(rawReason, '--reason');
  requirePreconditions([...checkTaskOpen(task), ...(task.altered === 'completion' ? checkNoManualEdits(task) : [])]);
  return createTaskEdit(task, `${status}: ${reason}`, { status, reason });
}

export function blockTask(task: TaskDetail, reason: string): RecordEdit {
  return setInactiveStatus(task, 'blocked', reason);
}

export function unblockTask(task: TaskDetail): RecordEdit {
  if (task.status !== 'blocked') {
    throwRefusal(
      `Cannot unblock ${task.id}: its own status is ${task.status}.`,
      `Run \`${formatTaskCommand('show', task)}\` to list what it is waiting for.`,
    );
  }
  return createTaskEdit(task, 'unblocked', { status: task.frozen ? 'active' : 'todo', reason: undefined });
}

export function deferTask(task: TaskDetail, reason: string): RecordEdit {
  if (task.kind !== 'debt')
    throwRefusal(
      `Cannot defer ${task.id}: only a debt task can be deferred.`,
      'Block the task, or cancel it and create a task with `--kind debt` for the remaining work.',
    );
  return setInactiveStatus(task, 'deferred', reason);
}

export function cancelTask(taskGraph: TaskGraph, task: TaskDetail, reason: string): RecordEdit {
  if (task.kind === 'debt') {
    const message = `Cannot cancel ${task.id}: a debt task can only be deferred or completed.`;
    requirePreconditions([{ message, command: formatTaskCommand('defer', task, '--reason TEXT') }]);
  }
  requirePreconditions(checkChildrenClosed(taskGraph, task));
  return setInactiveStatus(task, 'cancelled', reason);
}

/** Returns the field changes that clear a task's completion and invalidate its verification results. */
export function getReopenChanges(task: TaskDetail) {
  const reopened = task.reopened + Number(!!task.frozen);
  return {
    status: task.frozen ? 'active' : 'todo',
    reason: undefined,
    reopened: reopened || undefined,
    frozen: task.frozen && computeFrozenDigest({ ...task, reopened }),
    approvals: undefined,
    checkpoint: undefined,
    seal: undefined,
  };
}

/**
 * Formats the history entry for reopening a task. For a parent task, the entry includes its checkpoint digest and
 * commit range.
 */
export function formatReopenEvent({ checkpoint, seal }: TaskDetail, reason: string): string {
  const checkpointSuffix = checkpoint
    ? ` (checkpoint ${seal}${checkpoint.commits ? `, ${checkpoint.commits}` : ''})`
    : '';
  return `reopened${checkpointSuffix}: ${reason}`;
}

export function reopenTask(taskGraph: TaskGraph, task: TaskDetail, reason: string): RecordEdit {
  requirePreconditions(isClosed(task.status) ? [] : checkNoManualEdits(task));
  if (!isClosed(task.status))
    throwRefusal(`Cannot reopen ${task.id}: the task is open.`, 'Only a done or cancelled task can be reopened.');
  requirePreconditions(checkParentOpen(taskGraph, task));
  // Recomputing `frozen` would conceal a manual edit made while the task was cancelled.
  const preservedDigest = task.altered ? { frozen: task.frozen } : {};
  return createTaskEdit(task, formatReopenEvent(task, requireText(reason, '--reason')), {
    ...getReopenChanges(task),
    ...preservedDigest,
  });
}

export function promoteTask(task: TaskDetail, kind: TaskKind): RecordEdit {
  requirePreconditions([...checkTaskOpen(task), ...checkNoManualEdits(task)]);
  if (task.kind === 'debt')
    throwRefusal(
      `Cannot promote ${task.id}: the kind of a debt task cannot change.`,
      'Add child tasks with `ctx task new --parent`.',
    );
  return createTaskEdit(task, `promoted to a ${kind}`, { kind });
}
