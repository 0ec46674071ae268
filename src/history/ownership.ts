/** Computes the ownership of files from their commit authors. */
import { compareText, groupBy } from '../util/collections.js';
import { type Commit, type CommitHistory, formatUtcDate } from './history.js';

interface OwnershipSummary {
  commits: number;
  /** The authors, by descending commit count. `lastCommit` is a UTC date. */
  authors: { name: string; commits: number; share: number; lastCommit: string }[];
  /** The author with the highest recency-weighted commit count. */
  recentOwner: string | null;
  /** The minimum number of authors who together made 80% of the commits. */
  busFactor: number | null;
}

export function listCommitsForPaths(history: CommitHistory, paths: string[]): Commit[] {
  return [...new Set(paths.flatMap((path) => history.getCommits(path)))];
}

export function computeOwnership(history: CommitHistory, commits: Commit[]): OwnershipSummary {
  const byAuthor = [...groupBy(commits, ({ author }) => author)].sort(
    ([a, commitsA], [b, commitsB]) => commitsB.length - commitsA.length || compareText(a, b),
  );
  const authors = byAuthor.map(([name, authorCommits]) => ({
    name,
    commits: authorCommits.length,
    share: authorCommits.length / commits.length,
    lastCommit: formatUtcDate(authorCommits.reduce((latest, { time }) => Math.max(latest, time), 0)),
  }));
  const weights = byAuthor.map(([, authorCommits]) => history.sumRecencyWeights(authorCommits));
  let cumulativeCount = 0;
  const thresholdIndex = authors.findIndex((author) => {
    cumulativeCount += author.commits;
    return cumulativeCount * 5 >= commits.length * 4;
  });
  return {
    commits: commits.length,
    authors,
    recentOwner: authors[weights.indexOf(Math.max(...weights))]?.name ?? null,
    busFactor: thresholdIndex + 1 || null,
  };
}
