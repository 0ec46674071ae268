/** Defines the `ctx task review` command. */

import { Refusal } from '../../util/errors.js';
import { recordTaskReview } from '../../workflows/review/create.js';
import { defineCommand } from '../command.js';
import {
  createReviewChangeFormatter,
  createReviewResult,
  parseVerdict,
  type ReviewResult,
  VERDICT,
} from '../shared/review-options.js';
import { TASK, WRITE_OPTIONS } from '../shared/task-options.js';

export default defineCommand({
  summary: "Record a review that passes or fails a task's criteria.",
  effect: 'write',
  parameters: {
    ...TASK,
    ...VERDICT,
    by: { type: 'string', required: true, description: 'The reviewer, who must not be assigned to the task.' },
    finding: { type: 'list', description: 'A problem found: a blocker with --fail, or a minor finding with --pass.' },
    at: { type: 'list', description: 'The location of each finding, in order: a path, path:line or symbol id.' },
    note: { type: 'string', description: 'Review notes, in Markdown.' },
    ...WRITE_OPTIONS,
  },
  async run(input, session): Promise<ReviewResult> {
    const { id, by, finding, at: rawLocations, criterion, note, expectRevision, dryRun } = input;
    const verdict = parseVerdict(input);
    const lacksFinding = verdict === 'fail' && finding.length === 0;
    if (lacksFinding || rawLocations.length > finding.length) {
      throw new Refusal({
        message: `${lacksFinding ? '--fail' : 'Each --at'} requires a --finding.`,
        remedy: 'Describe the problem with --finding TEXT.',
      });
    }
    const findings = finding.map((text, index) => ({ text, rawLocation: rawLocations[index] }));
    const fileChanges = await recordTaskReview(
      { open: session.open, dryRun },
      { task: id, expectRevision, by, verdict, criteria: criterion, findings, cwd: session.cwd, notes: note },
    );
    return createReviewResult(session, fileChanges, dryRun);
  },
  text: createReviewChangeFormatter('Recorded'),
});
