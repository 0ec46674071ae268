/** Finds the git repository that contains a project. The project may be one of its subdirectories. */
import { Failure } from '../../util/errors.js';
import { findUp } from '../fs/layout.js';
import { toRelativePath } from '../fs/relative-path.js';

/** Returns the top-level directory of the work tree, and the path of `root` relative to it. Throws outside git. */
export function findGitRoot({ root }: { root: string }): { top: string; prefix: string } {
  const top = findUp(root, ['.git']);
  if (!top) throw new Failure({ message: `Not a git repository: ${root}.`, remedy: 'Run `git init` first.' });
  return { top, prefix: toRelativePath(top, root) };
}

/**
 * Returns the path of `root` relative to the top-level directory, with a trailing slash. Returns an empty string if
 * `root` is the top-level directory or is outside git.
 */
export function getGitPrefix(root: string): string {
  const prefix = toRelativePath(findUp(root, ['.git']) ?? root, root);
  return prefix && `${prefix}/`;
}
