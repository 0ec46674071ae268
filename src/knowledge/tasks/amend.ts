/**
 * Amends a task's specification. The reason is recorded, and verification results for the previous specification are
 * invalidated.
 */

import { appendValueToGroup, deduplicateItems } from '../../util/collections.js';
import { Failure, Refusal } from '../../util/errors.js';
import { findReachableNodes } from '../../util/graph-algorithms.js';
import type { Repo } from '../../workspace/repo.js';
import { normalizeTaskSpec, requireAcyclic, requireOpenParent, requireText } from './create.js';
import { computeFrozenDigest, computeSpecDigest } from './digests.js';
import { formatReopenEvent, getReopenChanges } from './lifecycle.js';
import { loadTasks, readTask } from './load.js';
import { checkHasCriteria, checkParentOpen, checkTaskOpen, requirePreconditions } from './preconditions.js';
import type { Task, TaskDetail, TaskSpec } from './task.js';
import type { TaskGraph } from './task-graph.js';
import { createTaskEdit, omitEmptyList, type RecordEdit } from './transaction.js';

interface TaskAmendment extends TaskSpec {
  drop: string[];
  parent?: string;
  reason?: string;
}

const SPEC_FIELDS = ['after', 'scope', 'checks', 'criteria'] as const;

/** Resolves the `--drop` argument `name` to the exact item in the task. */
function resolveDropTarget(taskGraph: TaskGraph, task: TaskDetail, name: string): string {
  const links = [...task.after, task.parent ?? []].flat();
  const items = [...SPEC_FIELDS.flatMap((list) => task[list]), ...links];
  const linkedTask = taskGraph.resolveLink(name);
  const match =
    items.find((item) => item === name.trim()) ??
    links.find((link) => linkedTask && taskGraph.resolveLink(link) === linkedTask);
  if (match === undefined) {
    const remedy = `Pass the exact text of one of these items:${items.map((item) => `\n    ${item}`).join('')}`;
    throw new Refusal({
      message: `Cannot drop "${name}": ${task.id} has no such item.`,
      remedy: items.length > 0 ? remedy : undefined,
    });
  }
  if (![...task.inBrief.checks, ...task.inBrief.criteria].includes(match)) return match;
  const remedy = 'Delete it from the file, then run `ctx task amend` with only --reason.';
  throw new Refusal({
    file: task.path,
    message: `Cannot drop "${match}": it is listed in the body of the task.`,
    remedy,
  });
}

/** Lists the done tasks that transitively depend on `task`, dependents before their dependencies. */
function listFinishedDependents(taskGraph: TaskGraph, task: Task): Task[] {
  const dependents = new Map<string, Task[]>();
  for (const other of taskGraph.tasks)
    for (const { path } of taskGraph.listPrerequisites(other)) appendValueToGroup(dependents, path, other);
  const reached = findReachableNodes(task, ({ path }) => dependents.get(path) ?? []);
  return reached.filter(({ status }) => status === 'done').reverse();
}

async function reopenDependents(repo: Repo, taskGraph: TaskGraph, task: Task, reason: string): Promise<RecordEdit[]> {
  const finished = listFinishedDependents(taskGraph, task);
  // An amendment must not implicitly reopen a dependent that has a checkpoint.
  requirePreconditions(
    finished
      .filter(({ checkpoint }) => checkpoint)
      .flatMap(checkTaskOpen)
      .map(({ message, command }) => ({ message: `${message} Its checkpoint depends on ${task.id}.`, command })),
  );
  const details = await Promise.all(finished.map((other) => readTask(repo, other)));
  return details.map((other) =>
    createTaskEdit(other, formatReopenEvent(other, `${task.id} was amended: ${reason}`), getReopenChanges(other)),
  );
}

export async function amendTask(repo: Repo, task: TaskDetail, amendment: TaskAmendment): Promise<RecordEdit[]> {
  const taskGraph = await loadTasks(repo);
  requirePreconditions([...checkTaskOpen(task), ...checkParentOpen(taskGraph, task)]);
  const drops = amendment.drop.map((name) => resolveDropTarget(taskGraph, task, name));
  const added = normalizeTaskSpec(taskGraph, amendment);
  const amendedTask = { ...task, parent: drops.includes(task.parent!) ? undefined : task.parent };
  if (amendment.parent) amendedTask.parent = requireOpenParent(taskGraph, amendment.parent);
  for (const list of SPEC_FIELDS)
    amendedTask[list] = deduplicateItems([...task[list].filter((item) => !drops.includes(item)), ...added[list]]);
  const changesSpec = computeSpecDigest(amendedTask) !== computeSpecDigest(task) || !!task.altered;
  if (!changesSpec && amendedTask.parent === task.parent) {
    throw new Failure({
      message: `Nothing to amend in ${task.id}.`,
      remedy: 'Pass --drop, or a new --check, --criterion, --scope, --after or --parent.',
    });
  }
  requireAcyclic(taskGraph, [amendedTask]);

  const listFrontMatterItems = (list: (typeof SPEC_FIELDS)[number]) =>
    amendedTask[list].filter((item) => !(task.inBrief as Partial<TaskSpec>)[list]?.includes(item));
  const changedLists = SPEC_FIELDS.filter((list) => `${amendedTask[list]}` !== `${task[list]}`);
  const changes = {
    parent: amendedTask.parent,
    ...Object.fromEntries(changedLists.map((list) => [list, omitEmptyList(listFrontMatterItems(list))])),
  };
  const changeSummary = [
    ...drops.map((item) => `dropped "${item}"`),
    ...SPEC_FIELDS.flatMap((list) => added[list].map((item) => `added "${item}"`)),
    ...(amendment.parent ? [`moved under ${amendedTask.parent}`] : []),
    ...(task.altered ? ['accepted a manual edit'] : []),
  ].join(', ');
  const hasStarted = task.frozen !== undefined || task.altered === 'spec';
  const reason = hasStarted || amendment.reason !== undefined ? requireText(amendment.reason, '--reason') : undefined;
  const event = `amended (${changeSummary})${reason ? `: ${reason}` : ''}`;
  // Resets a manually edited status to the status derived from the task's digests.
  const completionReset = task.altered && {
    status: task.status,
    approvals: undefined,
    checkpoint: undefined,
    seal: undefined,
  };
  if (!hasStarted || !changesSpec) return [createTaskEdit(task, event, { ...changes, ...completionReset })];

  if (!taskGraph.isParent(task)) requirePreconditions(checkHasCriteria(amendedTask));
  amendedTask.amended++;
  const taskUpdate = createTaskEdit(task, event, {
    ...changes,
    ...completionReset,
    amended: amendedTask.amended,
    frozen: computeFrozenDigest(amendedTask),
  });
  return [...(await reopenDependents(repo, taskGraph, task, reason!)), taskUpdate];
}
