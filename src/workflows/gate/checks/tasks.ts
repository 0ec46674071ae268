/** Checks that task and review files parse, and contain only changes that the commands permit. */

import { loadReviews } from '../../../knowledge/reviews/load.js';
import { listBlockers, type ReviewRecord } from '../../../knowledge/reviews/reviews.js';
import { computeSpecDigest } from '../../../knowledge/tasks/digests.js';
import { validateTasks } from '../../../knowledge/tasks/integrity.js';
import { loadTasks, readTask } from '../../../knowledge/tasks/load.js';
import { TASKS_DIRECTORY, type Task } from '../../../knowledge/tasks/task.js';
import type { TaskGraph } from '../../../knowledge/tasks/task-graph.js';
import { isInside } from '../../../util/paths.js';
import type { ChangeSet } from '../../../workspace/change.js';
import type { GateCheck, RuleViolation } from '../check.js';

/**
 * Detects violations that require the base version: a debt task was dropped, or frozen criteria were replaced together
 * with their digest.
 */
function validateTaskChange(baseTask: Task, currentTask: Task | undefined): RuleViolation | undefined {
  const file = currentTask?.path ?? baseTask.path;
  if (baseTask.kind === 'debt' && baseTask.status !== 'done' && currentTask?.kind !== 'debt') {
    const remedy = 'Restore the task, then complete it or run `ctx task defer`.';
    return {
      rule: 'task-debt-dropped',
      file,
      message: `Open debt task ${baseTask.id} (${baseTask.title}) was dropped.`,
      remedy,
    };
  }
  if (
    !currentTask ||
    !baseTask.frozen ||
    baseTask.altered ||
    currentTask.altered ||
    currentTask.amended > baseTask.amended
  )
    return undefined;
  if (currentTask.frozen && computeSpecDigest(currentTask) === computeSpecDigest(baseTask)) return undefined;
  const remedy = 'Restore the file, then change it with `ctx task amend`.';
  return {
    rule: 'task-edited',
    file,
    message: `The frozen criteria of ${baseTask.id} were replaced without an amendment.`,
    remedy,
  };
}

async function validateTaskChanges(taskGraph: TaskGraph, change: ChangeSet | undefined): Promise<RuleViolation[]> {
  if (!change?.base || !change.files.some((path) => isInside(path, TASKS_DIRECTORY))) return [];
  const isUnreadable = ({ path }: Task) => taskGraph.unreadable.some(({ file }) => file === path);
  const { tasks } = await loadTasks(change.base);
  return tasks.flatMap((baseTask) =>
    isUnreadable(baseTask)
      ? []
      : (validateTaskChange(baseTask, taskGraph.resolveLink(baseTask.id) ?? taskGraph.resolveLink(baseTask.path)) ??
        []),
  );
}

function validateReview(taskGraph: TaskGraph, review: ReviewRecord): RuleViolation[] {
  const [task, file] = [taskGraph.resolveLink(review.task), review.path];
  if (review.task && !task) {
    return [
      {
        rule: 'task-link',
        file,
        message: `"${review.task}" does not match exactly one task.`,
        remedy: 'Use the full id of the task, or delete this review.',
      },
    ];
  }
  return (task?.status === 'done' ? listBlockers(review) : []).map(({ number, text }) => ({
    rule: 'task-blocker-open',
    file,
    message: `${task!.id} is done, but a blocker is open: ${text}`,
    remedy: `Reopen the task, or run \`ctx review resolve ${review.id} ${number}\`.`,
  }));
}

export const taskIntegrityCheck: GateCheck = {
  rules: {
    'task-edited': {
      severity: 'error',
      description: "A task's frozen criteria or status were edited manually.",
    },
    'task-checkpoint': { severity: 'error', description: "A closed parent's children differ from its checkpoint." },
    'task-link': { severity: 'error', description: 'A task has a dangling reference or a dependency cycle.' },
    'task-debt-dropped': {
      severity: 'error',
      description: 'The change deletes an open debt task, or changes its kind.',
    },
    'task-blocker-open': { severity: 'error', description: 'A completed task has a review with an open blocker.' },
  },
  async run(repo, change) {
    const [taskGraph, { reviews, unreadable }] = [await loadTasks(repo), await loadReviews(repo)];
    const violations = validateTasks(taskGraph).map(async ({ task, field, ...violation }) => {
      return { ...violation, file: task.path, line: (await readTask(repo, task)).fieldLines[field] };
    });
    return [
      ...[...taskGraph.unreadable, ...unreadable].map((problem) => ({
        ...problem,
        rule: 'record-invalid',
        file: problem.file!,
      })),
      ...(await Promise.all(violations)),
      ...reviews.flatMap((review) => validateReview(taskGraph, review)),
      ...(await validateTaskChanges(taskGraph, change)),
    ];
  },
};
