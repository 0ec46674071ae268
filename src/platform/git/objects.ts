/** Reads trees and blobs from git's object database. */
import { createMissingObjectError, joinLines, runGitSync, splitEntries } from './command.js';

export interface ObjectEntry {
  path: string;
  /** The git file mode in octal, such as `100644`. */
  mode: string;
  objectId: string;
}

export const SYMLINK_MODE = '120000';
export const SUBMODULE_MODE = '160000';

/** Lists the files of `commit` that are under `root`, recursively. */
export function listTreeEntries(root: string, commit: string): ObjectEntry[] {
  return splitEntries(runGitSync(root, ['ls-tree', '-z', '-r', commit])).map((entry) => {
    const tabIndex = entry.indexOf('\t');
    const [mode, , objectId] = entry.slice(0, tabIndex).split(' ');
    return { path: entry.slice(tabIndex + 1), mode: mode!, objectId: objectId! };
  });
}

export function readBlobs(root: string, ids: string[]): Buffer[] {
  if (ids.length === 0) return [];
  const output = runGitSync(root, ['cat-file', '--batch'], { input: joinLines(ids) });
  let offset = 0;
  return ids.map(() => {
    const start = output.indexOf(10, offset) + 1;
    const size = Number(output.toString('latin1', offset, start - 1).split(' ')[2]);
    if (Number.isNaN(size)) throw createMissingObjectError();
    offset = start + size + 1;
    return output.subarray(start, start + size);
  });
}
