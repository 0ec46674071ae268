/** Serializes changes to tasks and reviews: reads, plans and writes under one lock. */

import { Refusal } from '../../util/errors.js';
import { decodeText } from '../../util/text.js';
import { type Repo, requireInitialisedRepo } from '../../workspace/repo.js';
import { computeRevision } from '../records/digests.js';
import type { FrontMatterFields } from '../records/document.js';
import { editFrontMatter } from '../records/edit-front-matter.js';
import { createFile, runWithLock, updateFile } from '../records/store.js';
import { loadReviews } from '../reviews/load.js';
import { loadTasks } from './load.js';
import { TASKS_DIRECTORY, type TaskDetail } from './task.js';

interface VersionedRecord {
  id: string;
  path: string;
  revision: string;
}

/** A new file, or changes to the front matter of a record as it was read. */
export type RecordEdit = { path: string; text: string } | { record: VersionedRecord; changes: FrontMatterFields };

export interface FileChange {
  path: string;
  before: string;
  after: string;
}

export interface RecordTransaction {
  open(): Promise<Repo>;
  dryRun?: boolean;
}

export function requireRevision({ id, path, revision }: VersionedRecord, expected: string | undefined): void {
  if (expected === undefined || expected === revision) return;
  throw new Refusal(
    {
      file: path,
      message: `${id} has changed: expected revision ${expected}, found ${revision}.`,
      remedy: 'Read the record again, then retry the command if it still applies.',
    },
    { revision },
  );
}

/** Creates an edit that applies `changes` and appends `event` to the task's history. */
export function createTaskEdit(task: TaskDetail, event: string, changes: FrontMatterFields): RecordEdit {
  const line = `${new Date().toISOString().slice(0, 10)} ${event}`;
  return { record: task, changes: { ...changes, history: [...task.history, line] } };
}

/** Returns undefined for an empty list, so that the field is omitted from the record. */
export function omitEmptyList<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}

function previewEdit(repo: Repo, edit: RecordEdit): FileChange {
  if ('text' in edit) return { path: edit.path, before: '', after: edit.text };
  const { path } = edit.record;
  const before = repo.snapshot.readText(path);
  return { path, before, after: editFrontMatter(before, edit.changes, path) };
}

async function writeEdit(repo: Repo, edit: RecordEdit): Promise<void> {
  if ('text' in edit) return createFile(repo, edit.path, edit.text);
  const { record, changes } = edit;
  await updateFile(repo, record.path, (raw) => {
    // A text editor may have changed the file without acquiring the lock.
    requireRevision({ ...record, revision: computeRevision(decodeText(Buffer.from(raw))) }, record.revision);
    return editFrontMatter(raw, changes, record.path);
  });
}

async function writeEdits(repo: Repo, _fileChanges: FileChange[], edits: RecordEdit[]): Promise<void> {
  for (const edit of edits) await writeEdit(repo, edit);
}

/**
 * Plans edits with `planEdits` and writes them in order under the lock. An edit that depends on the other edits must be
 * last.
 */
export async function runTransaction(
  { open, dryRun }: RecordTransaction,
  planEdits: (repo: Repo) => Promise<RecordEdit[]>,
  writeAll = writeEdits,
): Promise<FileChange[]> {
  const initialRepo = await open();
  requireInitialisedRepo(initialRepo);
  // A dry run warms the caches and loads modules first, to minimize the time for which the lock is held.
  await Promise.all([loadTasks(initialRepo), loadReviews(initialRepo)]);
  const plannedEdits = await planEdits(initialRepo);
  if (dryRun) return plannedEdits.map((edit) => previewEdit(initialRepo, edit));
  return runWithLock(initialRepo, TASKS_DIRECTORY, async () => {
    const repo = await open();
    const edits = await planEdits(repo);
    const fileChanges = edits.map((edit) => previewEdit(repo, edit));
    await writeAll(repo, fileChanges, edits);
    return fileChanges;
  });
}
