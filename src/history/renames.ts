/** Tracks files across renames. */

import type { LoggedCommit } from '../platform/git/log.js';
import { getOrAdd } from '../util/collections.js';

/** The paths of one file, oldest first. */
type RenameChain = string[];

/**
 * Returns, for each commit of `log`, the paths in `currentPaths` of the files that it edited. Commits are processed
 * oldest first and old paths stay mapped, so that an edit on a branch without the rename is attributed to the same
 * file.
 */
export function mapEditsToCurrentPaths(log: LoggedCommit[], currentPaths: Set<string>): string[][] {
  const chainsByPath = new Map<string, RenameChain>();
  const edits = log.toReversed().map(({ changes }) =>
    changes.flatMap(([status, path, oldPath]): RenameChain[] => {
      // A new file may reuse the old path of a renamed file.
      if (status === 'A' && chainsByPath.get(path)?.at(-1) !== path) chainsByPath.delete(path);
      const chain = getOrAdd(chainsByPath, oldPath ?? path, (name) => [name]);
      if (oldPath) chainsByPath.set(path, chain).get(path)!.push(path);
      return status === 'R100' || status === 'D' ? [] : [chain];
    }),
  );
  const findCurrentPath = (chain: RenameChain) =>
    chain.findLast((name) => currentPaths.has(name) && chainsByPath.get(name) === chain);
  return edits.reverse().map((edited) => [...new Set(edited.flatMap((chain) => findCurrentPath(chain) ?? []))]);
}
