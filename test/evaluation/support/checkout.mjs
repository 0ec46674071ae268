// Checks out commits in temporary clones, so that an evaluation never modifies the input repository.
import { runGit, runInClone } from '../../bench/support/machine.mjs';

export function checkOutCommit(root, commit) {
  runGit(root, ['checkout', '--quiet', '--force', '--detach', commit]);
}

/** Calls `callback` with the root of a clone at `commit`. The clone has no refs, so later commits are unreachable. */
export function runAtCommit(repository, commit, callback) {
  return runInClone(repository, (root) => {
    checkOutCommit(root, commit);
    const deletions = runGit(root, ['for-each-ref', '--format=delete %(refname)']);
    runGit(root, ['update-ref', '--no-deref', '--stdin'], deletions && `${deletions}\n`);
    return callback(root);
  });
}

export function listTrackedFiles(root) {
  return runGit(root, ['ls-files', '-z']).split('\0').filter(Boolean);
}

/** Returns the commits that `git log` selects with `logArguments`, each with its changed paths. */
export function listCommits(root, logArguments) {
  const log = runGit(root, [
    '-c',
    'core.quotePath=false',
    'log',
    '--name-status',
    '--format=%x00%H%x09%s',
    ...logArguments,
  ]);
  return log
    .split('\0')
    .slice(1)
    .map((entry) => {
      const [[id, ...subjectParts], ...changes] = entry
        .split('\n')
        .filter(Boolean)
        .map((line) => line.split('\t'));
      return {
        id,
        subject: subjectParts.join('\t'),
        changes: changes.map(([status, path, newPath]) => ({ status, path, newPath })),
      };
    });
}
