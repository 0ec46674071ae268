/** Lists a directory that is not in a git repository, applying its .gitignore files as git would. */
import { type Dirent, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob, { type FileSystemAdapter } from 'fast-glob';
import ignore, { type Ignore } from 'ignore';
import { toRelativePath } from '../platform/fs/relative-path.js';
import { getErrorCode } from '../util/errors.js';
import { listAncestorDirectories } from '../util/paths.js';
import { decodeText } from '../util/text.js';
import { addFileToListing, createEmptyListing, type FileListing } from './listing.js';

/** A glob that matches every path. A plain globstar would skip paths that contain a line break. */
const ALL_PATHS = '**/([\\s\\S]+)';

/**
 * Whether `path` is ignored by the parsed .gitignore files in `rulesByDirectory`. The deepest file with a matching rule
 * takes precedence.
 */
function isIgnored(path: string, isDirectory: boolean, rulesByDirectory: Map<string, Ignore>): boolean {
  for (const directory of listAncestorDirectories(path)) {
    const relativePath = `${path.slice(directory ? directory.length + 1 : 0)}${isDirectory ? '/' : ''}`;
    const result = rulesByDirectory.get(directory)?.test(relativePath);
    if (result?.ignored || result?.unignored) return result.ignored;
  }
  return false;
}

function readEntries(root: string, directory: string, listing: FileListing): Dirent[] {
  try {
    return readdirSync(join(root, directory), { withFileTypes: true });
  } catch (error) {
    const code = getErrorCode(error);
    if (code === undefined) throw error;
    if (code !== 'ENOENT') listing.unreadableDirectories.push(directory);
    return [];
  }
}

/**
 * fast-glob's `ignore` patterns are fixed before the walk, whereas .gitignore files are discovered during it. So this
 * `readdir` hides ignored entries and nested repositories, and fast-glob never descends into them.
 */
function createFilteredReaddir(root: string, listing: FileListing): (absolutePath: string) => Dirent[] {
  const rulesByDirectory = new Map<string, Ignore>();
  return (absolutePath) => {
    const directory = toRelativePath(root, absolutePath);
    if (directory && existsSync(join(absolutePath, '.git'))) return [];
    const entries = readEntries(root, directory, listing);
    if (entries.some((entry) => entry.name === '.gitignore' && entry.isFile())) {
      const text = decodeText(readFileSync(join(absolutePath, '.gitignore')));
      rulesByDirectory.set(directory, ignore({ ignorecase: false }).add(text));
    }
    const prefix = directory && `${directory}/`;
    return entries.filter(
      (entry) =>
        entry.name !== 'node_modules' && !isIgnored(prefix + entry.name, entry.isDirectory(), rulesByDirectory),
    );
  };
}

export function listNonGitDirectory(root: string): FileListing {
  const listing = createEmptyListing();
  const fs = { readdirSync: createFilteredReaddir(root, listing) as unknown as FileSystemAdapter['readdirSync'] };
  const options = { cwd: root, fs, dot: true, onlyFiles: false, markDirectories: true, followSymbolicLinks: false };
  for (const diskPath of fastGlob.sync(ALL_PATHS, options)) addFileToListing(listing, { diskPath });
  return listing;
}
