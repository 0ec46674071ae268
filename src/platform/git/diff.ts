/** Compares a commit with another commit, the index or the work tree. All paths are relative to `root`. */
import { joinLines, runGit, splitEntries } from './command.js';
import { listWorkTreeDiffSettings } from './config.js';

/** The new side of a diff. */
export type DiffTarget = 'work tree' | 'index' | { commit: string };

export type LineCounts = [path: string, added: number, deleted: number];

interface FileFilter {
  /** The file extensions to include, each with a leading dot. */
  extensions: string[];
  excludedPaths?: string[];
}

const NUMSTAT_OPTIONS = ['-z', '--numstat', '-M', '--relative', '--no-ext-diff', '--no-textconv'];

function runDiff(root: string, options: string[], base: string, target: DiffTarget, pathspecs: string[] = []) {
  const revisions = target === 'work tree' ? [base] : target === 'index' ? ['--cached', base] : [base, target.commit];
  const settings = target === 'work tree' ? listWorkTreeDiffSettings(root) : [];
  return runGit(root, ['diff', ...options, ...revisions, '--', ...pathspecs], { settings });
}

/**
 * Returns the paths that differ between `base` and `target`, with both paths of a renamed file. Excludes submodules and
 * untracked files.
 */
export async function listChangedPaths(root: string, base: string, target: DiffTarget): Promise<string[]> {
  const options = ['-z', '--name-only', '--relative', '--no-renames', '--ignore-submodules'];
  return splitEntries(await runDiff(root, options, base, target));
}

function toPathspecs({ extensions, excludedPaths = [] }: FileFilter): string[] {
  return [
    ...extensions.map((extension) => `*${extension}`),
    ...excludedPaths.map((path) => `:(exclude,literal)${path}`),
  ];
}

function parseNumstat(numstat: string): LineCounts[] {
  // For a rename, the path field is empty and is followed by the old and the new path.
  return [...numstat.matchAll(/(\d+)\t(\d+)\t(?:\0[^\0]*\0)?([^\0]+)\0/g)].map(([, added, deleted, path]) => [
    path!,
    Number(added),
    Number(deleted),
  ]);
}

export async function countChangedLines(
  root: string,
  base: string,
  target: DiffTarget,
  filter: FileFilter,
): Promise<LineCounts[]> {
  return parseNumstat(await runDiff(root, NUMSTAT_OPTIONS, base, target, toPathspecs(filter)));
}

/** Returns the added and deleted line counts per file for each commit in `ids`, relative to its parent. */
export async function countChangedLinesByCommit(
  root: string,
  ids: string[],
  filter: FileFilter,
): Promise<Map<string, LineCounts[]>> {
  const args = ['diff-tree', '--stdin', '--always', '-r', ...NUMSTAT_OPTIONS, '--', ...toPathspecs(filter)];
  const [, ...fields] = (await runGit(root, args, { input: joinLines(ids) })).split(/(?<=^|\0)([\da-f]{40,64})\0/);
  const countsByCommit = new Map<string, LineCounts[]>();
  for (let index = 0; index < fields.length; index += 2)
    countsByCommit.set(fields[index]!, parseNumstat(fields[index + 1]!));
  return countsByCommit;
}

/** Lists the files that the patch in `patchFile` modifies, relative to `gitRoot`, without applying the patch. */
export async function listPatchedPaths(gitRoot: string, patchFile: string): Promise<string[]> {
  const entries = splitEntries(await runGit(gitRoot, ['apply', '--numstat', '-z', patchFile]));
  return entries.map((entry) => entry.replace(/^\S+\t\S+\t/, ''));
}
