/** Validates task files: detects manual edits that bypass the commands, and dangling links. */
import type { RuleDiagnostic } from '../../util/errors.js';
import { checkNoManualEdits, formatTaskCommand, toDiagnostic } from './preconditions.js';
import type { Task } from './task.js';
import type { TaskGraph } from './task-graph.js';

interface TaskDiagnostic
  extends RuleDiagnostic<'task-edited' | 'task-checkpoint' | 'task-link' | 'record-duplicate-id'> {
  task: Task;
  /** The front matter key at which the diagnostic is reported. */
  field: string;
}

/**
 * Lists the differences between a done parent's children and its checkpoint. A deferred debt task may change status or
 * parent, but must still exist.
 */
export function listCheckpointDrift(taskGraph: TaskGraph, task: Task): string[] {
  if (task.status !== 'done') return [];
  const recorded = task.checkpoint?.children ?? [];
  const currentChildren = new Map(taskGraph.getChildren(task).map((child) => [child.id, child]));
  const differences = recorded.flatMap(({ id, status, seal }) => {
    const child = status === 'deferred' ? taskGraph.resolveLink(id) : currentChildren.get(id);
    currentChildren.delete(id);
    if (!child) return `${id} was removed`;
    const isSame = status === 'deferred' ? child.kind === 'debt' : child.status === status && child.seal === seal;
    return isSame ? [] : `${id} was modified`;
  });
  return [...differences, ...[...currentChildren.keys()].map((id) => `${id} was added`)];
}

function validateTaskFile(taskGraph: TaskGraph, task: Task): Omit<TaskDiagnostic, 'task'>[] {
  const links = [
    ...task.after.map((to) => ['after', to] as const),
    ...(task.parent ? [['parent', task.parent] as const] : []),
  ];
  const duplicates = taskGraph
    .findMatches(task.id)
    .filter(({ id, path }) => id.toLowerCase() === task.id.toLowerCase() && path !== task.path);
  return [
    ...checkNoManualEdits(task).map((edit) => ({
      rule: 'task-edited' as const,
      field: task.altered === 'spec' ? 'frozen' : 'status',
      ...toDiagnostic(edit),
    })),
    ...listCheckpointDrift(taskGraph, task).map((difference) => ({
      rule: 'task-checkpoint' as const,
      field: 'checkpoint',
      message: `Child task ${difference} after ${task.id} was completed.`,
      remedy: `Revert the change, or run \`${formatTaskCommand('reopen', task, '--reason TEXT')}\`.`,
    })),
    ...links
      .filter(([, to]) => !taskGraph.resolveLink(to))
      .map(([field, to]) => ({
        rule: 'task-link' as const,
        field,
        message: `"${to}" matches ${taskGraph.findMatches(to).length > 0 ? 'more than one task' : 'no task'}.`,
        remedy: 'Use the full id of a task, or remove the link.',
      })),
    ...duplicates.map(({ path }) => ({
      rule: 'record-duplicate-id' as const,
      field: 'id',
      message: `Duplicate id ${task.id}, also used by ${path}.`,
      remedy: 'Change the id in one of the files.',
    })),
  ];
}

export function validateTasks(taskGraph: TaskGraph): TaskDiagnostic[] {
  const cycles = taskGraph.findCyclicTasks().map((task) => ({
    rule: 'task-link' as const,
    task,
    field: 'after',
    message: `${task.id} is part of a dependency cycle.`,
    remedy: `Remove a link with \`${formatTaskCommand('amend', task, '--drop ID --reason TEXT')}\`.`,
  }));
  return [
    ...taskGraph.tasks.flatMap((task) =>
      validateTaskFile(taskGraph, task).map((diagnostic) => ({ ...diagnostic, task })),
    ),
    ...cycles,
  ];
}
