/** Defines the `ctx review resolve` command. */

import { RESOLUTIONS } from '../../knowledge/reviews/reviews.js';
import { FOLLOW_UP_KINDS } from '../../workflows/review/follow-up.js';
import { resolveFinding } from '../../workflows/review/resolve.js';
import { defineCommand } from '../command.js';
import { changeReview, createReviewChangeFormatter, REVIEW, type ReviewResult } from '../shared/review-options.js';
import { WRITE_OPTIONS } from '../shared/task-options.js';

export default defineCommand({
  summary: 'Resolve a review finding, or convert it to a task or memory.',
  effect: 'write',
  parameters: {
    ...REVIEW,
    finding: { type: 'string', positional: true, required: true, description: 'The finding number.' },
    as: {
      type: 'string',
      choices: RESOLUTIONS,
      description: 'The resolution. Default: fixed; with --into, deferred for a task and unchanged for a memory.',
    },
    into: { type: 'string', choices: FOLLOW_UP_KINDS, description: 'Create a record of this kind from the finding.' },
    note: { type: 'string', description: 'The reason. Required for accepted and invalid.' },
    by: {
      type: 'string',
      description: "The resolver's name. Dismissing a blocker requires someone who is not assigned to the task.",
    },
    ...WRITE_OPTIONS,
  },
  run: (input, session): Promise<ReviewResult> =>
    changeReview(input, session, (review, repo) => resolveFinding(repo, review, input)),
  text: (result, { finding }) => createReviewChangeFormatter(`Updated finding ${finding} of`)(result),
});
