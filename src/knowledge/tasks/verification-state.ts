/** Computes the verification state of each check and criterion of a task against the current files. */

import { deduplicateItems } from '../../util/collections.js';
import { matchesAnyPattern, normalizePattern } from '../../util/path-patterns.js';
import type { Repo } from '../../workspace/repo.js';
import { loadReviews } from '../reviews/load.js';
import { type BlockingFinding, computeVerdictDigest, listBlockers, type ReviewRecord } from '../reviews/reviews.js';
import { computeEvidenceDigest } from './digests.js';
import { loadTasks } from './load.js';
import { findCurrentDigests, resolveTaskScope } from './scope.js';
import { type CheckEvidence, includesName, type Task, type TaskDetail } from './task.js';
import type { TaskGraph } from './task-graph.js';

/**
 * The state of a check or criterion. `stale`: files in scope changed after verification. `invalidated`: the
 * specification changed, or the stored result was edited. `pending`: there is no result.
 */
export type VerificationState = 'passed' | 'failed' | 'stale' | 'invalidated' | 'pending';

export interface CheckVerification {
  command: string;
  state: VerificationState;
  /** Whether the check is required by the config but not listed in the task. */
  fromConfig: boolean;
  /** The latest run, as stored in the task file. */
  evidence?: CheckEvidence;
}

export interface CriterionVerification {
  text: string;
  state: VerificationState;
  /** The id of the review that determines `state`. */
  review?: string;
  /** The name of the reviewer. */
  by?: string;
}

export interface TaskVerification {
  checks: CheckVerification[];
  criteria: CriterionVerification[];
  blockers: BlockingFinding[];
}

/** Returns the task's checks, followed by those that the config requires for its files and for parent tasks. */
export function listTaskChecks(repo: Repo, taskGraph: TaskGraph, task: Task): string[] {
  const { requiredChecks, parentChecks } = repo.config.tasks;
  const files = requiredChecks.length > 0 ? resolveTaskScope(repo, taskGraph, task).files : [];
  const required = requiredChecks.flatMap(({ paths, check }) => {
    const patterns = paths.map(normalizePattern);
    return files.some((file) => matchesAnyPattern(patterns, file)) ? check : [];
  });
  return deduplicateItems([...task.checks, ...required, ...(taskGraph.isParent(task) ? parentChecks : [])]);
}

/** Returns the reviews of `task` by descending round. Within a round, a failing verdict takes precedence. */
export function listTaskReviews(taskGraph: TaskGraph, reviews: ReviewRecord[], task: Task): ReviewRecord[] {
  return reviews
    .filter((review) => taskGraph.resolveLink(review.task)?.path === task.path)
    .sort((a, b) => b.round - a.round || Number(b.verdict === 'fail') - Number(a.verdict === 'fail'));
}

/** Returns the verification state of `task`. For a done task, returns the results recorded at completion. */
export async function getVerification(repo: Repo, task: TaskDetail): Promise<TaskVerification> {
  const taskGraph = await loadTasks(repo);
  const reviews = listTaskReviews(taskGraph, (await loadReviews(repo)).reviews, task);
  const isDone = task.status === 'done';
  const storedDigests = isDone ? [] : [...task.evidence, ...reviews].map(({ files }) => files);
  const inputDigest = storedDigests.length > 0 ? taskGraph.computeInputDigest(task) : '';
  const currentDigests = await findCurrentDigests(repo, taskGraph, task, storedDigests);
  const getState = (
    stored: { files?: string; seal?: string },
    expectedDigest: string,
    passed: boolean,
  ): VerificationState => {
    if (stored.seal !== expectedDigest) return 'invalidated';
    return !currentDigests.includes(stored.files) ? 'stale' : passed ? 'passed' : 'failed';
  };

  const commands = isDone ? task.evidence.map(({ check }) => check) : listTaskChecks(repo, taskGraph, task);
  const checks = commands.map((command): CheckVerification => {
    const evidence = task.evidence.findLast(({ check }) => check === command);
    const state =
      evidence && getState(evidence, computeEvidenceDigest(inputDigest, evidence), evidence.result === 'passed');
    return {
      command,
      state: isDone ? 'passed' : (state ?? 'pending'),
      fromConfig: !task.checks.includes(command),
      evidence,
    };
  });

  const assignees = taskGraph.listAssignees(task);
  const eligibleReviews = reviews.filter(({ id, verdict, by }) =>
    isDone ? task.approvals.includes(id) : verdict && by && !includesName(by, assignees),
  );
  const criteria = task.criteria.map((text): CriterionVerification => {
    const review = eligibleReviews.find(({ covers }) => covers.includes(text));
    const state = review && getState(review, computeVerdictDigest(inputDigest, review), review.verdict === 'pass');
    return { text, state: isDone ? 'passed' : (state ?? 'pending'), review: review?.id, by: review?.by };
  });
  return { checks, criteria, blockers: reviews.flatMap(listBlockers) };
}
