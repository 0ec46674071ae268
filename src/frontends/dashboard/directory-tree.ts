/** The source files as a directory tree. */
import { groupBy } from '../../util/collections.js';
import type { FileData } from '../../workflows/dashboard/model.js';
import { data } from './data.js';

export interface TreeEntry {
  /** The entry's path, with a trailing slash for a directory. */
  path: string;
  name: string;
  files: FileData[];
  isDirectory: boolean;
}

export const listDirectoryFiles = (directory: string): FileData[] =>
  data.files.filter(({ path }) => path.startsWith(directory));

export const getBaseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Returns the deepest directory that contains all of `files`. */
function findCommonDirectory(files: FileData[]): string {
  let directory = files[0]?.path.replace(/[^/]*$/, '') ?? '';
  for (const { path } of files) while (!path.startsWith(directory)) directory = directory.replace(/[^/]*\/$/, '');
  return directory;
}

/** Returns the direct children of `directory`. A chain of single-child directories is collapsed into one entry. */
export function listEntries(directory: string, files: FileData[]): TreeEntry[] {
  const groups = groupBy(files, ({ path }) => /^[^/]*\/?/.exec(path.slice(directory.length))![0]);
  return [...groups].map(([name, entryFiles]) => {
    const isDirectory = name.endsWith('/');
    const path = isDirectory ? findCommonDirectory(entryFiles) : directory + name;
    return { path, name: path.slice(directory.length), files: entryFiles, isDirectory };
  });
}

/**
 * Returns the initial directory, such as `src/`, by recursively descending into the child that contains over 80% of the
 * files.
 */
export function findMainDirectory(directory = findCommonDirectory(data.files)): string {
  const files = listDirectoryFiles(directory);
  const mainEntry = listEntries(directory, files).find(
    (entry) => entry.isDirectory && entry.files.length > 0.8 * files.length,
  );
  return mainEntry ? findMainDirectory(mainEntry.path) : directory;
}
