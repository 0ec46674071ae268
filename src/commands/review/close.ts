/** Defines the `ctx review close` command. */

import { createVerdictFields } from '../../workflows/review/review.js';
import { defineCommand } from '../command.js';
import {
  changeReview,
  createReviewChangeFormatter,
  parseVerdict,
  REVIEW,
  type ReviewResult,
  requireOpen,
  VERDICT,
} from '../shared/review-options.js';
import { WRITE_OPTIONS } from '../shared/task-options.js';

export default defineCommand({
  summary: 'Close a review with a verdict.',
  effect: 'write',
  parameters: {
    ...REVIEW,
    ...VERDICT,
    by: { type: 'string', description: 'The reviewer. Default: the author of the review.' },
    ...WRITE_OPTIONS,
  },
  run: (input, session): Promise<ReviewResult> =>
    changeReview(input, session, async (review, repo) => {
      requireOpen(review);
      const updatedReview = { ...review, by: input.by ?? review.by };
      return [
        {
          record: review,
          changes: await createVerdictFields(repo, updatedReview, parseVerdict(input), input.criterion),
        },
      ];
    }),
  text: createReviewChangeFormatter('Closed'),
});
