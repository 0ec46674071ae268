/** Reads and updates git's index, and lists the work tree files that are not in it. */
import { runGit, runGitSync, splitEntries } from './command.js';
import { listWorkTreeDiffSettings } from './config.js';
import type { ObjectEntry } from './objects.js';

/**
 * Returns unparsed rows, which are compact enough to cache: `<tag> <mode> <blob> <stage>\t<path>` for an index entry,
 * and `? <path>` for an untracked file that is not ignored. The tag is `S` for a skip-worktree entry, and is lowercase
 * for an assume-unchanged entry.
 */
export function readListingRows(root: string, { untracked }: { untracked: boolean }): string[] {
  const untrackedOptions = untracked ? ['--others', '--exclude-standard'] : [];
  return splitEntries(runGitSync(root, ['ls-files', '-z', '-v', '--stage', ...untrackedOptions]));
}

export function listIndexEntries(root: string): ObjectEntry[] {
  return splitEntries(runGitSync(root, ['ls-files', '-z', '--stage'])).map((row) => {
    const [mode, objectId] = row.split(' ', 2);
    return { path: row.slice(row.indexOf('\t') + 1), mode: mode!, objectId: objectId! };
  });
}

/** Returns the mtime of each index entry, in nanoseconds. */
export async function readIndexMtimes(root: string): Promise<[path: string, mtimeNs: bigint][]> {
  const output = await runGit(root, ['ls-files', '-z', '--debug']);
  return [...output.matchAll(/([^\0]*)\0.*\n +mtime: (\d+):(\d+)\n(?:.*\n){3}/g)].map(
    ([, path, seconds, nanoseconds]) => [path!, BigInt(seconds!) * 1_000_000_000n + BigInt(nanoseconds!)],
  );
}

/** Lists the entries that `git add -N` created. */
export function listIntentToAddPaths(root: string): string[] {
  const args = ['diff-files', '-z', '--name-only', '--relative', '--diff-filter=A', '--ignore-submodules'];
  return splitEntries(runGitSync(root, args, { settings: listWorkTreeDiffSettings(root) }));
}

export function isTracked(root: string, path: string): boolean {
  return runGitSync(root, ['ls-files', '-z', '--', path]).length > 0;
}

/** Lists the tracked, untracked and ignored files that match one of the glob `patterns`. */
export async function listGitFilesByPattern(root: string, patterns: string[]): Promise<string[]> {
  return splitEntries(await runGit(root, ['ls-files', '-z', '--cached', '--others', '--', ...patterns]));
}

/** Lists the untracked files in `directory` that are ignored, except those in the `excluded` directories. */
export async function listIgnoredFiles(root: string, directory: string, excluded: string[]): Promise<string[]> {
  const pathspecs = [directory, ...excluded.map((path) => `:(exclude)${path}`)];
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', ...pathspecs];
  return splitEntries(await runGit(root, args));
}

function updateIndex(root: string, flags: string[], paths: string[]): void {
  if (paths.length === 0) return;
  runGitSync(root, ['update-index', ...flags, '-z', '--stdin'], { input: `${paths.join('\0')}\0` });
}

export const stageFiles = (root: string, paths: string[]): void => updateIndex(root, ['--add', '--replace'], paths);

export const removePathsFromIndex = (root: string, paths: string[]): void =>
  updateIndex(root, ['--force-remove'], paths);

/** Writes the index as a tree object, and returns its id. */
export async function writeIndexTree(root: string): Promise<string> {
  return (await runGit(root, ['write-tree'])).trim();
}

/** Resets the index entries under `paths` to their state in `tree`. */
export async function resetIndexPaths(root: string, tree: string, paths: string[]): Promise<void> {
  await runGit(root, ['reset', '--quiet', tree, '--', ...paths]);
}
