/** Reduces the log to the commits that changed files which still exist, in the compact form that is cached. */

import { isArtifact } from '../platform/fs/layout.js';
import { readCloneFilter } from '../platform/git/config.js';
import type { LoggedCommit } from '../platform/git/log.js';
import { getOrAdd } from '../util/collections.js';
import { listCommit } from '../workspace/listing.js';
import type { Repo } from '../workspace/repo.js';
import { resolveAuthorNames } from './authors.js';
import type { HistoryInputs } from './cache-inputs.js';
import { MAX_COMMITS, readLog } from './log.js';
import { mapEditsToCurrentPaths } from './renames.js';

export interface LogSummary {
  /** The string table of authors and paths, which `rows` refers to by index. */
  names: string[];
  rows: [id: string, time: number, subject: string, isFix: boolean, author: number, ...files: number[]][];
  /** `Commit.reusedPaths` by commit id, for the few commits that have any. */
  reusedPaths?: Record<string, string[]>;
  warning?: string;
}

/**
 * The maximum file count of an analyzed commit. A larger commit is assumed to be a reformatting, a code import or a
 * mass rename.
 */
const MAX_FILES_PER_COMMIT = 50;
const FIX_SUBJECT = /\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|regression|crash(?:es)?)\b/i;
const NON_DEFECT_SUBJECT =
  /^(?:docs?|tests?|chore|ci|build|style|feat|refactor|perf)\b(?:\(.*?\))?!?:|\b(?:typos?|spelling|lint(?:er|ing)?|formatting|docstrings?|docs|readme|comments?)\b/i;

function isBulkCommit({ changes }: LoggedCommit): boolean {
  return changes.filter(([, path]) => !isArtifact(path)).length > MAX_FILES_PER_COMMIT;
}

export async function summarizeLog(
  repo: Repo,
  { head, shallowBoundary, ignoredCommits }: HistoryInputs,
): Promise<LogSummary> {
  const filter = await readCloneFilter(repo.root);
  if (filter?.includes('tree:')) {
    return { names: [], rows: [], warning: 'No history: a treeless partial clone cannot be read offline.' };
  }
  const log = await readLog(repo, head, shallowBoundary, filter === undefined);
  const currentPaths = new Set(listCommit(repo.root, head).files.keys());
  const edits = mapEditsToCurrentPaths(log, currentPaths);
  const reusedPaths: LogSummary['reusedPaths'] = {};
  const authors = await resolveAuthorNames(
    repo.root,
    log.map(({ author }) => author),
  );
  const ignored = new Set(ignoredCommits.match(/^[\da-f]{40,64}/gm));
  const names = new Map<string, number>();
  const internName = (name: string) => getOrAdd(names, name, () => names.size);
  const rows = log.flatMap((commit, index): LogSummary['rows'] => {
    const { id, time, subject } = commit;
    const author = authors.get(commit.author);
    const files = edits[index]!.filter((path) => !isArtifact(path));
    if (author === undefined || files.length === 0 || ignored.has(id) || isBulkCommit(commit)) return [];
    const reused = commit.changes.filter(
      ([status, path]) => status === 'M' && currentPaths.has(path) && !edits[index]!.includes(path),
    );
    if (reused.length > 0) reusedPaths[id] = reused.map(([, path]) => path);
    return [
      [
        id,
        time,
        subject,
        FIX_SUBJECT.test(subject) && !NON_DEFECT_SUBJECT.test(subject),
        internName(author),
        ...files.map(internName),
      ],
    ];
  });
  const shallowWarning = shallowBoundary && 'History is incomplete in a shallow clone. Run `git fetch --unshallow`.';
  const truncationWarning =
    log.length === MAX_COMMITS ? `History is truncated to the latest ${MAX_COMMITS} commits.` : undefined;
  return { names: [...names.keys()], rows, reusedPaths, warning: shallowWarning || truncationWarning };
}
