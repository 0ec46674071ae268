/** Defines the `ctx review show` command. */

import { findReview } from '../../knowledge/reviews/load.js';
import type { ReviewRecord } from '../../knowledge/reviews/reviews.js';
import { defineCommand } from '../command.js';
import { formatReviewFinding, formatReviewSummary, REVIEW } from '../shared/review-options.js';

export interface ReviewShowResult extends ReviewRecord {}

export default defineCommand({
  summary: 'Show a review, with its verdict and findings.',
  effect: 'read',
  parameters: REVIEW,
  run: async ({ id }, { open }): Promise<ReviewShowResult> => findReview(await open(), id),
  text: (review) => [
    {
      lines: [
        formatReviewSummary(review),
        `File: ${review.path} (revision ${review.revision})`,
        ...(review.task ? [`Task: ${review.task}`] : []),
      ],
    },
    { title: 'Reviewed criteria', lines: review.covers },
    { title: 'Findings', lines: review.findings.map(formatReviewFinding) },
    { lines: review.body ? review.body.split('\n') : [] },
  ],
});
