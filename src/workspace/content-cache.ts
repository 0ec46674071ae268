/** Caches computed values, keyed by the content that they are computed from. */
import { type Cache, takeWithinSize } from '../platform/cache/cache.js';
import type { Repo } from './repo.js';

/**
 * The size limit for values of other file versions, which are retained for branch switches. Every read of the cache
 * entry parses them.
 */
const MAX_UNUSED_BYTES = 250_000;

/** The serialization and the retention policy of a `ContentCache`. */
export interface ContentCodec<T> {
  extension: string;
  decode(bytes: Buffer): Map<string, T>;
  encode(entries: [key: string, value: T][]): Uint8Array[];
  /** Selects the entries to retain from `unused`: the entries that this run did not use, most recent first. */
  selectRetained(unused: [key: string, value: T][]): [key: string, value: T][];
}

function createJsonCodec<T>(): ContentCodec<T> {
  return {
    extension: 'json',
    decode: (bytes) => new Map(JSON.parse(bytes.toString())),
    encode: (entries) => [Buffer.from(JSON.stringify(entries))],
    selectRetained: (unused) => takeWithinSize(MAX_UNUSED_BYTES, unused, (entry) => JSON.stringify(entry).length),
  };
}

/**
 * A map that is stored as one cache entry, and is read and written in full.
 * Invariant: a key must change whenever its value would, so a value is never invalidated, only evicted. `save` retains
 * every value that `get` has returned, and the unused values that the codec selects.
 */
export class ContentCache<T> {
  readonly #entryName: string;
  readonly #values: Map<string, T>;
  readonly #usedKeys = new Set<string>();
  #isDirty = false;

  constructor(
    private readonly cache: Cache,
    name: string,
    private readonly codec: ContentCodec<T> = createJsonCodec(),
  ) {
    this.#entryName = `${name}.${codec.extension}`;
    const bytes = cache.read(this.#entryName);
    this.#values = bytes ? codec.decode(bytes) : new Map();
  }

  has(key: string): boolean {
    return this.#values.has(key);
  }

  set(key: string, value: T): void {
    this.#values.set(key, value);
    this.#isDirty = true;
  }

  /** Returns the value of `key`, which must be present, and marks `key` as used. */
  get(key: string): T {
    this.#usedKeys.add(key);
    return this.#values.get(key) as T;
  }

  getOrCompute(key: string, compute: () => T): T {
    if (!this.has(key)) this.set(key, compute());
    return this.get(key);
  }

  /** Writes the entry if a value was added. */
  save(): void {
    if (!this.#isDirty) return;
    const used = [...this.#usedKeys].map((key): [string, T] => [key, this.#values.get(key) as T]);
    const unused = [...this.#values].filter(([key]) => !this.#usedKeys.has(key));
    this.cache.write(this.#entryName, this.codec.encode([...used, ...this.codec.selectRetained(unused)]));
    this.#isDirty = false;
  }

  /** Returns the value of each of `keys`, then saves the cache entry. */
  getAllAndSave(keys: string[]): T[] {
    const values = keys.map((key) => this.get(key));
    this.save();
    return values;
  }
}

/**
 * Returns a JSON value for each of `items`, calling `compute` only for cache misses. Pass all items of the entry `name`
 * in one call, because other values may be evicted.
 */
export async function computeCachedValues<Item, T>(
  cache: Cache,
  name: string,
  items: Item[],
  getKey: (item: Item) => string,
  compute: (missing: Item[]) => Promise<T[]>,
): Promise<T[]> {
  if (items.length === 0) return [];
  const keys = items.map(getKey);
  const values = new ContentCache<T>(cache, name);
  const missing = items.filter((_, index) => !values.has(keys[index]!));
  if (missing.length > 0)
    for (const [index, value] of (await compute(missing)).entries()) values.set(getKey(missing[index]!), value);
  return values.getAllAndSave(keys);
}

/**
 * Returns a cached value for each of `paths`. `loadCompute` runs only on a cache miss, so a warm run does not load the
 * modules that `loadCompute` imports.
 */
export function computeCachedPerFile<T>(
  { snapshot, cache }: Repo,
  name: string,
  paths: string[],
  loadCompute: () => Promise<(text: string, path: string) => T>,
): Promise<T[]> {
  const getKey = (path: string) => `${snapshot.getContentKey(path)} ${path}`;
  return computeCachedValues(cache, name, paths, getKey, async (missing) => {
    const compute = await loadCompute();
    snapshot.preload(missing);
    return missing.map((path) => compute(snapshot.readText(path), path));
  });
}
