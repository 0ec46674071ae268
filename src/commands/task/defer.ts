/** Defines the `ctx task defer` command. */

import { deferTask } from '../../knowledge/tasks/lifecycle.js';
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
  summary: 'Defer a debt task. It stays listed, but does not prevent its parent from closing.',
  effect: 'write',
  parameters: { ...TASK, ...REASON, ...WRITE_OPTIONS },
  run: (input, session): Promise<TaskResult> => changeTask(input, session, (task) => deferTask(task, input.reason)),
  text: createTaskChangeFormatter('Deferred'),
});
