/** Defines the `ctx task promote` command. */

import { promoteTask } from '../../knowledge/tasks/lifecycle.js';
import { defineCommand } from '../command.js';
import { changeTask, createTaskChangeFormatter, TASK, type TaskResult, WRITE_OPTIONS } from '../shared/task-options.js';

export default defineCommand({
  summary: 'Convert a task to a milestone or sprint, keeping its id, criteria and links.',
  effect: 'write',
  parameters: {
    ...TASK,
    kind: { type: 'string', choices: ['milestone', 'sprint'], default: 'milestone', description: 'The new kind.' },
    ...WRITE_OPTIONS,
  },
  run: (input, session): Promise<TaskResult> => changeTask(input, session, (task) => promoteTask(task, input.kind)),
  text: createTaskChangeFormatter('Promoted'),
});
