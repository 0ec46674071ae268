/**
 * Maps each file's path and stat hash to its content key, so that an unchanged file is not read again.
 *
 * Invariant: an entry is valid only if any later write changes the stat hash. Timestamps have a finite resolution, so a
 * file modified within the current tick could be modified again with identical `stat` data (git's "racily clean" case).
 * `getOrComputeKey` therefore stores a key only if the timestamp was already reliable before the content was read. The
 * `stat` call must also precede the read: a write between the two then leaves an entry whose stat hash never matches
 * again. A file that ctx has just written is racy too, so its key is not stored until a later run reads it.
 */
import type { Stats } from 'node:fs';
import type { Cache } from '../platform/cache/cache.js';
import { computeStatHash, isTimestampReliable } from '../platform/fs/stat-hash.js';

const CACHE_ENTRY = 'stats.json';

/** The stat cache entries, stored as columns, which parse several times faster than rows. */
type StoredColumns = [paths: string[], statHashes: number[], keys: string[]];

/** The subset of `Stats` that is retained for every file. */
export interface FileState {
  size: number;
  ctimeMs: number;
  statHash: number;
}

export function toFileState(stats: Stats): FileState {
  return { size: stats.size, ctimeMs: stats.ctimeMs, statHash: computeStatHash(stats) };
}

export class StatCache {
  readonly #cache: Cache;
  readonly #rowsByPath = new Map<string, number>();
  readonly #statHashes: number[];
  readonly #keys: string[];
  #isDirty = false;

  constructor(cache: Cache) {
    const [paths, statHashes, keys] = cache.readJson<StoredColumns>(CACHE_ENTRY) ?? [[], [], []];
    for (let row = 0; row < paths.length; row++) this.#rowsByPath.set(paths[row]!, row);
    this.#cache = cache;
    this.#statHashes = statHashes;
    this.#keys = keys;
  }

  findKey(path: string, { statHash }: FileState): string | undefined {
    const row = this.#rowsByPath.get(path);
    return row !== undefined && this.#statHashes[row] === statHash ? this.#keys[row] : undefined;
  }

  /**
   * Returns the cached content key of `path`, or else the result of `compute`. `compute` returns undefined for an
   * unreadable file, in which case no entry is stored.
   */
  getOrComputeKey(path: string, state: FileState, compute: () => string | undefined): string | undefined {
    const cachedKey = this.findKey(path, state);
    if (cachedKey) return cachedKey;
    const isReliable = isTimestampReliable(state);
    const key = compute();
    if (isReliable && key) this.#recordKey(path, state, key);
    return key;
  }

  #recordKey(path: string, { statHash }: FileState, key: string): void {
    this.#statHashes.push(statHash);
    this.#rowsByPath.set(path, this.#keys.push(key) - 1);
    this.#isDirty = true;
  }

  save(shouldKeep: (path: string) => boolean): void {
    if (!this.#isDirty) return;
    const paths = [...this.#rowsByPath.keys()].filter(shouldKeep);
    const selectColumn = <T>(values: T[]) => paths.map((path) => values[this.#rowsByPath.get(path)!]!);
    this.#cache.writeJson(CACHE_ENTRY, [
      paths,
      selectColumn(this.#statHashes),
      selectColumn(this.#keys),
    ] satisfies StoredColumns);
    this.#isDirty = false;
  }
}
