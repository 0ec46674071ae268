/**
 * The ancestors of HEAD that changed files which still exist. Only queries use the history; artifacts must not depend
 * on it.
 */
import { appendValueToGroup, memoizeWeak } from '../util/collections.js';
import { computeDigest } from '../util/text.js';
import { getExcludeMatcher } from '../workspace/exclude.js';
import type { Repo } from '../workspace/repo.js';
import { type HistoryInputs, readHistoryInputs } from './cache-inputs.js';
import type { LogSummary } from './summarize-log.js';

export interface Commit {
  id: string;
  /** The commit time, in Unix seconds. */
  time: number;
  subject: string;
  /** Whether the subject describes a bug fix. */
  isFix: boolean;
  author: string;
  /** The added or edited files that still exist in HEAD, by their paths in HEAD. */
  files: string[];
  /** Edited paths that a different, newer file occupies in HEAD, as when a file is split by renaming it first. */
  reusedPaths?: string[];
}

const CACHE_ENTRY = 'history/digest.json';
const SECONDS_PER_DAY = 86_400;
const HALF_LIFE_DAYS = 180;

/** Formats `time`, in Unix seconds, as `YYYY-MM-DD`. */
export function formatUtcDate(time: number): string {
  return new Date(time * 1000).toISOString().slice(0, 10);
}

export class CommitHistory {
  readonly #byFile = new Map<string, Commit[]>();

  constructor(
    /**
     * The commits, newest first. Excludes merges, bot commits, bulk commits, and commits that edit only excluded files.
     */
    readonly commits: Commit[],
    /** HEAD's commit time. Ages are relative to it, so that results do not depend on the wall clock. */
    readonly now: number,
    /** A warning that the history is missing or incomplete. Results that depend on the history include it. */
    readonly warning?: string,
    /**
     * Whether even recent commits may be missing, as in a shallow clone. A file without commits may then still be
     * active.
     */
    readonly isPartial = false,
  ) {
    for (const commit of commits) for (const path of commit.files) appendValueToGroup(this.#byFile, path, commit);
  }

  getCommits(path: string): Commit[] {
    return this.#byFile.get(path) ?? [];
  }

  getAgeInDays({ time }: Commit): number {
    return Math.max(this.now - time, 0) / SECONDS_PER_DAY;
  }

  /** Sums the weights of `commits`. A weight starts at 1 and halves every `halfLifeDays`. */
  sumRecencyWeights(commits: Commit[], halfLifeDays = HALF_LIFE_DAYS): number {
    return commits.reduce((sum, commit) => sum + 0.5 ** (this.getAgeInDays(commit) / halfLifeDays), 0);
  }
}

async function loadLogSummary(repo: Repo, inputs: HistoryInputs): Promise<LogSummary> {
  const key = computeDigest(JSON.stringify(inputs));
  const cached = repo.cache.readJson<LogSummary & { key: string }>(CACHE_ENTRY);
  if (cached?.key === key) return cached;
  const summary = await (await import('./summarize-log.js')).summarizeLog(repo, inputs);
  repo.cache.writeJson(CACHE_ENTRY, { key, ...summary });
  return summary;
}

/** If no history is available, returns an empty `CommitHistory` with a warning instead of throwing. */
export const loadHistory = memoizeWeak(async (repo: Repo): Promise<CommitHistory> => {
  if (!repo.snapshot.inGit) return new CommitHistory([], 0, 'No history: not a git repository.');
  const inputs = readHistoryInputs(repo.root);
  if (!inputs) return new CommitHistory([], 0, 'No history: the repository has no commits.');
  const { names, rows, reusedPaths, warning } = await loadLogSummary(repo, inputs);
  const isExcluded = getExcludeMatcher(repo);
  const commits = rows.flatMap(([id, time, subject, isFix, author, ...fileIndexes]) => {
    const files = fileIndexes.map((index) => names[index]!).filter((path) => !isExcluded(path));
    if (files.length === 0) return [];
    return {
      id,
      time,
      subject,
      isFix,
      author: names[author]!,
      files,
      reusedPaths: reusedPaths?.[id]?.filter((path) => !isExcluded(path)),
    };
  });
  return new CommitHistory(commits, inputs.time, warning, inputs.shallowBoundary !== '');
});
