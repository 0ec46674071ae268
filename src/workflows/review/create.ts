/** Creates a review file: an open review of a change, or a closed review of a task. */

import { findBaseCommit, findHeadCommit } from '../../knowledge/tasks/commits.js';
import { findTask, loadTasks } from '../../knowledge/tasks/load.js';
import {
  type FileChange,
  type RecordTransaction,
  requireRevision,
  runTransaction,
} from '../../knowledge/tasks/transaction.js';
import { requireMergeBase } from '../../platform/git/revisions.js';
import type { Repo } from '../../workspace/repo.js';
import { createFinding, resolveCitedLocation } from './findings.js';
import { createInitialBody } from './initial-body.js';
import {
  createReviewDraft,
  createVerdictFields,
  findReviewedTask,
  renderReviewFile,
  requireReviewableTask,
} from './review.js';

interface OpenReviewRequest {
  title?: string;
  task?: string;
  /** The base branch or commit. Defaults to the start commit of `task`, or else HEAD. */
  base?: string;
  resolveReviewer(repo: Repo): Promise<string>;
  notes: string;
}

interface TaskReviewRequest {
  task: string;
  expectRevision?: string;
  by: string;
  verdict: 'pass' | 'fail';
  /** The 1-based numbers of the reviewed criteria. An empty list selects all criteria. */
  criteria: string[];
  /** The review's findings. Each `rawLocation` is relative to `cwd` or to the repository root. */
  findings: { text: string; rawLocation?: string }[];
  cwd: string;
  notes?: string;
}

/**
 * Returns a memoized builder of the review body. A transaction plans its edits twice, but the change report is computed
 * once, before the lock is acquired.
 */
function createBodyBuilder(notes: string | undefined): (repo: Repo, base: string | undefined) => Promise<string> {
  let initialBody: string | undefined;
  return async (repo, base) => {
    initialBody ??= await createInitialBody(repo, base);
    return [notes, initialBody].filter(Boolean).join('\n\n');
  };
}

export function openReview(transaction: RecordTransaction, request: OpenReviewRequest): Promise<FileChange[]> {
  const buildBody = createBodyBuilder(request.notes);
  return runTransaction(transaction, async (repo) => {
    const [task, by] = [await findReviewedTask(repo, request), await request.resolveReviewer(repo)];
    if (task) await requireReviewableTask(repo, task, by);
    const base = request.base
      ? await requireMergeBase(repo.root, request.base)
      : await (task ? findBaseCommit(repo, await loadTasks(repo), task) : findHeadCommit(repo));
    const body = await buildBody(repo, base);
    const title = request.title ?? `Review: ${task?.title ?? `changes since ${request.base ?? 'HEAD'}`}`;
    return [renderReviewFile(repo, createReviewDraft({ title, task: task?.id, by, base, findings: [], body }))];
  });
}

/** Records a closed review of a task. Its findings are blockers if the verdict is `fail`, and minor otherwise. */
export function recordTaskReview(transaction: RecordTransaction, request: TaskReviewRequest): Promise<FileChange[]> {
  const { by, verdict, criteria, cwd } = request;
  const severity = verdict === 'fail' ? 'blocker' : 'minor';
  const buildBody = createBodyBuilder(request.notes);
  return runTransaction(transaction, async (repo) => {
    const task = await findTask(repo, request.task);
    requireRevision(task, request.expectRevision);
    await requireReviewableTask(repo, task, by);
    const base = await findBaseCommit(repo, await loadTasks(repo), task);
    const body = await buildBody(repo, base);
    const findings = await Promise.all(
      request.findings.map(async ({ text, rawLocation }) => {
        const at = rawLocation === undefined ? undefined : resolveCitedLocation(repo, cwd, rawLocation);
        return createFinding(repo, task, { severity, text, at });
      }),
    );
    const review = createReviewDraft({ title: `Review: ${task.title}`, task: task.id, by, base, findings, body });
    return [renderReviewFile(repo, { ...review, ...(await createVerdictFields(repo, review, verdict, criteria)) })];
  });
}
