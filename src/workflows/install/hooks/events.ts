/** The git hooks that ctx installs. */

/** These hooks run the gate on the index, and can block a commit. `git am` runs only `pre-applypatch`. */
const COMMIT_HOOKS = ['pre-commit', 'pre-merge-commit', 'pre-applypatch'] as const;

/** These hooks follow git operations that run no commit hook, and only print warnings. */
const WARNING_HOOKS = ['post-merge', 'post-rewrite', 'post-checkout'] as const;

export const GIT_HOOKS = [...COMMIT_HOOKS, ...WARNING_HOOKS];
export type GitHook = (typeof GIT_HOOKS)[number];

export function isCommitHook(hook: GitHook): boolean {
  return hook.startsWith('pre-');
}
