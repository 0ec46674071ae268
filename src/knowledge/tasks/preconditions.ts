/**
 * Preconditions for starting and finishing a task. Each check returns the unmet preconditions, with a command that
 * resolves each.
 */
import { type Diagnostic, Refusal } from '../../util/errors.js';
import { quoteShellArgument } from '../../util/text.js';
import { hasCriteria, isClosed, isDetachedDebt, type Task } from './task.js';
import type { TaskGraph } from './task-graph.js';
import type { TaskVerification, VerificationState } from './verification-state.js';

export interface UnmetPrecondition extends Diagnostic {
  /** The command that satisfies the precondition. */
  command: string;
}

export function formatTaskCommand(action: string, { id }: Pick<Task, 'id'>, options = ''): string {
  return `ctx task ${action} ${quoteShellArgument(id)} ${options}`.trimEnd();
}

export function toDiagnostic({ message, command }: UnmetPrecondition): Diagnostic {
  return { message, remedy: `Run \`${command}\`.` };
}

export function requirePreconditions(unmetPreconditions: UnmetPrecondition[]): void {
  if (unmetPreconditions.length > 0) throw new Refusal(unmetPreconditions.map(toDiagnostic), { unmetPreconditions });
}

const formatTaskLabel = ({ id, title }: Task) => `${id} (${title})`;

export function checkNoManualEdits(task: Task): UnmetPrecondition[] {
  if (!task.altered) return [];
  const message = {
    spec: `The criteria, scope, dependencies or assignees of ${task.id} were edited manually after it started. Revert or record the edit.`,
    completion: `The status or verification results of ${task.id} were edited manually and are ignored. Revert or record the edit.`,
    debt: `${task.id} is a debt task and cannot be cancelled.`,
  }[task.altered];
  return [{ message, command: formatTaskCommand(task.altered === 'debt' ? 'defer' : 'amend', task, '--reason TEXT') }];
}

export function checkTaskOpen(task: Task): UnmetPrecondition[] {
  if (!isClosed(task.status)) return [];
  return [
    {
      message: `${formatTaskLabel(task)} is ${task.status}.`,
      command: formatTaskCommand('reopen', task, '--reason TEXT'),
    },
  ];
}

/**
 * Checks that the parent of `task` is open. The children of a closed parent are immutable, because its checkpoint
 * records their state.
 */
export function checkParentOpen(taskGraph: TaskGraph, task: Task): UnmetPrecondition[] {
  const parent = taskGraph.getParent(task);
  return parent && !isDetachedDebt(task, parent) ? checkTaskOpen(parent) : [];
}

export function checkTaskNotBlocked(taskGraph: TaskGraph, task: Task): UnmetPrecondition[] {
  const blocked = taskGraph.findBlockedTask(task);
  if (!blocked) return [];
  const message = `${blocked.id} is blocked${blocked.reason ? `: ${blocked.reason}` : '.'}`;
  return [{ message, command: formatTaskCommand('unblock', blocked) }];
}

export function checkDependenciesDone(taskGraph: TaskGraph, task: Task): UnmetPrecondition[] {
  return taskGraph.listPendingDependencies(task).map((reference) => {
    const other = taskGraph.resolveLink(reference);
    if (other && other.status !== 'cancelled') {
      return {
        message: `Dependency ${formatTaskLabel(other)} is not done.`,
        command: formatTaskCommand('show', other),
      };
    }
    const declaringTask = [task, ...taskGraph.listAncestors(task)].find(({ after }) => after.includes(reference))!;
    return {
      message: `Dependency ${reference} ${other ? 'was cancelled' : 'does not match exactly one task'}.`,
      command: formatTaskCommand('amend', declaringTask, `--drop ${quoteShellArgument(reference)} --reason TEXT`),
    };
  });
}

export function checkHasCriteria(task: Task): UnmetPrecondition[] {
  if (hasCriteria(task)) return [];
  const command = formatTaskCommand('amend', task, '--check COMMAND --reason TEXT');
  return [{ message: `${task.id} has no criteria: add a --check or --criterion.`, command }];
}

/**
 * Checks that `task` has been started. A parent without its own criteria is exempt, because it has no specification to
 * freeze.
 */
function checkTaskStarted(taskGraph: TaskGraph, task: Task): UnmetPrecondition[] {
  if (task.status === 'active' || (task.status === 'blocked' && task.frozen)) return [];
  if (taskGraph.isParent(task) && !hasCriteria(task)) return [];
  const message = `${task.id} ${task.status === 'deferred' ? 'is deferred' : 'has not started'}.`;
  return [...checkHasCriteria(task), { message, command: formatTaskCommand('start', task, '--by NAME') }];
}

export function checkChildrenClosed(taskGraph: TaskGraph, task: Task): UnmetPrecondition[] {
  const [first, ...others] = taskGraph.listOpenChildren(task);
  if (!first) return [];
  const suffix = others.length > 0 ? ` (and ${others.length} more)` : '';
  return [
    { message: `Child task ${formatTaskLabel(first)} is open${suffix}.`, command: formatTaskCommand('next', task) },
  ];
}

/** Returns the unmet preconditions for running checks or recording a review. */
export function checkVerificationPreconditions(taskGraph: TaskGraph, task: Task): UnmetPrecondition[] {
  const first = [checkTaskOpen(task), checkNoManualEdits(task)].find((unmet) => unmet.length > 0);
  return first ?? checkTaskStarted(taskGraph, task);
}

const STATE_DESCRIPTIONS: Record<Exclude<VerificationState, 'passed'>, string> = {
  pending: 'is pending',
  failed: 'failed',
  stale: 'is stale: files in scope have changed',
  invalidated: 'is invalidated: the task or a dependency was amended or reopened, or the stored result was edited',
};

function checkVerificationPassed(task: Task, { checks, criteria, blockers }: TaskVerification): UnmetPrecondition[] {
  return [
    ...blockers.map(({ review, number, at, text }) => ({
      message: `Open review blocker${at ? ` at ${at}` : ''}: ${text}`,
      command: `ctx review resolve ${quoteShellArgument(review)} ${number} --as fixed`,
    })),
    ...checks.flatMap(({ command, state }) =>
      state === 'passed'
        ? []
        : {
            message: `Check \`${command}\` ${STATE_DESCRIPTIONS[state]}.`,
            command: formatTaskCommand('verify', task),
          },
    ),
    ...criteria.flatMap(({ text, state }) => {
      if (state === 'passed') return [];
      return {
        message: `Review of "${text}" ${STATE_DESCRIPTIONS[state]}.`,
        command: formatTaskCommand('review', task, '--pass --by REVIEWER'),
      };
    }),
  ];
}

/** Returns the unmet preconditions in resolution order. An empty list means that the task can be finished. */
export function checkCompletionPreconditions(
  taskGraph: TaskGraph,
  task: Task,
  verification: TaskVerification,
): UnmetPrecondition[] {
  if (isClosed(task.status) || task.altered) return checkVerificationPreconditions(taskGraph, task);
  const hasDoneChild = taskGraph.getChildren(task).some(({ status }) => status === 'done');
  const isEmpty = !hasDoneChild && taskGraph.listOpenChildren(task).length === 0;
  const unstarted = checkTaskStarted(taskGraph, task);
  return [
    ...checkTaskNotBlocked(taskGraph, task),
    ...checkDependenciesDone(taskGraph, task),
    ...checkChildrenClosed(taskGraph, task),
    ...(unstarted.length > 0
      ? unstarted
      : [...(isEmpty ? checkHasCriteria(task) : []), ...checkVerificationPassed(task, verification)]),
  ];
}
