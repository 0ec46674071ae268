/** Defines the `ctx owners` command. */
import { readCodeOwners } from '../history/code-owners.js';
import { loadHistory } from '../history/history.js';
import { computeOwnership, listCommitsForPaths } from '../history/ownership.js';
import { groupBy } from '../util/collections.js';
import { formatCount } from '../util/text.js';
import { defineCommand } from './command.js';
import { resolvePathArgument } from './shared/resolve-path.js';

export interface AuthorSummary {
  name: string;
  commits: number;
  /** The author's fraction of all commits, from 0 to 1. */
  share: number;
  /** The UTC date of the author's latest commit. */
  lastCommit: string;
}

export interface CodeOwnerGroup {
  /** The owners from CODEOWNERS. Empty for files that have no owner. */
  owners: string[];
  /** The number of files with exactly these owners. */
  files: number;
}

export interface OwnersResult {
  path: string;
  commits: number;
  /** The commit authors, in descending order of commit count. */
  authors: AuthorSummary[];
  /** The author with the highest recency-weighted commit count. */
  recentOwner: string | null;
  /** The minimum number of authors who together made 80% of the commits. */
  busFactor: number | null;
  /** The files grouped by CODEOWNERS owners. Empty if the repository has no CODEOWNERS file. */
  codeOwners: CodeOwnerGroup[];
  /** A warning that the git history is missing or incomplete. */
  warning?: string;
}

const MAX_SHOWN_AUTHORS = 10;

export default defineCommand({
  summary: 'Show the authors, recent owner, bus factor and CODEOWNERS of a file or directory.',
  effect: 'read',
  parameters: { path: { type: 'string', positional: true, default: '.', description: 'A file or directory.' } },
  async run(input, session): Promise<OwnersResult> {
    const repo = await session.open();
    const { path, files } = resolvePathArgument(repo, session.cwd, input.path);
    const history = await loadHistory(repo);
    const getOwners = readCodeOwners(repo);
    const filesByOwners = getOwners && [...groupBy(files, (file) => getOwners(file).join(' '))];
    const { commits, authors, recentOwner, busFactor } = computeOwnership(history, listCommitsForPaths(history, files));
    return {
      path: path || '.',
      commits,
      authors,
      recentOwner,
      busFactor,
      codeOwners: (filesByOwners ?? []).map(([, ownedFiles]) => ({
        owners: getOwners!(ownedFiles[0]!),
        files: ownedFiles.length,
      })),
      warning: history.warning,
    };
  },
  text({ path, commits, authors, recentOwner, busFactor, codeOwners, warning }) {
    const summary = recentOwner
      ? `${formatCount(commits, 'commit')} by ${formatCount(authors.length, 'author')}. Recent owner: ${recentOwner}. Bus factor: ${busFactor}.`
      : 'unknown (no commits found; bot commits and bulk commits are excluded).';
    const authorLines = authors.slice(0, MAX_SHOWN_AUTHORS).map(({ name, commits: commitCount, share, lastCommit }) => {
      return `${`${Math.round(share * 100)}`.padStart(3)}%  ${name}: ${formatCount(commitCount, 'commit')}, most recently on ${lastCommit}`;
    });
    const omittedLines =
      authors.length > MAX_SHOWN_AUTHORS
        ? [`… and ${authors.length - MAX_SHOWN_AUTHORS} more (use --json to list all).`]
        : [];
    return [
      { lines: [`${path}: ${summary}`, ...(warning ? [warning] : [])] },
      { title: 'Authors', lines: [...authorLines, ...omittedLines] },
      {
        title: 'CODEOWNERS',
        lines: codeOwners.map(
          ({ owners, files }) => `${owners.join(' ') || '(no owner)'}: ${formatCount(files, 'file')}`,
        ),
      },
    ];
  },
});
