/** Converts a Markdown plan to tasks atomically. */

import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { runFileOperation, writeFileAtomic } from '../../../platform/fs/write-file.js';
import { deduplicateItems } from '../../../util/collections.js';
import { Failure, Refusal } from '../../../util/errors.js';
import { getBaseName, getDirectory, getFileStem } from '../../../util/paths.js';
import type { Repo } from '../../../workspace/repo.js';
import { generateId } from '../../records/names.js';
import { parseMarkdown } from '../../records/parse.js';
import { findAvailablePath } from '../../records/store.js';
import { composeTaskText, normalizeTaskSpec, requireAcyclic, requireOpenParent, truncateTitle } from '../create.js';
import { loadTasks, parseTaskText } from '../load.js';
import { hasCriteria, TASKS_DIRECTORY } from '../task.js';
import type { FileChange } from '../transaction.js';
import { getStepTitle, isFinished, resolvePlanDependencies } from './links.js';
import { type PlanNode, readOutline } from './outline.js';
import { buildStepTree, flattenSteps, isItem } from './steps.js';

interface PlanRequest {
  /** The file name shown in messages. */
  file: string;
  text: string;
  parent?: string;
  /** The check commands that are added to every leaf task. */
  checks: string[];
}

interface TaskPlan {
  root: PlanNode;
  /** The unfinished steps, in document order. */
  steps: PlanNode[];
  /** The titles of the finished checklist items. */
  checkedItems: string[];
}

const MAX_STEPS = 1000;

function formatBrief(step: PlanNode): string {
  const indents = step.brief.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const indent = isItem(step) ? Math.min(...indents) : 0;
  return step.brief
    .map((line) => line.slice(indent))
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/\n\s*---\s*$/, '')
    .trim();
}

export function readPlan({ file, text }: PlanRequest): TaskPlan {
  // Pasted text may contain no-break spaces, which Markdown does not parse as indentation.
  const document = parseMarkdown(text.replace(/[\u00a0\u2007\u202f]/g, ' '), file);
  if (document.problems.length > 0) throw new Failure(document.problems);
  const root = buildStepTree(readOutline(document));
  const titledSteps = flattenSteps(root).filter(({ text }) => text);
  const steps = titledSteps.filter((step) => !isFinished(step));
  if (steps.length > MAX_STEPS) {
    throw new Failure({
      file,
      message: `The plan has ${steps.length} tasks, more than the limit of ${MAX_STEPS}.`,
      remedy: 'Split it into several plans.',
    });
  }
  if (steps.length === 0) {
    throw new Refusal({
      file,
      message: 'The plan has no open tasks.',
      remedy: 'Write each task as a `## heading` or a `- [ ] item`.',
    });
  }
  return {
    root,
    steps,
    checkedItems: titledSteps.filter((step) => isItem(step) && isFinished(step)).map(getStepTitle),
  };
}

/** Returns the task files of a plan, in a new directory and numbered in plan order. */
export async function composePlanFiles(
  repo: Repo,
  request: PlanRequest,
  { root, steps }: TaskPlan,
): Promise<{ path: string; text: string }[]> {
  const taskGraph = await loadTasks(repo);
  const ids = new Map(steps.map((step) => [step, generateId('TASK')]));
  const parents = new Map(flattenSteps(root).flatMap((step) => step.children.map((child) => [child, ids.get(step)])));
  const outerParent = request.parent && requireOpenParent(taskGraph, request.parent);
  const dependencies = resolvePlanDependencies(root, request.file, (name) => {
    const task = taskGraph.resolveLink(name);
    // A label such as `T1` could accidentally match an id prefix.
    return task && (name.length > 'TASK-'.length || task.id === name) ? task.id : undefined;
  });
  const directory = findAvailablePath(
    repo,
    TASKS_DIRECTORY,
    getStepTitle(root) || getFileStem(request.file),
    generateId(''),
  ).replace(/\.md$/, '');
  const created = new Date().toISOString();
  const files = steps.map((step, index) => {
    const [id, title, isLeaf] = [ids.get(step)!, getStepTitle(step), step.children.length === 0];
    // An untitled plan has no root task, so its top-level specification is added to each leaf task.
    const shared = isLeaf && !root.text ? root : { checks: [], criteria: [], scope: [] };
    const spec = normalizeTaskSpec(taskGraph, {
      after: [],
      scope: [...step.scope, ...shared.scope],
      checks: [...step.checks, ...shared.checks, ...(isLeaf ? request.checks : [])],
      criteria: [...step.criteria, ...shared.criteria],
    });
    const after = [...dependencies.get(step)!, ...(root.text ? [] : dependencies.get(root)!)];
    const text = composeTaskText(id, created, {
      ...spec,
      title: truncateTitle(title),
      brief: `${truncateTitle(title) === title ? '' : step.text}\n\n${formatBrief(step)}`,
      kind: isLeaf ? 'task' : 'milestone',
      parent: parents.get(step) ?? outerParent,
      after: deduplicateItems(after.flatMap((other) => (typeof other === 'string' ? other : (ids.get(other) ?? [])))),
      criteria: isLeaf && !hasCriteria(spec) ? [title] : spec.criteria,
    });
    const number = `${index + 1}`.padStart(`${steps.length}`.length, '0');
    return { path: findAvailablePath(repo, directory, `${number} ${title}`, id), text };
  });
  requireAcyclic(taskGraph, await Promise.all(files.map(({ text, path }) => parseTaskText(text, path))));
  return files;
}

/** Writes the files to a staging directory that git and ctx ignore, then publishes them with one atomic rename. */
export async function writePlan({ root }: Repo, fileChanges: FileChange[]): Promise<void> {
  const stagingDirectory = `${TASKS_DIRECTORY}/.ctx-staging`;
  const planDirectory = getDirectory(fileChanges[0]!.path);
  const removeStagingDirectory = () => rmSync(join(root, stagingDirectory), { recursive: true, force: true });
  removeStagingDirectory();
  try {
    writeFileAtomic(root, `${stagingDirectory}/.gitignore`, '*\n');
    for (const { path, after } of fileChanges)
      writeFileAtomic(root, `${stagingDirectory}/plan/${getBaseName(path)}`, after);
    runFileOperation('create', planDirectory, () =>
      renameSync(join(root, stagingDirectory, 'plan'), join(root, planDirectory)),
    );
  } finally {
    removeStagingDirectory();
  }
}
