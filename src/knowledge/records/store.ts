/** Writes records atomically, under a lock, and never through a symlink. */
import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import {
  rejectSymlinks,
  removeAbandonedTemporaryFiles,
  runFileOperation,
  writeFileAtomic,
} from '../../platform/fs/write-file.js';
import { Failure, getErrorCode } from '../../util/errors.js';
import { getDirectory } from '../../util/paths.js';
import type { Repo } from '../../workspace/repo.js';
import { slugifyTitle } from './names.js';

/** A lock that has not been refreshed for this duration is stale: its process has terminated. */
const STALE_LOCK_MS = 5000;
const RETRIES = { retries: 300, minTimeout: 10, maxTimeout: 100, randomize: true };

function ensureParentDirectory({ root }: Repo, path: string): string {
  rejectSymlinks(root, path);
  const directory = join(root, getDirectory(path));
  runFileOperation('create', getDirectory(path), () => mkdirSync(directory, { recursive: true }));
  removeAbandonedTemporaryFiles(directory);
  return join(root, path);
}

/**
 * Runs `action` with an exclusive lock on `path`, a file or a directory. The lock is an empty directory, which git
 * cannot commit.
 */
export async function runWithLock<T>(repo: Repo, path: string, action: () => T | Promise<T>): Promise<T> {
  const options = { realpath: false, stale: STALE_LOCK_MS, update: 1000, retries: RETRIES };
  const release = await lockfile.lock(ensureParentDirectory(repo, path), options).catch((error) => {
    if (getErrorCode(error) !== 'ELOCKED') throw error;
    throw new Failure({
      file: path,
      message: 'Cannot acquire the lock: another ctx process is writing to this path.',
      remedy: 'Try again.',
    });
  });
  try {
    return await action();
  } finally {
    await release();
  }
}

/**
 * Returns an unused path in `directory`: the slug of `title` plus a prefix of `id` that is long enough to be unique.
 */
export function findAvailablePath({ root }: Repo, directory: string, title: string, id: string): string {
  const idSuffix = id.slice(id.indexOf('-') + 1).toLowerCase();
  const paths = [4, 8, 12].map((length) => `${directory}/${slugifyTitle(title)}-${idSuffix.slice(0, length)}.md`);
  return paths.find((path) => !existsSync(join(root, path))) ?? paths.at(-1)!;
}

/** Writes `text` to a new file at `path`. An existing file is never overwritten. */
export function createFile(repo: Repo, path: string, text: string): Promise<void> {
  return runWithLock(repo, path, () => {
    if (existsSync(join(repo.root, path)))
      throw new Failure({
        file: path,
        message: 'Cannot create the file: it already exists.',
        remedy: 'Edit it, or choose another title.',
      });
    writeFileAtomic(repo.root, path, text);
  });
}

/**
 * Reads, transforms and writes a file under its lock. `transform` receives the raw text, including any CRLF and
 * byte-order mark.
 */
export function updateFile(
  repo: Repo,
  path: string,
  transform: (raw: string) => string | Promise<string>,
): Promise<void> {
  const diskPath = repo.snapshot.listing.files.get(path)?.diskPath ?? path;
  return runWithLock(repo, diskPath, async () => {
    const bytes = runFileOperation('read', path, () => readFileSync(join(repo.root, diskPath)));
    if (!isUtf8(bytes))
      throw new Failure({
        file: path,
        message: 'Cannot edit the file: it is not UTF-8 text.',
        remedy: 'Save it as UTF-8.',
      });
    const edited = await transform(bytes.toString());
    if (edited !== bytes.toString()) writeFileAtomic(repo.root, diskPath, edited);
  });
}
