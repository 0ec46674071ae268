/** Defines the `ctx task start` command. */

import { findHeadCommit } from '../../knowledge/tasks/commits.js';
import { startTask } from '../../knowledge/tasks/lifecycle.js';
import { defineCommand } from '../command.js';
import {
  changeTask,
  createTaskChangeFormatter,
  resolveUserName,
  TASK,
  type TaskResult,
  WRITE_OPTIONS,
} from '../shared/task-options.js';

export default defineCommand({
  summary: 'Assign a task and freeze its checks, criteria, scope and dependencies.',
  effect: 'write',
  parameters: {
    ...TASK,
    by: { type: 'string', description: "The assignee. Default: git's user.name." },
    takeOver: { type: 'boolean', description: 'Add the assignee to a task that is already in progress.' },
    ...WRITE_OPTIONS,
  },
  run: (input, session): Promise<TaskResult> =>
    changeTask(input, session, async (task, taskGraph, repo) =>
      startTask(taskGraph, task, {
        by: await resolveUserName(repo, input.by),
        takeOver: input.takeOver,
        head: await findHeadCommit(repo),
      }),
    ),
  text: createTaskChangeFormatter('Started'),
});
