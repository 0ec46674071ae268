/** Defines the `ctx task reopen` command. */

import { reopenTask } from '../../knowledge/tasks/lifecycle.js';
import { defineCommand } from '../command.js';
import {
  changeTask,
  createTaskChangeFormatter,
  REASON,
  TASK,
  type TaskResult,
  WRITE_OPTIONS,
} from '../shared/task-options.js';

export default defineCommand({
  summary: 'Reopen a done or cancelled task, which invalidates its verification results.',
  effect: 'write',
  parameters: { ...TASK, ...REASON, ...WRITE_OPTIONS },
  run: (input, session): Promise<TaskResult> =>
    changeTask(input, session, (task, taskGraph) => reopenTask(taskGraph, task, input.reason)),
  text: createTaskChangeFormatter('Reopened'),
});
