/** Defines the `ctx task done` command. */

import { finishTask } from '../../knowledge/tasks/finish.js';
import { defineCommand } from '../command.js';
import { changeTask, createTaskChangeFormatter, TASK, type TaskResult, WRITE_OPTIONS } from '../shared/task-options.js';

export default defineCommand({
  summary: 'Mark a task as done. Every check and criterion must have passed on the current files.',
  effect: 'write',
  parameters: { ...TASK, ...WRITE_OPTIONS },
  run: (input, session): Promise<TaskResult> => changeTask(input, session, (task, _, repo) => finishTask(repo, task)),
  text: createTaskChangeFormatter('Completed'),
});
