/** Findings from a file's commit history. */
import type { CommitHistory } from '../../history/history.js';
import { computeOwnership } from '../../history/ownership.js';
import { formatCount } from '../../util/text.js';
import type { HealthFinding } from './rules.js';

const YEAR_DAYS = 365;
/** The number of commits in the last year at which churn is reported and ownership is evaluated. */
const MIN_RECENT_COMMITS = 12;
const MIN_RECENT_FIXES = 3;
/** The minimum share of a file's recent commits that its top author needs to be its owner. */
const MIN_OWNER_SHARE = 0.25;

/**
 * Lists the history findings of `file`. `one-owner` is not reported if `teamSize` is at most 2, because it would apply
 * to most files.
 */
export function listHistoryFindings(history: CommitHistory, file: string, teamSize: number): HealthFinding[] {
  const commits = history.getCommits(file);
  const recentCommits = commits.filter((commit) => history.getAgeInDays(commit) <= YEAR_DAYS);
  const fixes = recentCommits.filter(({ isFix }) => isFix);
  const findings: HealthFinding[] = [];
  const addFinding = (rule: HealthFinding['rule'], message: string) => findings.push({ rule, file, message });
  if (fixes.length >= MIN_RECENT_FIXES) {
    addFinding(
      'past-fixes',
      `${fixes.length} fixes in the last year, most recently ${fixes[0]!.id.slice(0, 9)} "${fixes[0]!.subject}".`,
    );
  }
  if (recentCommits.length < MIN_RECENT_COMMITS) return findings;
  addFinding('churn', `${recentCommits.length} commits in the last year.`);
  const { authors } = computeOwnership(history, recentCommits);
  if (authors[0]!.share < MIN_OWNER_SHARE) {
    addFinding(
      'no-owner',
      `${formatCount(authors.length, 'author')} in the last year, none with more than ${formatCount(authors[0]!.commits, 'commit')}.`,
    );
  }
  if (teamSize > 2 && commits.every(({ author }) => author === commits[0]!.author)) {
    addFinding('one-owner', `${commits[0]!.author} made all ${commits.length} commits to this file.`);
  }
  return findings;
}
