/** Defines the `ctx task block` command. */

import { blockTask } from '../../knowledge/tasks/lifecycle.js';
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
  summary: 'Mark a task as blocked by an external cause.',
  effect: 'write',
  parameters: { ...TASK, ...REASON, ...WRITE_OPTIONS },
  run: (input, session): Promise<TaskResult> => changeTask(input, session, (task) => blockTask(task, input.reason)),
  text: createTaskChangeFormatter('Blocked'),
});
