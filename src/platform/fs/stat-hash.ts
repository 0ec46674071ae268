/** Hashes a file's `stat` data into one number, for change detection without reading the file. */
import { lstatSync, type Stats, statSync } from 'node:fs';
import { getErrorCode, ignoreIoErrors } from '../../util/errors.js';

const MISSING_FILE_HASH = 0;

const NO_THROW_IF_MISSING = { throwIfNoEntry: false };
const fields = new Float64Array(4);
const words = new Int32Array(fields.buffer);

export function tryLstat(path: string): Stats | undefined {
  try {
    return lstatSync(path, NO_THROW_IF_MISSING);
  } catch (error) {
    if (getErrorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Returns a 53-bit hash of the size, mtime, ctime and inode. */
export function computeStatHash(stats: Stats | undefined): number {
  if (!stats) return MISSING_FILE_HASH;
  fields[0] = stats.size;
  fields[1] = stats.mtimeMs;
  fields[2] = stats.ctimeMs;
  fields[3] = stats.ino;
  let low = 1;
  let high = 1;
  for (let index = 0; index < words.length; index++) {
    low = Math.imul(low ^ (low >>> 15) ^ words[index]!, 0x9e3779b1);
    high = Math.imul(high ^ (high >>> 13) ^ words[index]!, 0x85ebca6b);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/**
 * Whether a later write is guaranteed to change the file's ctime. Timestamps have a finite resolution: 20 ms is
 * assumed, or 2 s if the ctime is a whole second. A file written within that interval before `now` is racy, in git's
 * terms: a second write could leave its stat data unchanged. Callers must never cache content under the stat hash of a
 * racy file.
 */
export function isTimestampReliable({ ctimeMs }: Pick<Stats, 'ctimeMs'>, now = Date.now()): boolean {
  const tickMs = ctimeMs % 1000 === 0 ? 2000 : 20;
  return now - ctimeMs > tickMs;
}

/** An absolute path, and the stat hash of its target. */
export type PathStatHash = [path: string, statHash: number];

function tryStat(path: string): Stats | undefined {
  return ignoreIoErrors(() => statSync(path, NO_THROW_IF_MISSING));
}

/**
 * Returns the stat hash of each path, or undefined if any is racy relative to `since`, the time at which the caller
 * began to read them.
 */
export function recordStatHashes(paths: string[], since: number): PathStatHash[] | undefined {
  const hashes: PathStatHash[] = [];
  for (const path of paths) {
    const stats = tryStat(path);
    if (stats && !isTimestampReliable(stats, since)) return undefined;
    hashes.push([path, computeStatHash(stats)]);
  }
  return hashes;
}

export function readStatHash(path: string): number {
  return computeStatHash(tryStat(path));
}

export function areUnchanged(hashes: PathStatHash[]): boolean {
  return hashes.every((entry) => readStatHash(entry[0]) === entry[1]);
}
