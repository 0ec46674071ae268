// The ground truth for the defect score: the bug-fix commits of the year after a snapshot.
import { runGit } from '../../bench/support/machine.mjs';
import { listCommits } from './checkout.mjs';

const SECONDS_PER_YEAR = 365 * 86_400;
const MAX_FILES_PER_FIX = 50;
const TOP_FRACTION = 0.2;

/**
 * This predicate is independent of ctx's fix classifier, so that a change to the classifier cannot change the ground
 * truth.
 */
const isFix = (subject) =>
  /\b(fix(e[sd])?|bug(fix)?)\b/i.test(subject) &&
  !/^(docs?|tests?|chore|ci|style|feat)\b|\b(typos?|lint)\b/i.test(subject);

/** Returns the files of each fix commit in `start..end`, by their paths at `start`. */
function listFixes(repository, start, end) {
  const originalPaths = new Map();
  return listCommits(repository, ['--reverse', '--no-merges', '-M', `${start}..${end}`]).flatMap(
    ({ subject, changes }) => {
      const paths = changes.map(({ path, newPath }) => {
        const originalPath = originalPaths.get(path) ?? path;
        if (newPath) originalPaths.set(newPath, originalPath);
        return originalPath;
      });
      return isFix(subject) && paths.length <= MAX_FILES_PER_FIX ? [paths] : [];
    },
  );
}

/** Returns up to `yearCount` snapshots before HEAD, a year apart and oldest first, each with the next year's fixes. */
export function listYearlySnapshots(repository, yearCount) {
  const headTime = Number(runGit(repository, ['log', '-1', '--format=%ct']));
  const snapshots = [];
  for (let year = 1; year <= yearCount; year++) {
    const before = `--before=@${headTime - year * SECONDS_PER_YEAR}`;
    const commit = runGit(repository, ['rev-list', '-1', '--first-parent', before, 'HEAD']);
    if (!commit) break;
    snapshots.unshift({ commit, fixes: listFixes(repository, commit, snapshots[0]?.commit ?? 'HEAD') });
  }
  if (snapshots.length === 0) throw new Error(`Cannot evaluate ${repository}: it has less than a year of history.`);
  return snapshots;
}

export function countFixesInFiles(fixes, files) {
  const paths = new Set(files.map(({ path }) => path));
  return fixes.filter((fixedPaths) => fixedPaths.some((path) => paths.has(path))).length;
}

/** Returns the top 20% of `files` by `getScore`. Ties are in path order. */
export function selectTopFiles(files, getScore) {
  return files
    .toSorted((a, b) => getScore(b) - getScore(a) || (a.path < b.path ? -1 : 1))
    .slice(0, Math.ceil(files.length * TOP_FRACTION));
}
