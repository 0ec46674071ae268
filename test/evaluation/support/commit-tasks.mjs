// Derives ranking tasks from commits: the subject is the query, and the modified production files are the expected
// result.
import { checkOutCommit, listCommits, runAtCommit } from './checkout.mjs';
import { isProductionFile } from './file-roles.mjs';
import { sumBy } from './statistics.mjs';

export const DEFAULT_COMMIT_COUNT = 60;
const MAX_SEARCHED_COMMITS = 3000;
const MAX_EXPECTED_FILES = 3;
const MIN_QUERY_WORDS = 4;
const RANK_CUTOFF = 5;
const MAINTENANCE_SUBJECT = /^(build|bump|chore|ci|docs|merge|release|revert|style)\b|\btypos?\b/i;
const PULL_REQUEST_SUFFIX = / *\(#\d+\)$/;

/** Splits `text` into lowercase words of two or more characters, including at camel case boundaries. */
export function splitWords(text) {
  return text
    .split(/[^A-Za-z0-9]+|(?<=[a-z])(?=[A-Z])/)
    .filter((word) => word.length > 1)
    .map((word) => word.toLowerCase());
}

/** Returns the latest `commitCount` eligible commits, oldest first. */
function listTasks(repository, commitCount) {
  const tasks = [];
  const logArguments = ['--first-parent', '-m', '--no-renames', `--max-count=${MAX_SEARCHED_COMMITS}`];
  for (const { id, subject, changes } of listCommits(repository, logArguments)) {
    const query = subject.replace(PULL_REQUEST_SUFFIX, '');
    if (MAINTENANCE_SUBJECT.test(query) || splitWords(query).length < MIN_QUERY_WORDS) continue;
    const expected = changes.flatMap(({ status, path }) => (status === 'M' && isProductionFile(path) ? path : []));
    if (expected.length > 0 && expected.length <= MAX_EXPECTED_FILES) tasks.push({ id, query, expected });
  }
  if (tasks.length === 0) throw new Error(`Cannot derive tasks from ${repository}: it has no eligible commit.`);
  return tasks.slice(0, commitCount).reverse();
}

/**
 * Returns the results of `callback(root, task)`, called with each task's parent commit checked out. Tasks run oldest
 * first, so that ctx's cache never contains a later commit.
 */
export function mapTasks(repository, commitCount, callback) {
  const tasks = listTasks(repository, commitCount);
  return runAtCommit(repository, `${tasks[0].id}^`, async (root) => {
    const results = [];
    for (const task of tasks) {
      checkOutCommit(root, `${task.id}^`);
      results.push(await callback(root, task));
    }
    return results;
  });
}

/** Returns the fraction of `expected` that is in the first five elements of `ranked`. */
export function computeRecallAt5(ranked, expected) {
  return sumBy(ranked.slice(0, RANK_CUTOFF), (item) => expected.includes(item)) / expected.length;
}
