/** Reads the commits reachable from HEAD. Each commit is read from git once, and then cached. */

import { type LoggedCommit, listAncestors, readCommits } from '../platform/git/log.js';
import type { Repo } from '../workspace/repo.js';

export const MAX_COMMITS = 100_000;
const CACHE_ENTRY = 'history/log.json';
const BATCH_SIZE = 5000;

/**
 * Returns non-merge commits, children before parents. The `boundary` commits of a shallow clone appear to add every
 * file, and are excluded. If `hasBlobs` is false, only exact renames are detected, because similarity detection would
 * trigger a fetch.
 */
export async function readLog(repo: Repo, head: string, boundary: string, hasBlobs: boolean): Promise<LoggedCommit[]> {
  const excludedIds = new Set(boundary.split('\n'));
  const ids = (await listAncestors(repo.root, head, MAX_COMMITS)).filter((id) => !excludedIds.has(id));
  const commitsById = new Map(repo.cache.readJson<LoggedCommit[]>(CACHE_ENTRY)?.map((commit) => [commit.id, commit]));
  const missing = ids.filter((id) => !commitsById.has(id));
  for (let offset = 0; offset < missing.length; offset += BATCH_SIZE) {
    for (const commit of await readCommits(repo.root, missing.slice(offset, offset + BATCH_SIZE), hasBlobs))
      commitsById.set(commit.id, commit);
    repo.reporter.progress('Reading history', Math.min(offset + BATCH_SIZE, missing.length), missing.length);
  }
  // Commits of other branches remain cached, so that they are reused after a branch switch.
  if (missing.length > 0) repo.cache.writeJson(CACHE_ENTRY, [...commitsById.values()].slice(-2 * MAX_COMMITS));
  return ids.map((id) => commitsById.get(id)!);
}
