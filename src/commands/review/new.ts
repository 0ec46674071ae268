/** Defines the `ctx review new` command. */

import { openReview } from '../../workflows/review/create.js';
import { defineCommand } from '../command.js';
import { BODY, readBody } from '../shared/record-options.js';
import { createReviewChangeFormatter, createReviewResult, type ReviewResult } from '../shared/review-options.js';
import { DRY_RUN, resolveUserName } from '../shared/task-options.js';

export default defineCommand({
  summary: 'Open a review of a task or a change, prefilled with the `ctx diff` report.',
  effect: 'write',
  parameters: {
    title: { type: 'string', positional: true, description: "The review title. Default: the task's title." },
    task: { type: 'string', description: 'The task to review.' },
    base: {
      type: 'string',
      description: "Review the changes since this branch or commit. Default: the task's start commit, or HEAD.",
    },
    by: { type: 'string', description: "The reviewer. Default: git's user.name." },
    body: BODY,
    ...DRY_RUN,
  },
  async run({ title, task, base, by, body, dryRun }, session): Promise<ReviewResult> {
    const notes = await readBody(body, session);
    const fileChanges = await openReview(
      { open: session.open, dryRun },
      { title, task, base, notes, resolveReviewer: (repo) => resolveUserName(repo, by) },
    );
    return createReviewResult(session, fileChanges, dryRun);
  },
  text: createReviewChangeFormatter('Opened'),
});
