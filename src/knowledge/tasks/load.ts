/** Loads the tasks, parsing only the files that changed. */

import { memoizeWeak } from '../../util/collections.js';
import { Failure } from '../../util/errors.js';
import { computeCachedPerFile } from '../../workspace/content-cache.js';
import type { Repo } from '../../workspace/repo.js';
import { partitionParseResults } from '../records/parse-result.js';
import { listRecordPaths } from '../records/read.js';
import { TASKS_DIRECTORY, type Task, type TaskDetail } from './task.js';
import { TaskGraph } from './task-graph.js';

const loadParsers = () => import('./parse.js');

export const loadTasks = memoizeWeak(async (repo: Repo): Promise<TaskGraph> => {
  const paths = listRecordPaths(repo, TASKS_DIRECTORY);
  const parsed = await computeCachedPerFile(
    repo,
    'tasks/tasks',
    paths,
    async () => (await loadParsers()).parseTaskSummary,
  );
  return new TaskGraph(...partitionParseResults(parsed));
});

/** Parses `text`, the current or proposed content of the task file at `path`. */
export async function parseTaskText(text: string, path: string): Promise<TaskDetail> {
  const { record, problems } = (await loadParsers()).parseTask(text, path);
  if (!record) throw new Failure(problems);
  return record;
}

export function readTask(repo: Repo, { path }: Task): Promise<TaskDetail> {
  return parseTaskText(repo.snapshot.readText(path), path);
}

/** Finds a task by id, id prefix or file name. */
export async function findTask(repo: Repo, reference: string): Promise<TaskDetail> {
  return readTask(repo, (await loadTasks(repo)).find(reference));
}
