/** Creates reviews of a task or of any change, and records their verdicts. */

import { generateId } from '../../knowledge/records/names.js';
import { composeRecord } from '../../knowledge/records/serialize.js';
import { findAvailablePath } from '../../knowledge/records/store.js';
import { loadReviews } from '../../knowledge/reviews/load.js';
import {
  computeVerdictDigest,
  listBlockers,
  REVIEWS_DIRECTORY,
  type ReviewRecord,
} from '../../knowledge/reviews/reviews.js';
import { requireText } from '../../knowledge/tasks/create.js';
import { loadTasks } from '../../knowledge/tasks/load.js';
import { checkVerificationPreconditions, requirePreconditions } from '../../knowledge/tasks/preconditions.js';
import { computeFilesDigest } from '../../knowledge/tasks/scope.js';
import { includesName, type Task } from '../../knowledge/tasks/task.js';
import { listTaskReviews } from '../../knowledge/tasks/verification-state.js';
import { Refusal } from '../../util/errors.js';
import type { Repo } from '../../workspace/repo.js';
import { serializeFindings } from './findings.js';

type ReviewDraft = Omit<ReviewRecord, 'path' | 'revision'>;

export async function findReviewedTask(repo: Repo, { task }: Pick<ReviewRecord, 'task'>): Promise<Task | undefined> {
  return task === undefined ? undefined : (await loadTasks(repo)).find(task);
}

/** Throws unless `task` is in progress and the reviewer `by` is not one of its assignees. */
export async function requireReviewableTask(repo: Repo, task: Task, by: string): Promise<void> {
  const taskGraph = await loadTasks(repo);
  requirePreconditions(checkVerificationPreconditions(taskGraph, task));
  if (!includesName(by, taskGraph.listAssignees(task))) return;
  throw new Refusal({
    message: `${by} is assigned to ${task.id} and cannot review it.`,
    remedy: 'Ask a reviewer who did not work on the task.',
  });
}

export function createReviewDraft(
  fields: Pick<ReviewRecord, 'title' | 'task' | 'base' | 'body' | 'findings'> & { by: string },
): ReviewDraft {
  const identity = { id: generateId('REV'), created: new Date().toISOString(), by: requireText(fields.by, '--by') };
  return { ...fields, ...identity, title: requireText(fields.title, 'The title'), covers: [], round: 0 };
}

export function renderReviewFile(repo: Repo, review: ReviewDraft): { path: string; text: string } {
  const {
    id,
    task,
    by,
    created,
    base,
    verdict,
    covers,
    round,
    files,
    seal: integrityDigest,
    findings,
    title,
    body,
  } = review;
  const fields = {
    id,
    task,
    by,
    created,
    base,
    verdict,
    covers,
    round: round || undefined,
    files,
    seal: integrityDigest,
  };
  const text = composeRecord({ ...fields, findings: serializeFindings(findings) }, title, body);
  return { path: findAvailablePath(repo, REVIEWS_DIRECTORY, title, id), text };
}

/** Returns the criteria at the 1-based `numbers`, or all criteria if `numbers` is empty. */
function selectCriteria({ id, criteria }: Task, numbers: string[]): string[] {
  const selected = numbers.map((number) => {
    const text = criteria.find((criterion) => criterion === number) ?? criteria[Number(number) - 1];
    if (text) return text;
    throw new Refusal({
      message: `${id} has no criterion ${number}.`,
      remedy: `See \`ctx task show ${id}\` for the criterion numbers.`,
    });
  });
  return selected.length > 0 ? selected : criteria;
}

/**
 * Returns the fields that close a review. For a task, the fields bind the verdict to the task's current criteria and
 * file digest.
 */
export async function createVerdictFields(
  repo: Repo,
  review: ReviewDraft,
  verdict: 'pass' | 'fail',
  criteria: string[],
): Promise<Partial<ReviewRecord>> {
  const task = await findReviewedTask(repo, review);
  if (task) await requireReviewableTask(repo, task, requireText(review.by, '--by'));
  if (verdict === 'fail' && !review.findings.some(({ disposition }) => disposition === 'open')) {
    throw new Refusal({
      message: `Cannot fail ${review.id}: the review has no open finding.`,
      remedy: `Run \`ctx review add ${review.id} TEXT\`.`,
    });
  }
  requirePreconditions(
    (verdict === 'pass' ? listBlockers(review) : []).map(({ number, text }) => ({
      message: `Cannot pass ${review.id}: blocker ${number} is open: ${text}`,
      command: `ctx review resolve ${review.id} ${number} --as fixed`,
    })),
  );
  if (!task) return { verdict, by: review.by };
  const taskGraph = await loadTasks(repo);
  const round = (listTaskReviews(taskGraph, (await loadReviews(repo)).reviews, task)[0]?.round ?? 0) + 1;
  const verdictData = {
    by: review.by,
    verdict,
    covers: selectCriteria(task, criteria),
    round,
    files: await computeFilesDigest(repo, taskGraph, task),
  };
  const integrityDigest = computeVerdictDigest(taskGraph.computeInputDigest(task), { id: review.id, ...verdictData });
  return { ...verdictData, seal: integrityDigest };
}
