/** Defines the `ctx task unblock` command. */

import { unblockTask } from '../../knowledge/tasks/lifecycle.js';
import { defineCommand } from '../command.js';
import { changeTask, createTaskChangeFormatter, TASK, type TaskResult, WRITE_OPTIONS } from '../shared/task-options.js';

export default defineCommand({
  summary: 'Unblock a task.',
  effect: 'write',
  parameters: { ...TASK, ...WRITE_OPTIONS },
  run: (input, session): Promise<TaskResult> => changeTask(input, session, unblockTask),
  text: createTaskChangeFormatter('Unblocked'),
});
