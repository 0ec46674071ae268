/**
 * The artifacts on disk. Symlinks are never followed, so nothing outside `.metaproject/` is read, written or deleted.
 */
import { mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { GENERATED_DIRECTORY, INDEX_FILE, METAPROJECT_DIRECTORY } from '../../platform/fs/layout.js';
import { tryLstat } from '../../platform/fs/stat-hash.js';
import {
  isTemporaryFileName,
  rejectSymlinks,
  removeAbandonedTemporaryFiles,
  runFileOperation,
  writeFileAtomic,
} from '../../platform/fs/write-file.js';
import { Failure, getErrorCode, ignoreIoErrors } from '../../util/errors.js';
import { getDirectory, listAncestorDirectories } from '../../util/paths.js';
import { computeBlobId, decodeText } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';
import { toFileState } from '../../workspace/stat-cache.js';
import type { PlannedFile } from '../generator.js';
import { MANIFEST } from '../manifest.js';
import type { ArtifactStore } from './artifact-store.js';

const OS_METADATA_FILES = new Set(['.DS_Store', 'Thumbs.db']);

/** Ignores ENOENT, because a concurrent build may be deleting the same extraneous files. */
function ignoreMissingFile<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (getErrorCode(error) !== 'ENOENT') throw error;
    return undefined;
  }
}

/**
 * Writes a new artifact non-atomically. A temporary file and a rename take about ten times as long as a direct write,
 * and a first build writes thousands of pages. No existing content can be lost, and once the manifest exists the next
 * build overwrites a partially written page.
 */
function createArtifact(root: string, path: string, bytes: Buffer): void {
  const absolutePath = `${root}/${path}`;
  try {
    writeFileSync(absolutePath, bytes, { flag: 'wx' });
  } catch (error) {
    // A concurrent build has already created the file.
    if (getErrorCode(error) === 'EEXIST') {
      writeFileAtomic(root, path, bytes, { durable: false });
      return;
    }
    ignoreIoErrors(() => rmSync(absolutePath));
    throw error;
  }
}

export function createWorkTreeStore({ root, snapshot: { statCache } }: Repo): ArtifactStore {
  const toAbsolutePath = (path: string) => `${root}/${path}`;
  if (tryLstat(toAbsolutePath(METAPROJECT_DIRECTORY))?.isSymbolicLink()) {
    throw new Failure({
      file: METAPROJECT_DIRECTORY,
      message: 'Cannot access artifacts: expected a directory, found a symlink.',
      remedy: 'Replace the symlink with a directory.',
    });
  }
  const directoriesWithTemporaryFiles = new Set<string>();
  function listNames(directory: string): string[] {
    const names =
      runFileOperation('read', directory, () => ignoreMissingFile(() => readdirSync(toAbsolutePath(directory)))) ?? [];
    if (names.some(isTemporaryFileName)) directoriesWithTemporaryFiles.add(directory);
    return names.filter((name) => !OS_METADATA_FILES.has(name) && !isTemporaryFileName(name));
  }
  const readBytes = (path: string) =>
    runFileOperation('read', path, () => ignoreMissingFile(() => readFileSync(toAbsolutePath(path)))) ??
    Buffer.alloc(0);
  const keys = new Map<string, string>();
  const directories = new Set<string>();
  const pending = [INDEX_FILE, GENERATED_DIRECTORY];
  for (const path of pending) {
    const stats = tryLstat(toAbsolutePath(path));
    if (stats?.isDirectory() && path !== INDEX_FILE) {
      directories.add(path);
      for (const name of listNames(path)) pending.push(`${path}/${name}`);
    } else if (stats) {
      const hashFile = () => computeBlobId(readBytes(path));
      keys.set(
        path,
        stats.isFile() ? (statCache?.getOrComputeKey(path, toFileState(stats), hashFile) ?? hashFile()) : '',
      );
    }
  }

  function removePath(path: string, requiredDirectories: Set<string>): void {
    runFileOperation('delete', path, () =>
      rmSync(toAbsolutePath(path), { recursive: directories.has(path), force: true }),
    );
    keys.delete(path);
    directories.delete(path);
    const directory = getDirectory(path);
    if (directories.has(directory) && !requiredDirectories.has(directory) && listNames(directory).length === 0)
      removePath(directory, requiredDirectories);
  }

  function writeArtifact({ path, content }: PlannedFile): void {
    // `rmdirSync` fails on a directory that still contains the user's files.
    if (directories.has(path)) rmdirSync(toAbsolutePath(path));
    else if (keys.get(path) === '') rmSync(toAbsolutePath(path), { force: true });
    if (!directories.has(getDirectory(path))) {
      rejectSymlinks(root, path);
      mkdirSync(toAbsolutePath(getDirectory(path)), { recursive: true });
      directories.add(getDirectory(path));
    }
    const bytes = Buffer.from(content);
    if (keys.get(path) || !keys.has(MANIFEST.path)) writeFileAtomic(root, path, bytes, { durable: false });
    else createArtifact(root, path, bytes);
    keys.set(path, computeBlobId(bytes));
  }

  return {
    keys,
    readTexts: (paths) => paths.map((path) => (keys.get(path) ? decodeText(readBytes(path)) : '')),
    update(written, removed) {
      for (const directory of [METAPROJECT_DIRECTORY, ...directoriesWithTemporaryFiles])
        removeAbandonedTemporaryFiles(toAbsolutePath(directory));
      const requiredDirectories = new Set(
        removed.length > 0 ? written.flatMap(({ path }) => listAncestorDirectories(path)) : [],
      );
      for (const path of removed) removePath(path, requiredDirectories);
      for (const file of written) runFileOperation('write', file.path, () => writeArtifact(file));
    },
  };
}
