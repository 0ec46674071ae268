/** Evaluates git's ignore rules and attributes for paths. */
import { runGitSync } from './command.js';

interface IgnoredPath {
  path: string;
  /** The ignore file that contains the matching rule. */
  file: string;
  line: number;
  pattern: string;
}

/** Returns the `paths` that git ignores, excluding tracked files. A directory in `paths` must end in a slash. */
export function findIgnoredPaths(root: string, paths: string[]): IgnoredPath[] {
  if (paths.length === 0) return [];
  // `git check-ignore` exits with code 1 if no path matches, and with code 128 for a path under a symlink. Neither code
  // is a failure.
  const options = { input: paths.join('\0'), maxExitCode: 128 };
  const stdout = runGitSync(root, ['check-ignore', '--verbose', '-z', '--stdin'], options).toString();
  return [...stdout.matchAll(/([^\0]*)\0(\d+)\0([^\0]*)\0([^\0]*)\0/g)]
    .map(([, file, line, pattern, path]) => ({ path: path!, file: file!, line: Number(line), pattern: pattern! }))
    .filter(({ pattern }) => !pattern.startsWith('!'));
}

/** Returns every attribute that is specified for one of `paths`. */
export function readAttributes(root: string, paths: string[]): { path: string; attribute: string; value: string }[] {
  const input = paths.map((path) => `${path}\0`).join('');
  const output = runGitSync(root, ['check-attr', '-z', '--all', '--stdin'], { input }).toString();
  return [...output.matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)].map(([, path, attribute, value]) => ({
    path: path!,
    attribute: attribute!,
    value: value!,
  }));
}
