/** Defines the `ctx review list` command. */

import { loadReviews } from '../../knowledge/reviews/load.js';
import type { ReviewSummary } from '../../knowledge/reviews/reviews.js';
import { loadTasks } from '../../knowledge/tasks/load.js';
import { listTaskReviews } from '../../knowledge/tasks/verification-state.js';
import { sortBy } from '../../util/collections.js';
import type { Diagnostic } from '../../util/errors.js';
import { defineCommand } from '../command.js';
import { formatReviewSummary } from '../shared/review-options.js';

export interface ReviewListResult {
  /** The reviews, in chronological order. */
  reviews: ReviewSummary[];
  /** The errors in review files that could not be parsed. */
  unreadable: Diagnostic[];
}

export default defineCommand({
  summary: 'List reviews that are open or have open findings.',
  effect: 'read',
  parameters: {
    task: { type: 'string', description: 'List all reviews of this task.' },
    all: { type: 'boolean', description: 'Include closed reviews without open findings.' },
  },
  async run({ task, all }, { open, reporter }): Promise<ReviewListResult> {
    const repo = await open();
    const [taskGraph, { reviews, unreadable }] = [await loadTasks(repo), await loadReviews(repo)];
    for (const problem of unreadable) reporter.warn(problem);
    const selectedReviews = task
      ? listTaskReviews(taskGraph, reviews, taskGraph.find(task))
      : reviews.filter(
          ({ verdict, findings }) => all || !verdict || findings.some(({ disposition }) => disposition === 'open'),
        );
    return {
      reviews: sortBy(selectedReviews, ({ created }) => created ?? '').map(({ body, ...review }) => review),
      unreadable,
    };
  },
  text: ({ reviews }) => [{ lines: reviews.length > 0 ? reviews.map(formatReviewSummary) : ['No reviews found.'] }],
});
