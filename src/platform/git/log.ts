/** Reads commit history. All paths are relative to `root`. */
import { joinLines, runGit, splitEntries, splitLines } from './command.js';
import { readCloneFilter } from './config.js';

/** A git status code (`M`, `A`, `R087`), the path, and for a rename the old path. */
type FileChange = [status: string, path: string, from?: string];

interface CommitHeader {
  id: string;
  /** The commit time, in Unix seconds. */
  time: number;
  subject: string;
}

export interface LoggedCommit extends CommitHeader {
  /** The author as `Name <email>`, before `.mailmap` is applied. */
  author: string;
  changes: FileChange[];
}

/**
 * Returns git's rename detection option. If `hasBlobs` is false, only exact renames are detected, because similarity
 * detection would require a fetch.
 */
const getRenameOption = (hasBlobs: boolean) => (hasBlobs ? '-M' : '-M100%');

/** Lists up to `maxCount` non-merge commits that are reachable from `head`, children before parents. */
export async function listAncestors(root: string, head: string, maxCount: number): Promise<string[]> {
  return splitLines(await runGit(root, ['rev-list', '--no-merges', '--date-order', `-${maxCount}`, head, '--']));
}

/** Lists up to `maxCount` commits with exactly one parent, which excludes root commits and shallow boundaries. */
export async function listSingleParentAncestors(root: string, head: string, maxCount: number): Promise<string[]> {
  return splitLines(await runGit(root, ['rev-list', '--min-parents=1', '--no-merges', `-${maxCount}`, head, '--']));
}

/** Lists the first-parent ancestors of HEAD that changed one of `paths`, oldest first. */
export async function listFirstParentCommits(root: string, paths: string[]): Promise<CommitHeader[]> {
  const args = ['rev-list', '--first-parent', '--reverse', '--format=%H %ct %s', 'HEAD', '--'];
  const output = await runGit(root, [...args, ...paths]);
  return [...output.matchAll(/^([\da-f]{40,}) (\d+) ?(.*)/gm)].map(([, id, time, subject]) => ({
    id: id!,
    time: Number(time),
    subject: subject!,
  }));
}

/** Whether any ancestor of HEAD changed `path`, which is a file or a directory. */
export async function hasHistory(root: string, path: string): Promise<boolean> {
  return (await runGit(root, ['rev-list', '-1', '--ignore-missing', 'HEAD', '--', `:(literal)${path}`])) !== '';
}

function parseCommit(entry: string): LoggedCommit {
  const [id, time, author, subject, ...fields] = entry.split('\0');
  const changes: FileChange[] = [];
  for (let index = 0; index + 1 < fields.length; index += 2) {
    const [status, path] = [fields[index]!.trim(), fields[index + 1]!.normalize()];
    changes.push(status[0] === 'R' ? [status, fields[++index + 1]!.normalize(), path] : [status, path]);
  }
  return { id: id!, time: Number(time), author: author!, subject: subject!, changes };
}

/**
 * Reads the commits in `ids` with a plumbing command, whose output is independent of user config. Each output entry
 * starts with an empty field as its delimiter.
 */
export async function readCommits(root: string, ids: string[], hasBlobs: boolean): Promise<LoggedCommit[]> {
  const options = ['--stdin', '--root', '--always', '--relative', '-r', '-z', '--name-status', '--encoding=UTF-8'];
  const format = '--format=%x00%H%x00%ct%x00%an <%ae>%x00%s';
  const args = ['diff-tree', ...options, getRenameOption(hasBlobs), '-l2000', format];
  return `\0${await runGit(root, args, { input: joinLines(ids) })}`
    .split(/\0\0(?=[\da-f]{40,64}\0\d+\0)/)
    .slice(1)
    .map(parseCommit);
}

/** Lists the renames in the last `commitCount` commits and in the index, oldest first. HEAD must exist. */
export async function listRenames(root: string, commitCount: number): Promise<[from: string, to: string][]> {
  const options = ['-z', '--name-status', '--relative', getRenameOption(!(await readCloneFilter(root)))];
  const outputs = await Promise.all([
    runGit(root, ['log', `-${commitCount}`, '--reverse', '--no-show-signature', '--format=', ...options, 'HEAD', '--']),
    runGit(root, ['diff', '--cached', ...options]),
  ]);
  const fields = outputs.flatMap(splitEntries).map((field) => field.normalize());
  return fields.flatMap((field, index) =>
    /^\n?R\d{3}$/.test(field) ? [[fields[index + 1]!, fields[index + 2]!]] : [],
  );
}

/** Maps each `Name <email>` in `signatures` to its canonical form. */
export async function applyMailmap(root: string, signatures: string[]): Promise<string[]> {
  return splitLines(await runGit(root, ['check-mailmap', '--stdin'], { input: joinLines(signatures) }));
}
