/** The review record type, and the rules by which a review blocks a task. */

import { METAPROJECT_DIRECTORY } from '../../platform/fs/layout.js';
import { computeIntegrityDigest } from '../records/digests.js';

export const REVIEWS_DIRECTORY = `${METAPROJECT_DIRECTORY}/reviews`;

export const SEVERITIES = ['blocker', 'major', 'minor', 'note'] as const;
export const RESOLUTIONS = ['fixed', 'accepted', 'invalid', 'deferred'] as const;

export interface ReviewFinding {
  severity: (typeof SEVERITIES)[number];
  /** The location of the finding: a path, `path:line` or a symbol id. */
  at?: string;
  text: string;
  disposition: 'open' | (typeof RESOLUTIONS)[number];
  /** The digest of the task's files when the finding was added. */
  files?: string;
  /** The person who resolved the finding. */
  by?: string;
  note?: string;
  /** The ids of the tasks and memories created from the finding. */
  became: string[];
}

/** A review without its body. Property names match the stored front matter keys. */
export interface ReviewSummary {
  id: string;
  path: string;
  title: string;
  revision: string;
  task?: string;
  /** The name of the reviewer. */
  by?: string;
  created?: string;
  /** The commit that the change is compared with. */
  base?: string;
  /** The review's verdict. Undefined while the review is open. */
  verdict?: 'pass' | 'fail';
  /** The criteria that the verdict applies to. */
  covers: string[];
  /** The sequence number among the task's verdicts, or 0 if there is no verdict or task. */
  round: number;
  /** The digest of the task's files at the time of the verdict. */
  files?: string;
  /** The digest that binds the verdict to `files` and to the task's specification. */
  seal?: string;
  findings: ReviewFinding[];
}

export interface ReviewRecord extends ReviewSummary {
  /** The Markdown body, without the title. */
  body: string;
}

export interface BlockingFinding extends Pick<ReviewFinding, 'at' | 'text'> {
  review: string;
  /** The 1-based index of the finding in its review. */
  number: number;
}

export function computeVerdictDigest(
  inputDigest: string,
  { id, by, verdict, covers, round, files }: Pick<ReviewRecord, 'id' | 'by' | 'verdict' | 'covers' | 'round' | 'files'>,
): string {
  return computeIntegrityDigest(inputDigest, id, by, verdict, covers, round, files);
}

/**
 * Whether a finding blocks its task. If a failed review has no finding of severity `blocker`, every open finding
 * blocks.
 */
export function isBlocking(
  { verdict, findings }: Pick<ReviewRecord, 'verdict' | 'findings'>,
  { disposition, severity }: ReviewFinding,
): boolean {
  if (disposition !== 'open') return false;
  return severity === 'blocker' || (verdict === 'fail' && findings.every((other) => other.severity !== 'blocker'));
}

export function listBlockers(review: Pick<ReviewRecord, 'id' | 'verdict' | 'findings'>): BlockingFinding[] {
  return review.findings.flatMap((finding, index) =>
    isBlocking(review, finding) ? [{ review: review.id, number: index + 1, at: finding.at, text: finding.text }] : [],
  );
}
