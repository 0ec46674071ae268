/** The task record types. */

import { METAPROJECT_DIRECTORY } from '../../platform/fs/layout.js';
import type { SubprocessResult } from '../../platform/subprocess.js';

export const TASKS_DIRECTORY = `${METAPROJECT_DIRECTORY}/tasks`;

export const KINDS = ['task', 'debt', 'milestone', 'sprint'] as const;
export const STATUSES = ['todo', 'active', 'blocked', 'deferred', 'done', 'cancelled'] as const;
export type TaskKind = (typeof KINDS)[number];
export type TaskStatus = (typeof STATUSES)[number];

/** A task's specification, which is frozen when the task starts. */
export interface TaskSpec {
  after: string[];
  scope: string[];
  checks: string[];
  criteria: string[];
}

/** The stored result of a check. */
export interface CheckEvidence {
  check: string;
  /** The outcome of the check. `unsettled` indicates that it passed, but files in scope changed during both runs. */
  result: SubprocessResult['outcome'] | 'unsettled';
  exitCode?: string;
  /** The time of the run, as an ISO 8601 timestamp. */
  at?: string;
  /** The digest of the files in scope. */
  files: string;
  /** The digest that binds `result` to `files` and to the task's specification. */
  seal: string;
  /** A redacted excerpt of the output. */
  tail: string[];
}

export interface CheckpointChild {
  id: string;
  status: string;
  /** The completion digest of a done child. */
  seal?: string;
}

/** The state recorded when a parent is completed. */
export interface TaskCheckpoint {
  /** A commit range, or a single commit. */
  commits?: string;
  children: CheckpointChild[];
}

/** The fields that are loaded for every task. */
export interface Task extends TaskSpec {
  id: string;
  path: string;
  title: string;
  /** A digest of the task file, which changes with every edit. */
  revision: string;
  kind: TaskKind;
  /**
   * The effective status. It is `done` only if the completion digest is valid, regardless of the status in the file.
   */
  status: TaskStatus;
  reason?: string;
  created?: string;
  parent?: string;
  makers: string[];
  startCommit?: string;
  amended: number;
  reopened: number;
  frozen?: string;
  checkpoint?: TaskCheckpoint;
  seal?: string;
  /**
   * Set if fields that only commands may change were edited manually. `spec`: the frozen specification or assignees.
   * `completion`: the status or verification results. `debt`: a debt task was cancelled.
   */
  altered?: 'spec' | 'completion' | 'debt';
}

/** All fields of a task file, loaded only for the tasks that a command operates on. */
export interface TaskDetail extends Task {
  brief: string;
  evidence: CheckEvidence[];
  approvals: string[];
  history: string[];
  /** The checks and criteria that are listed in the body rather than the front matter. */
  inBrief: Pick<TaskSpec, 'checks' | 'criteria'>;
  fieldLines: Record<string, number>;
}

export function isClosed(status: TaskStatus): boolean {
  return status === 'done' || status === 'cancelled';
}

/**
 * Whether `child` is a debt task that stays open independently of its parent: the parent was cancelled, or closed while
 * `child` was deferred.
 */
export function isDetachedDebt(child: Task, { status, checkpoint }: Task): boolean {
  if (child.kind !== 'debt') return false;
  return (
    status === 'cancelled' || !!checkpoint?.children.some(({ id, status }) => id === child.id && status === 'deferred')
  );
}

export function hasCriteria({ checks, criteria }: TaskSpec): boolean {
  return checks.length + criteria.length > 0;
}

/**
 * Whether `names` contains `name` after normalization, so that `Maker` equals `maker `. Names are self-reported and not
 * authenticated.
 */
export function includesName(name: string, names: string[]): boolean {
  const normalizeAssignee = (text: string) =>
    text.normalize('NFKC').trim().toLowerCase().replace(/^@/, '').replace(/\s+/g, ' ');
  return names.some((other) => normalizeAssignee(other) === normalizeAssignee(name));
}
