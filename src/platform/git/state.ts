/** Locates files in the git directory, and reads the state of the clone. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { runGit, runGitSync, splitLines } from './command.js';

/**
 * Returns the absolute path of each of `names` in the git directory, honouring linked worktrees and `core.hooksPath`.
 */
export function resolveGitPaths(root: string, names: string[]): string[] {
  const output = runGitSync(root, ['rev-parse', ...names.flatMap((name) => ['--git-path', name])]);
  return splitLines(output).map((path) => resolve(root, path));
}

/** Returns the name of the current branch, or undefined if HEAD is detached. */
async function readCurrentBranch(root: string): Promise<string | undefined> {
  return splitLines(await runGit(root, ['branch', '--show-current']))[0];
}

/** Whether a rebase is in progress. Modifying an artifact would interrupt the rebase. */
export async function isRebasing(root: string): Promise<boolean> {
  // The state directory still exists during the last hook, when HEAD is already back on its branch.
  return (
    resolveGitPaths(root, ['rebase-merge', 'rebase-apply']).some((directory) => existsSync(directory)) &&
    !(await readCurrentBranch(root))
  );
}

export async function isShallowClone(root: string): Promise<boolean> {
  return (await runGit(root, ['rev-parse', '--is-shallow-repository'])).trim() === 'true';
}

/** Returns the name and a URL of each remote, one pair per line. */
export function describeRemotes(root: string): Promise<string> {
  return runGit(root, ['remote', '--verbose']);
}

/**
 * Returns the default branch. In priority order: the default branch of `origin`, `main` or `master`, then the current
 * branch.
 */
export async function detectDefaultBranch(root: string): Promise<string> {
  const findRef = async (format: string, ...refs: string[]) =>
    splitLines(await runGit(root, ['for-each-ref', `--format=${format}`, ...refs]))[0];
  return (
    (await findRef('%(symref:lstrip=3)', 'refs/remotes/origin/HEAD')) ||
    (await findRef('%(refname:lstrip=2)', 'refs/heads/main', 'refs/heads/master')) ||
    (await readCurrentBranch(root)) ||
    'main'
  );
}
