/**
 * Cached Bloom filters of the ASCII words in each file, so that a search in a large repository reads only the files
 * that may contain a word. A filter has false positives, but no false negatives.
 */
import { type Cache, takeWithinSize } from '../../platform/cache/cache.js';
import { ContentCache, type ContentCodec } from '../../workspace/content-cache.js';

/** Up to this number of files, reading all of them is as fast as loading their filters. */
export const MAX_UNFILTERED_FILES = 400;
export const WORD_HASH_MASK = 2 ** 20 - 1;
const BITS_PER_WORD = 12;
const MAX_UNUSED_BYTES = 250_000;
const IS_WORD_BYTE = Uint8Array.from({ length: 256 }, (_, byte) => +/\w/.test(String.fromCharCode(byte)));

/** A bit set whose length is a power of two. */
export type WordFilter = Uint8Array;

/** Calls `visit` with the hash and byte range of each word, which avoids allocating a string per word. */
export function forEachWord(bytes: Uint8Array, visit: (hash: number, start: number, end: number) => void): void {
  for (let offset = 0; offset < bytes.length; offset++) {
    const start = offset;
    let hash = 0;
    for (; offset < bytes.length && IS_WORD_BYTE[bytes[offset]!]; offset++)
      hash = (hash * 31 + bytes[offset]!) & WORD_HASH_MASK;
    if (offset > start) visit(hash, start, offset);
  }
}

/** Returns the hash of each word in `bytes`, and a second hash derived from it. A filter sets one bit for each. */
function listWordHashes(bytes: Uint8Array): number[] {
  const hashes = new Set<number>();
  forEachWord(bytes, (hash) => hashes.add(hash));
  return [...hashes, ...Array.from(hashes, (hash) => Math.imul(hash, 0x9e3779b1) >>> 12)];
}

export function createWordFilter(bytes: Uint8Array): WordFilter {
  const hashes = listWordHashes(bytes);
  const wordCount = hashes.length / 2;
  const filter = new Uint8Array(2 ** Math.ceil(Math.log2((wordCount * BITS_PER_WORD) / 8 + 8)));
  for (const hash of hashes) filter[(hash >>> 3) & (filter.length - 1)]! |= 1 << (hash & 7);
  return filter;
}

/**
 * Returns a predicate that is false only if a filter's file contains none of `names`. A name with a non-ASCII character
 * may be matched inside a longer word, so no filter excludes it.
 */
export function createFilterTest(names: string[]): (filter: WordFilter) => boolean {
  const hashesByName = names.map((name) => (/\P{ASCII}/u.test(name) ? [] : listWordHashes(Buffer.from(name))));
  return (filter) =>
    hashesByName.some((hashes) =>
      hashes.every((hash) => filter[(hash >>> 3) & (filter.length - 1)]! & (1 << (hash & 7))),
    );
}

/** One line of JSON with the keys and the filter lengths, followed by the filters. */
const FILTER_CODEC: ContentCodec<WordFilter> = {
  extension: 'bin',
  encode: (entries) => [
    Buffer.from(`${JSON.stringify([entries.map(([key]) => key), entries.map(([, { length }]) => length)])}\n`),
    Buffer.concat(entries.map(([, filter]) => filter)),
  ],
  decode(bytes) {
    let offset = bytes.indexOf('\n') + 1;
    const [keys, lengths]: [string[], number[]] = JSON.parse(bytes.toString('utf8', 0, offset));
    const filters = new Map<string, WordFilter>();
    for (let index = 0; index < keys.length; index++) {
      filters.set(keys[index]!, new Uint8Array(bytes.buffer, bytes.byteOffset + offset, lengths[index]));
      offset += lengths[index]!;
    }
    return filters;
  },
  selectRetained: (unused) => takeWithinSize(MAX_UNUSED_BYTES, unused, ([key, { length }]) => key.length + length),
};

export function openFilterCache(cache: Cache, name: string): ContentCache<WordFilter> {
  return new ContentCache(cache, `search/${name}`, FILTER_CODEC);
}
