/** Defines the `ctx review add` command. */

import { SEVERITIES } from '../../knowledge/reviews/reviews.js';
import { createFinding, createFindingsEdit, resolveCitedLocation } from '../../workflows/review/findings.js';
import { findReviewedTask } from '../../workflows/review/review.js';
import { defineCommand } from '../command.js';
import {
  changeReview,
  createReviewChangeFormatter,
  REVIEW,
  type ReviewResult,
  requireOpen,
} from '../shared/review-options.js';
import { WRITE_OPTIONS } from '../shared/task-options.js';

export default defineCommand({
  summary: 'Add a finding to an open review.',
  effect: 'write',
  parameters: {
    ...REVIEW,
    text: { type: 'string', positional: true, required: true, description: 'The description of the problem.' },
    severity: {
      type: 'string',
      choices: SEVERITIES,
      default: 'major',
      description: 'An open blocker prevents the task from being completed.',
    },
    at: { type: 'string', description: 'The location: a path, path:line or symbol id.' },
    ...WRITE_OPTIONS,
  },
  run: (input, session): Promise<ReviewResult> =>
    changeReview(input, session, async (review, repo) => {
      requireOpen(review);
      const at = input.at && resolveCitedLocation(repo, session.cwd, input.at);
      const finding = await createFinding(repo, await findReviewedTask(repo, review), { ...input, at });
      return [createFindingsEdit(review, [...review.findings, finding])];
    }),
  text: (result) => createReviewChangeFormatter(`Added finding ${result.findings.length} to`)(result),
});
