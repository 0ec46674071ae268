/** Defines the `ctx task show` command. */

import { findTask } from '../../knowledge/tasks/load.js';
import { getTaskStatusReport, type TaskStatusReport } from '../../knowledge/tasks/status-report.js';
import type { TaskContext } from '../../workflows/context/task-context.js';
import { defineCommand, type OutputSection } from '../command.js';
import { formatTaskContext } from '../shared/views/task-context.js';
import { formatCriteria, formatTaskRow, formatTaskState } from '../shared/views/tasks.js';

export interface TaskShowResult extends TaskStatusReport {
  /** The task's context. Set only with the `pack` option. */
  pack?: TaskContext;
}

function formatTaskDetails(task: TaskStatusReport): OutputSection[] {
  const { id, title, path, revision, body, scope, unmatchedScope, after, parent, checkpoint, next } = task;
  const fields = [
    `${id}  ${title}`,
    `Status: ${formatTaskState(task)}`,
    `File: ${path} (revision ${revision})`,
    `Scope: ${scope.join(' ') || 'all files'}`,
    unmatchedScope.length > 0 && `No file matches ${unmatchedScope.join(' ')}, so the scope is all files.`,
    parent && `Parent: ${parent}`,
    after.length > 0 && `Depends on: ${after.join(' ')}`,
    checkpoint?.commits && `Commits: ${checkpoint.commits}`,
  ];
  const failedChecks = task.checks.filter(({ state }) => state === 'failed');
  return [
    { lines: fields.filter((field) => typeof field === 'string') },
    { lines: body ? body.split('\n') : [] },
    { title: 'Criteria', lines: formatCriteria(task) },
    ...failedChecks.map(({ command, evidence }) => ({ title: `Output of ${command}`, lines: evidence!.tail })),
    { title: 'Children', lines: task.children.map(formatTaskRow) },
    { title: 'Changes since the checkpoint', lines: checkpoint?.drift ?? [] },
    {
      title: 'Required to complete',
      lines: task.unmetPreconditions.flatMap(({ message, command }) => [message, `  ${command}`]),
    },
    { title: 'History (newest first)', lines: task.history.toReversed() },
    { lines: next ? [`Next: ${next}`] : [] },
  ];
}

export default defineCommand({
  summary: 'Show a task, the state of each check and criterion, and what is required to complete it.',
  effect: 'read',
  parameters: {
    id: {
      type: 'string',
      positional: true,
      required: true,
      description: 'The task id, a unique id prefix or the file name.',
    },
    pack: {
      type: 'boolean',
      description:
        'Print a handoff for another agent, with related canon, memories, files and tests, in about 600 tokens.',
    },
  },
  async run({ id, pack }, { open }): Promise<TaskShowResult> {
    const repo = await open();
    const task = await findTask(repo, id);
    const context = pack
      ? await (await import('../../workflows/context/task-context.js')).buildTaskContext(repo, task)
      : undefined;
    return { ...(await getTaskStatusReport(repo, task)), pack: context };
  },
  text: (task) => (task.pack ? formatTaskContext(task, task.pack) : formatTaskDetails(task)),
});
