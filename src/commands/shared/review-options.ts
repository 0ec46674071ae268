/** Parameters, helpers and formatters shared by the review commands. */

import { findReview } from '../../knowledge/reviews/load.js';
import { parseReview } from '../../knowledge/reviews/parse.js';
import {
  listBlockers,
  type ReviewFinding,
  type ReviewRecord,
  type ReviewSummary,
} from '../../knowledge/reviews/reviews.js';
import { loadTasks, readTask } from '../../knowledge/tasks/load.js';
import { getTaskStatusReport } from '../../knowledge/tasks/status-report.js';
import {
  type FileChange,
  type RecordEdit,
  requireRevision,
  runTransaction,
} from '../../knowledge/tasks/transaction.js';
import { Failure, Refusal } from '../../util/errors.js';
import { toSingleLine } from '../../util/markdown-escape.js';
import { formatCount } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';
import type { CommandParameters, CommandSession, OutputSection } from '../command.js';
import { computeDiffs, type FileDiff, formatDryRun } from './views/record-changes.js';

export const REVIEW = {
  id: {
    type: 'string',
    positional: true,
    required: true,
    description: 'The review id, a unique id prefix or the file name.',
  },
} as const satisfies CommandParameters;

export const VERDICT = {
  pass: { type: 'boolean', description: 'Approve.' },
  fail: { type: 'boolean', description: 'Reject. Requires an open finding.' },
  criterion: {
    type: 'list',
    description: 'The number of a criterion that the verdict applies to. Default: all criteria.',
  },
} as const satisfies CommandParameters;

export function parseVerdict({ pass, fail }: { pass: boolean; fail: boolean }): 'pass' | 'fail' {
  if (pass !== fail) return pass ? 'pass' : 'fail';
  throw new Failure({ message: 'Expected exactly one of --pass and --fail.' });
}

export function requireOpen({ id, verdict }: ReviewRecord): void {
  if (verdict)
    throw new Refusal({
      message: `Cannot modify ${id}: the review is closed.`,
      remedy: 'Open a new review with `ctx review new`.',
    });
}

/** The result of each command that creates or modifies a review. */
export interface ReviewResult extends ReviewSummary {
  dryRun: boolean;
  changes: FileDiff[];
  /** The suggested next command. */
  next?: string;
}

async function getNextCommand(repo: Repo, review: ReviewRecord): Promise<string | undefined> {
  if (!review.verdict) {
    const verdictFlag = listBlockers(review).length > 0 ? '--fail' : '--pass';
    return `ctx review add ${review.id} TEXT --at PATH:LINE, or ctx review close ${review.id} ${verdictFlag}`;
  }
  const task = (await loadTasks(repo)).resolveLink(review.task);
  return task && (await getTaskStatusReport(repo, await readTask(repo, task))).next;
}

/** Builds the result from the last of `fileChanges`, which must be the review file. */
export async function createReviewResult(
  session: CommandSession,
  fileChanges: FileChange[],
  dryRun: boolean,
): Promise<ReviewResult> {
  const { record, problems } = parseReview(fileChanges.at(-1)!.after, fileChanges.at(-1)!.path);
  if (!record) throw new Failure(problems);
  const { body, ...review } = record;
  const next = dryRun ? undefined : await getNextCommand(await session.open(), record);
  return { ...review, dryRun, changes: await computeDiffs(fileChanges), next };
}

export async function changeReview(
  input: { id: string; dryRun: boolean; expectRevision?: string },
  session: CommandSession,
  computeEdits: (review: ReviewRecord, repo: Repo) => Promise<RecordEdit[]>,
): Promise<ReviewResult> {
  const fileChanges = await runTransaction({ open: session.open, dryRun: input.dryRun }, async (repo) => {
    const review = await findReview(repo, input.id);
    requireRevision(review, input.expectRevision);
    return computeEdits(review, repo);
  });
  return createReviewResult(session, fileChanges, input.dryRun);
}

export function formatReviewSummary({ id, title, verdict, by, findings }: ReviewSummary): string {
  const openCount = findings.filter(({ disposition }) => disposition === 'open').length;
  const details = [
    verdict ? `${verdict}ed` : 'open',
    by && `by ${by}`,
    openCount > 0 && formatCount(openCount, 'open finding'),
  ];
  return `${id}  ${title}  (${details.filter(Boolean).join(', ')})`;
}

export function formatReviewFinding(
  { severity, at: location, text, disposition, by, note, became }: ReviewFinding,
  index: number,
): string {
  const outcome = [by && `by ${by}`, note, became.length > 0 && `follow-up ${became.join(' ')}`]
    .filter(Boolean)
    .join('; ');
  return toSingleLine(
    `${index + 1}. [${disposition}] ${severity}${location ? ` at ${location}` : ''}: ${text}${outcome && ` (${outcome})`}`,
  );
}

export function createReviewChangeFormatter(verb: string): (result: ReviewResult) => OutputSection[] {
  return (result) => {
    if (result.dryRun) return formatDryRun(result.changes);
    const paths = result.changes.map(({ path }) => path);
    return [
      { lines: [`${verb} ${formatReviewSummary(result)}`, ...paths, ...(result.next ? [`Next: ${result.next}`] : [])] },
    ];
  };
}
