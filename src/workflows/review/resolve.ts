/** Resolves a finding, and optionally creates a follow-up record from it. */

import type { RESOLUTIONS, ReviewRecord } from '../../knowledge/reviews/reviews.js';
import type { RecordEdit } from '../../knowledge/tasks/transaction.js';
import type { Repo } from '../../workspace/repo.js';
import { createFindingsEdit, getFindingByNumber, validateResolution } from './findings.js';
import { createFollowUp, type FollowUpKind } from './follow-up.js';

interface ResolveRequest {
  /** The 1-based number of the finding. */
  finding: string;
  as?: (typeof RESOLUTIONS)[number];
  into?: FollowUpKind;
  note?: string;
  by?: string;
}

/** Returns the follow-up file, if any, and then the edit of `review`. A deferred finding defaults to a debt task. */
export async function resolveFinding(repo: Repo, review: ReviewRecord, request: ResolveRequest): Promise<RecordEdit[]> {
  const original = getFindingByNumber(review, request.finding);
  const followUpKind = request.into ?? (request.as === 'deferred' ? 'debt' : undefined);
  const defaultDisposition = followUpKind === 'memory' ? original.disposition : followUpKind ? 'deferred' : 'fixed';
  const resolved = {
    ...original,
    disposition: request.as ?? defaultDisposition,
    by: request.by?.trim() || undefined,
    note: request.note?.trim() || original.note,
  };
  await validateResolution(repo, review, original, resolved);
  if (resolved.disposition === original.disposition) resolved.by = original.by;
  const followUps = followUpKind ? [await createFollowUp(repo, review, resolved, followUpKind)] : [];
  resolved.became = [...original.became, ...followUps.map(({ id }) => id)];
  const findings = review.findings.map((finding) => (finding === original ? resolved : finding));
  return [...followUps, createFindingsEdit(review, findings)];
}
