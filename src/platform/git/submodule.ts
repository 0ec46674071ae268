/** Reads the work tree of a checked-out submodule. */
import { joinLines, runGit, splitEntries } from './command.js';

/** Returns the checked-out commit, and the sorted paths of the modified, unmerged and untracked files. */
export async function readSubmoduleStatus(directory: string): Promise<{ commit: string; dirtyPaths: string[] }> {
  const args = ['status', '--porcelain=v2', '--branch', '-z', '--no-renames', '--untracked-files=all'];
  const rows = splitEntries(await runGit(directory, args, { isSubmodule: true }));
  return {
    commit: rows.find((row) => row.startsWith('# branch.oid '))!.split(' ')[2]!,
    // The path follows 8 fields in a changed entry, 10 fields in an unmerged entry and 1 field in an untracked entry.
    dirtyPaths: rows.flatMap((row) => /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) (.*)$/s.exec(row)?.[1] ?? []).sort(),
  };
}

/** Returns the blob id of each of `paths`, one per line. Runs no filter and writes no object. */
export function hashSubmoduleFiles(directory: string, paths: string[]): Promise<string> {
  const input = joinLines(paths.map((path) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`));
  return runGit(directory, ['hash-object', '--no-filters', '--stdin-paths'], { input, isSubmodule: true });
}
