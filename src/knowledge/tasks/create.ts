/** Creates tasks, and validates their links and scope. */

import { deduplicateItems } from '../../util/collections.js';
import { Failure, Refusal } from '../../util/errors.js';
import { normalizePattern } from '../../util/path-patterns.js';
import { truncateAtWord } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';
import { generateId } from '../records/names.js';
import { composeRecord } from '../records/serialize.js';
import { findAvailablePath } from '../records/store.js';
import { loadTasks, parseTaskText } from './load.js';
import { checkTaskOpen, requirePreconditions } from './preconditions.js';
import { TASKS_DIRECTORY, type Task, type TaskKind, type TaskSpec } from './task.js';
import type { TaskGraph } from './task-graph.js';

interface TaskDraft extends TaskSpec {
  title: string;
  brief?: string;
  kind?: TaskKind;
  parent?: string;
}

const TITLE_LENGTH = 100;

export function requireText(text: string | undefined, label: string): string {
  if (text?.trim()) return text.trim();
  throw new Failure({
    message: `${label} ${text === undefined ? 'is required' : 'must not be empty'}.`,
  });
}

export function truncateTitle(text: string): string {
  return truncateAtWord(text, TITLE_LENGTH);
}

/** Trims and deduplicates the lists in `spec`, and resolves dependencies to full ids. */
export function normalizeTaskSpec(taskGraph: TaskGraph, spec: TaskSpec): TaskSpec {
  const normalizeList = (texts: string[], label: string) =>
    deduplicateItems(texts.map((text) => requireText(text, label)));
  return {
    after: deduplicateItems(spec.after.map((reference) => taskGraph.find(reference).id)),
    scope: normalizeList(spec.scope, '--scope').map(normalizePattern),
    checks: normalizeList(spec.checks, '--check'),
    criteria: normalizeList(spec.criteria, '--criterion'),
  };
}

/** Resolves `reference` to a task id. Throws if that task is closed. */
export function requireOpenParent(taskGraph: TaskGraph, reference: string): string {
  const parent = taskGraph.find(reference);
  requirePreconditions(checkTaskOpen(parent));
  return parent.id;
}

export function requireAcyclic(taskGraph: TaskGraph, changed: Task[]): void {
  const existingCyclePaths = new Set(taskGraph.findCyclicTasks().map(({ path }) => path));
  const cycle = taskGraph
    .mergeTasks(changed)
    .findCyclicTasks()
    .filter(({ path }) => !existingCyclePaths.has(path));
  if (cycle.length === 0) return;
  throw new Refusal({
    message: `These tasks would form a dependency cycle: ${cycle.map(({ title }) => `"${title}"`).join(', ')}.`,
    remedy: 'Remove one of the links. A parent depends on its children, and children inherit its dependencies.',
  });
}

export function composeTaskText(
  id: string,
  created: string,
  { title, brief, kind, parent, after, scope, checks, criteria }: TaskDraft,
): string {
  const fields = {
    id,
    kind: kind === 'task' ? undefined : kind,
    status: 'todo',
    created,
    parent,
    after,
    scope,
    checks,
    criteria,
  };
  return composeRecord(fields, requireText(title, 'The title'), brief);
}

export async function composeTask(repo: Repo, draft: TaskDraft): Promise<{ id: string; path: string; text: string }> {
  const taskGraph = await loadTasks(repo);
  const id = generateId('TASK');
  const parent = draft.parent && requireOpenParent(taskGraph, draft.parent);
  const text = composeTaskText(id, new Date().toISOString(), {
    ...draft,
    ...normalizeTaskSpec(taskGraph, draft),
    parent,
  });
  const path = findAvailablePath(repo, TASKS_DIRECTORY, draft.title, id);
  requireAcyclic(taskGraph, [await parseTaskText(text, path)]);
  return { id, path, text };
}
