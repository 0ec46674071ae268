/** Defines the `ctx task cancel` command. */

import { cancelTask } from '../../knowledge/tasks/lifecycle.js';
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
  summary: 'Cancel a task. Debt tasks cannot be cancelled.',
  effect: 'write',
  parameters: { ...TASK, ...REASON, ...WRITE_OPTIONS },
  run: (input, session): Promise<TaskResult> =>
    changeTask(input, session, (task, taskGraph) => cancelTask(taskGraph, task, input.reason)),
  text: createTaskChangeFormatter('Cancelled'),
});
