/** Defines the `ctx task list` command. */

import { loadTasks } from '../../knowledge/tasks/load.js';
import { type TaskRow, toTaskRow } from '../../knowledge/tasks/status-report.js';
import { isClosed, KINDS, STATUSES } from '../../knowledge/tasks/task.js';
import type { Diagnostic } from '../../util/errors.js';
import { formatCount } from '../../util/text.js';
import { defineCommand } from '../command.js';
import { formatTaskRow } from '../shared/views/tasks.js';

export interface TaskListResult {
  tasks: TaskRow[];
  /** The number of done and cancelled tasks that match the filters but require `all`. */
  hiddenCount: number;
  /** The errors in task files that could not be parsed. */
  unreadable: Diagnostic[];
}

export default defineCommand({
  summary: 'List open tasks, oldest first.',
  effect: 'read',
  parameters: {
    status: { type: 'list', choices: STATUSES, description: 'Filter by status.' },
    kind: { type: 'string', choices: KINDS, description: 'Filter by kind.' },
    parent: { type: 'string', description: 'List only the descendants of this task.' },
    all: { type: 'boolean', description: 'Include done and cancelled tasks.' },
  },
  async run({ status, kind, parent, all }, { open, reporter }): Promise<TaskListResult> {
    const taskGraph = await loadTasks(await open());
    for (const problem of taskGraph.unreadable) reporter.warn(problem);
    const rows = (parent ? taskGraph.listDescendants(taskGraph.find(parent)) : taskGraph.tasks).map((task) =>
      toTaskRow(taskGraph, task),
    );
    const matchingRows = rows.filter((row) => !kind || row.kind === kind);
    const tasks = matchingRows.filter((row) =>
      status.length > 0 ? status.includes(row.status) : all || !isClosed(row.status),
    );
    return {
      tasks,
      hiddenCount: status.length > 0 ? 0 : matchingRows.length - tasks.length,
      unreadable: taskGraph.unreadable,
    };
  },
  text: ({ tasks, hiddenCount }) => [
    { lines: tasks.length > 0 ? tasks.map(formatTaskRow) : ['No tasks found.'] },
    { lines: hiddenCount > 0 ? [`${formatCount(hiddenCount, 'closed task')} hidden (use --all to show).`] : [] },
  ],
});
