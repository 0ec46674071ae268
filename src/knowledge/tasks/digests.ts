/** Digests that bind verification results to their inputs. */
import { computeIntegrityDigest } from '../records/digests.js';
import type { CheckEvidence, Task, TaskDetail } from './task.js';

/** Computes the digest of a task's specification, independent of list order and of whitespace within criteria. */
export function computeSpecDigest({ id, kind, after, scope, checks, criteria, amended }: Task): string {
  const normalizedCriteria = criteria.map((text) => text.normalize().replace(/\s+/g, ' '));
  return computeIntegrityDigest(
    id,
    kind === 'debt',
    amended,
    ...[after, scope, checks, normalizedCriteria].map((list) => list.toSorted()),
  );
}

export function computeFrozenDigest(task: Task): string {
  return computeIntegrityDigest(computeSpecDigest(task), task.makers, task.reopened);
}

/**
 * Computes the digest that binds a check result to `inputDigest`, which covers the specifications of the task and its
 * transitive dependencies.
 */
export function computeEvidenceDigest(
  inputDigest: string,
  { check, result, files }: Omit<CheckEvidence, 'seal' | 'tail'>,
): string {
  return computeIntegrityDigest(inputDigest, check, result, files);
}

export function computeCompletionDigest({ frozen, evidence, approvals, checkpoint }: TaskDetail): string {
  const runs = evidence.map(({ check, result, files, seal }) => [check, result, files, seal]);
  const children = checkpoint?.children.map(({ id, status, seal }) => [id, status, seal]);
  return computeIntegrityDigest(frozen, runs, approvals, checkpoint?.commits, children);
}
