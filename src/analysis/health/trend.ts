/** Health over time, read from the artifacts in past commits. */
import { parse } from 'jsonc-parser';
import { formatUtcDate } from '../../history/history.js';
import { GENERATED_DIRECTORY } from '../../platform/fs/layout.js';
import { listFirstParentCommits } from '../../platform/git/log.js';
import { readBlobs } from '../../platform/git/objects.js';
import { findCommit } from '../../platform/git/revisions.js';
import { groupBy, sortBy } from '../../util/collections.js';
import { decodeText } from '../../util/text.js';
import { getExcludeMatcher } from '../../workspace/exclude.js';
import { listCommit } from '../../workspace/listing.js';
import type { Repo } from '../../workspace/repo.js';

export interface TrendPoint {
  commit: string;
  /** The commit date in UTC, as `YYYY-MM-DD`. */
  date: string;
  subject: string;
  /** The number of findings, in total and by rule code. */
  findings: number;
  byRule: Record<string, number>;
}

const HEALTH_DIRECTORY = `${GENERATED_DIRECTORY}/health`;
const MAX_POINTS = 20;

/** Returns an evenly spaced sample of `items` that includes the first and last items. */
function selectEvenlySpacedItems<T>(items: T[]): T[] {
  const step = Math.max((items.length - 1) / (MAX_POINTS - 1), 1);
  return Array.from({ length: Math.min(items.length, MAX_POINTS) }, (_, index) => items[Math.round(index * step)]!);
}

function readFindingRows(root: string, commit: string): { file?: string; rule?: string }[] | undefined {
  const { files } = listCommit(root, commit);
  if (!files.has(`${HEALTH_DIRECTORY}.md`)) return undefined;
  const blobs = [...files].flatMap(([path, { blob }]) =>
    path.startsWith(`${HEALTH_DIRECTORY}/`) && path.endsWith('.jsonl') ? blob! : [],
  );
  return readBlobs(root, blobs).flatMap((bytes) =>
    decodeText(bytes)
      .split('\n')
      .flatMap((line) => parse(line) ?? []),
  );
}

/**
 * Samples the first-parent commits that changed the findings, oldest first. `isIncluded` filters files by their path at
 * that commit.
 */
export async function loadHealthTrend(repo: Repo, isIncluded: (file: string) => boolean): Promise<TrendPoint[]> {
  if (!(await findCommit(repo.root, 'HEAD'))) return [];
  const isExcluded = getExcludeMatcher(repo);
  const commits = await listFirstParentCommits(repo.root, [HEALTH_DIRECTORY, `${HEALTH_DIRECTORY}.md`]);
  return selectEvenlySpacedItems(commits).flatMap(({ id: commit, time, subject }) => {
    const rows = readFindingRows(repo.root, commit)?.filter(
      ({ file }) => typeof file === 'string' && isIncluded(file) && !isExcluded(file),
    );
    if (!rows) return [];
    const byRule = sortBy(
      groupBy(rows, ({ rule }) => `${rule}`),
      ([rule]) => rule,
    ).map(([rule, ruleRows]) => [rule, ruleRows.length]);
    const point = { commit, date: formatUtcDate(time), subject };
    return { ...point, findings: rows.length, byRule: Object.fromEntries(byRule) };
  });
}
