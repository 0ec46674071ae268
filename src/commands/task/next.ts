/** Defines the `ctx task next` command. */

import { loadTasks } from '../../knowledge/tasks/load.js';
import { formatTaskCommand } from '../../knowledge/tasks/preconditions.js';
import { buildTaskQueue, type TaskQueue } from '../../knowledge/tasks/status-report.js';
import type { Diagnostic } from '../../util/errors.js';
import { formatCount } from '../../util/text.js';
import { defineCommand } from '../command.js';
import { formatTaskRow } from '../shared/views/tasks.js';

export interface TaskNextResult extends TaskQueue {
  /** The errors in task files that could not be parsed. */
  unreadable: Diagnostic[];
}

export default defineCommand({
  summary: 'List the tasks that are ready to start, in progress or ready to close.',
  effect: 'read',
  parameters: { parent: { type: 'string', positional: true, description: 'List only this task and its descendants.' } },
  async run({ parent }, { open, reporter }): Promise<TaskNextResult> {
    const taskGraph = await loadTasks(await open());
    for (const problem of taskGraph.unreadable) reporter.warn(problem);
    const parentTask = parent === undefined ? undefined : taskGraph.find(parent);
    return {
      ...buildTaskQueue(
        taskGraph,
        parentTask ? [parentTask, ...taskGraph.listDescendants(parentTask)] : taskGraph.tasks,
      ),
      unreadable: taskGraph.unreadable,
    };
  },
  text({ ready, active, closable, withoutCriteria, waitingCount }) {
    const [first] = [...ready, ...closable, ...active, ...withoutCriteria];
    return [
      ready.length > 0
        ? { title: 'Ready', lines: ready.map(formatTaskRow) }
        : { lines: ['No task is ready to start.'] },
      { title: 'In progress', lines: active.map(formatTaskRow) },
      { title: 'Ready to close', lines: closable.map(formatTaskRow) },
      { title: 'Cannot start without a check or criterion', lines: withoutCriteria.map(formatTaskRow) },
      {
        lines:
          waitingCount > 0
            ? [`${formatCount(waitingCount, 'other task')} waiting, blocked or deferred (see \`ctx task list\`).`]
            : [],
      },
      { lines: first ? [`Next: ${formatTaskCommand('show', first, '--pack')}`] : [] },
    ];
  },
});
