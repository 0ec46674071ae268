/** Files that tend to change in the same commits. */
import { compareText } from '../util/collections.js';
import type { CommitHistory } from './history.js';

export interface CoChangedFile {
  path: string;
  /** The number of the queried file's last `outOf` commits that also changed this file. */
  together: number;
  outOf: number;
}

/** The number of a file's most recent commits that are counted, because coupling changes over time. */
const RECENT_COMMIT_COUNT = 50;
const MIN_SHARED_COMMITS = 3;

/** Returns the files that changed in at least `minFraction` of the recent commits to `path`, most frequent first. */
export function findCoChangedFiles(history: CommitHistory, path: string, minFraction = 0.5): CoChangedFile[] {
  const commits = history.getCommits(path).slice(0, RECENT_COMMIT_COUNT);
  const counts = new Map<string, number>();
  for (const { files } of commits)
    for (const otherPath of files) counts.set(otherPath, (counts.get(otherPath) ?? 0) + 1);
  return [...counts]
    .filter(
      ([otherPath, sharedCount]) =>
        otherPath !== path && sharedCount >= Math.max(MIN_SHARED_COMMITS, minFraction * commits.length),
    )
    .map(([otherPath, sharedCount]) => ({ path: otherPath, together: sharedCount, outOf: commits.length }))
    .sort((a, b) => b.together - a.together || compareText(a.path, b.path));
}
