/** Plans the file changes for a list of edits, and writes them. A dry run performs only the planning step. */
import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { toRelativePath } from '../../../platform/fs/relative-path.js';
import { tryLstat } from '../../../platform/fs/stat-hash.js';
import { removeAbandonedTemporaryFiles, runFileOperation, writeFileAtomic } from '../../../platform/fs/write-file.js';
import { getOrAdd } from '../../../util/collections.js';
import { Failure } from '../../../util/errors.js';
import { listAncestorDirectories } from '../../../util/paths.js';
import type { Repo } from '../../../workspace/repo.js';
import { type FileContent, type ReversibleEdit, UneditableFileError } from './edit.js';
import { resolveSymlinks } from './real-path.js';

export interface PlannedFileChange {
  /** The file path, relative to the project root. */
  path: string;
  before: FileContent;
  after: FileContent;
  /** The file's encoding. Latin-1 round-trips arbitrary bytes. */
  encoding: 'utf8' | 'latin1';
  byteOrderMark: string;
  executable?: boolean;
  /** The absolute directory that `path` is relative to. See `Edit.base`. */
  base?: string;
}

/** An edit that the user must make manually. */
export interface ManualStep {
  path: string;
  reason: string;
  snippet: string;
}

export interface ChangePlan {
  changes: PlannedFileChange[];
  manualSteps: ManualStep[];
}

function readFileState({ root, snapshot }: Repo, path: string): PlannedFileChange {
  const isNonDirectory = (directory: string) => tryLstat(join(root, directory))?.isDirectory() === false;
  const nonDirectoryAncestor = listAncestorDirectories(path).find(isNonDirectory);
  if (nonDirectoryAncestor) throw new UneditableFileError(`${nonDirectoryAncestor} is not a directory`);
  const stats = tryLstat(join(root, path));
  if (!stats && snapshot.listing.files.get(path)?.sparse)
    throw new UneditableFileError('it is outside the sparse checkout');
  if (stats && !stats.isFile()) throw new UneditableFileError('it is not a regular file');
  const bytes = stats && runFileOperation('read', path, () => readFileSync(join(root, path)));
  if (bytes?.includes(0)) throw new UneditableFileError('it is UTF-16 or binary (save it as UTF-8)');
  const encoding = !bytes || isUtf8(bytes) ? 'utf8' : 'latin1';
  const byteOrderMark = bytes?.toString(encoding, 0, 3) === '\uFEFF' ? '\uFEFF' : '';
  const before = bytes?.toString(encoding).slice(byteOrderMark.length);
  return { path, before, after: before, encoding, byteOrderMark };
}

function resolveEditPath(repo: Repo, path: string, base = repo.root): string {
  return toRelativePath(repo.root, join(base, resolveSymlinks(repo, base, path)));
}

/** Returns the text that an edit of `path` would receive, or undefined if the file is missing or uneditable. */
export function readEditableText(repo: Repo, path: string, base?: string): FileContent {
  try {
    return readFileState(repo, resolveEditPath(repo, path, base)).before;
  } catch (error) {
    if (!(error instanceof UneditableFileError)) throw error;
    return undefined;
  }
}

export function planChanges(repo: Repo, edits: ReversibleEdit[], direction: 'apply' | 'revert' = 'apply'): ChangePlan {
  const files = new Map<string, PlannedFileChange>();
  const manualSteps: ManualStep[] = [];
  const isReverting = direction === 'revert';
  for (const edit of edits) {
    if (isReverting && !readEditableText(repo, edit.path, edit.base)) continue;
    try {
      const file = getOrAdd(files, resolveEditPath(repo, edit.path, edit.base), (path) => readFileState(repo, path));
      file.after = isReverting ? file.after && edit.revert(file.after) : edit.apply(file.after);
      file.executable ||= edit.executable;
      file.base ??= edit.base;
    } catch (error) {
      if (!(error instanceof UneditableFileError)) throw error;
      const path = toRelativePath(repo.root, join(edit.base ?? repo.root, edit.path));
      const step = { path, reason: error.message, snippet: isReverting ? '' : edit.snippet };
      if (!manualSteps.some((otherStep) => otherStep.path === path && otherStep.snippet === step.snippet))
        manualSteps.push(step);
    }
  }
  return { changes: [...files.values()].filter(({ before, after }) => before !== after), manualSteps };
}

function removeFileAndEmptyParents(root: string, path: string): void {
  rmSync(join(root, path));
  for (const directory of listAncestorDirectories(path).slice(0, -1)) {
    if (readdirSync(join(root, directory)).length > 0) return;
    rmdirSync(join(root, directory));
  }
}

export function writeChanges(repo: Repo, changes: PlannedFileChange[]): void {
  const { root } = repo;
  // The plan may be minutes old if a confirmation prompt preceded the write.
  const modified = changes.find(({ path, before }) => readFileState(repo, path).before !== before);
  if (modified) {
    throw new Failure({
      file: modified.path,
      message: 'Cannot write this file: it changed while ctx was running.',
      remedy: 'Run the command again.',
    });
  }
  for (const { path, after, encoding, byteOrderMark, executable, base = root } of changes) {
    const absolutePath = join(root, path);
    removeAbandonedTemporaryFiles(dirname(absolutePath));
    if (after === undefined) {
      runFileOperation('remove', path, () => removeFileAndEmptyParents(root, path));
      continue;
    }
    const bytes = Buffer.from(byteOrderMark + after, encoding);
    writeFileAtomic(base, toRelativePath(base, absolutePath), bytes, { mode: executable ? 0o777 : 0o666 });
  }
}
