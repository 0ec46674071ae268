/** The graph of all tasks, with their parent links, dependencies and derived status. */

import { appendValueToGroup, compareText, getOrAdd } from '../../util/collections.js';
import type { Diagnostic } from '../../util/errors.js';
import { findCyclicComponents, findReachableNodes } from '../../util/graph-algorithms.js';
import { computeIntegrityDigest } from '../records/digests.js';
import { createRecordMatcher, requireSingleMatch } from '../records/lookup.js';
import { findRecordOrReportUnreadable } from '../records/parse-result.js';
import { computeSpecDigest } from './digests.js';
import { isClosed, isDetachedDebt, type Task, type TaskStatus } from './task.js';

export class TaskGraph {
  /** All tasks, oldest first. */
  readonly tasks: Task[];
  readonly #byId = new Map<string, Task[]>();
  readonly #children = new Map<string, Task[]>();
  readonly #statuses = new Map<string, TaskStatus>();
  #matcher: ((reference: string) => Task[]) | undefined;

  constructor(
    tasks: Task[],
    readonly unreadable: Diagnostic[],
  ) {
    this.tasks = tasks.toSorted((a, b) => compareText(a.created ?? '', b.created ?? ''));
    for (const task of this.tasks) appendValueToGroup(this.#byId, task.id, task);
    for (const task of this.tasks) {
      const parent = this.getParent(task);
      if (parent) appendValueToGroup(this.#children, parent.path, task);
    }
  }

  findMatches(reference: string): Task[] {
    const exact = this.#byId.get(reference);
    if (exact) return exact;
    this.#matcher ??= createRecordMatcher(this.tasks);
    return this.#matcher(reference);
  }

  /** Returns the task that `reference` identifies, or undefined if it is dangling or ambiguous. */
  resolveLink(reference: string | undefined): Task | undefined {
    const matches = reference === undefined ? [] : this.findMatches(reference);
    return matches.length === 1 ? matches[0] : undefined;
  }

  find(reference: string): Task {
    return findRecordOrReportUnreadable(this.unreadable, () =>
      requireSingleMatch(this.findMatches(reference), this.tasks, reference, 'task'),
    );
  }

  /** Returns a new graph with the `changed` tasks added or replaced. */
  mergeTasks(changed: Task[]): TaskGraph {
    const byPath = new Map([...this.tasks, ...changed].map((task) => [task.path, task]));
    return new TaskGraph([...byPath.values()], this.unreadable);
  }

  getParent(task: Task): Task | undefined {
    return this.resolveLink(task.parent);
  }

  getChildren(task: Task): Task[] {
    return this.#children.get(task.path) ?? [];
  }

  isParent(task: Task): boolean {
    return task.kind === 'milestone' || task.kind === 'sprint' || this.#children.has(task.path);
  }

  listAncestors(task: Task): Task[] {
    return task.parent ? findReachableNodes(task, (child) => [this.getParent(child) ?? []].flat()) : [];
  }

  listDescendants(task: Task): Task[] {
    return findReachableNodes(task, (parent) => this.getChildren(parent));
  }

  /** Returns the unresolved `after` references of `task` and its ancestors. */
  listDependencies(task: Task): string[] {
    return task.parent ? [task, ...this.listAncestors(task)].flatMap(({ after }) => after) : task.after;
  }

  /** Returns the tasks that must finish before `task` can. */
  listPrerequisites = (task: Task): Task[] => [
    ...this.listDependencies(task).flatMap((reference) => this.resolveLink(reference) ?? []),
    ...this.getChildren(task).filter((child) => !isDetachedDebt(child, task)),
  ];

  /** Returns the tasks that are part of a dependency cycle. */
  findCyclicTasks(): Task[] {
    return findCyclicComponents(this.tasks, this.listPrerequisites).flat();
  }

  /** Returns the dependencies that are not done, including dangling references. */
  listPendingDependencies(task: Task): string[] {
    return this.listDependencies(task).filter((reference) => this.resolveLink(reference)?.status !== 'done');
  }

  /** Returns the children that prevent `task` from closing. Deferred debt is excluded. */
  listOpenChildren(task: Task): Task[] {
    return this.getChildren(task).filter(({ status }) => !isClosed(status) && status !== 'deferred');
  }

  /** Returns `task` if it is blocked, or else its nearest blocked ancestor. */
  findBlockedTask(task: Task): Task | undefined {
    return [task, ...this.listAncestors(task)].find(({ status }) => status === 'blocked');
  }

  /**
   * Returns the status of `task`. A parent's progress is derived from its children, so that changing a child never
   * edits the parent's file.
   */
  getStatus(task: Task): TaskStatus {
    if (!this.#children.has(task.path) || (task.status !== 'todo' && task.status !== 'active')) return task.status;
    return getOrAdd(this.#statuses, task.path, () => {
      this.#statuses.set(task.path, task.status);
      const openChildren = this.listOpenChildren(task);
      if (openChildren.length > 0 && openChildren.every((child) => this.getStatus(child) === 'blocked'))
        return 'blocked';
      const hasStarted = this.getChildren(task).some((child) => ['active', 'done'].includes(this.getStatus(child)));
      return hasStarted ? 'active' : task.status;
    });
  }

  /** Returns the assignees (`makers`) of `task` and its descendants. */
  listAssignees(task: Task): string[] {
    return [task, ...this.listDescendants(task)].flatMap(({ makers }) => makers);
  }

  /**
   * Computes the digest that verification results are bound to. Amending `task` or a transitive prerequisite changes
   * the digest, which invalidates those results.
   */
  computeInputDigest(task: Task): string {
    return computeIntegrityDigest(
      computeSpecDigest(task),
      task.reopened,
      findReachableNodes(task, this.listPrerequisites).map(computeSpecDigest).sort(),
    );
  }
}
