/** Caches term vectors in one file: a JSON header of keys and lengths, then the concatenated vectors. */
import type { Cache } from '../platform/cache/cache.js';
import { ContentCache, type ContentCodec } from '../workspace/content-cache.js';
import type { TermVector } from './term-vector.js';

const WORD_BYTES = Uint32Array.BYTES_PER_ELEMENT;

function decodeTermVectors(bytes: Buffer): Map<string, TermVector> {
  const vectors = new Map<string, TermVector>();
  const headerEnd = WORD_BYTES + bytes.readUInt32LE(0);
  const [keys, lengths]: [string[], number[]] = JSON.parse(bytes.toString('utf8', WORD_BYTES, headerEnd));
  let offset = bytes.byteOffset + Math.ceil(headerEnd / WORD_BYTES) * WORD_BYTES;
  for (let index = 0; index < keys.length; index++) {
    vectors.set(keys[index]!, new Uint32Array(bytes.buffer, offset, lengths[index]));
    offset += lengths[index]! * WORD_BYTES;
  }
  return vectors;
}

function encodeTermVectors(entries: [string, TermVector][]): Uint8Array[] {
  const [keys, vectors] = [entries.map(([key]) => key), entries.map(([, vector]) => vector)];
  const header = Buffer.from(JSON.stringify([keys, vectors.map(({ length }) => length)]));
  const length = Buffer.alloc(WORD_BYTES);
  length.writeUInt32LE(header.length);
  const contents = vectors.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength));
  return [length, header, Buffer.alloc(-header.length & (WORD_BYTES - 1)), ...contents];
}

const TERM_VECTOR_CODEC: ContentCodec<TermVector> = {
  extension: 'bin',
  decode: decodeTermVectors,
  encode: encodeTermVectors,
  selectRetained: () => [],
};

/**
 * Returns the term vectors of `items`, computing only uncached vectors. `getKey` must change whenever an item's vector
 * changes. `items` must be the complete collection `name`, because a write drops all other keys.
 */
export function loadTermVectors<T>(
  cache: Cache,
  name: string,
  items: T[],
  getKey: (item: T) => string,
  compute: (missing: T[]) => TermVector[],
): TermVector[] {
  const keys = items.map(getKey);
  const stored = new ContentCache(cache, `search/${name}`, TERM_VECTOR_CODEC);
  const missing = items.filter((_, index) => !stored.has(keys[index]!));
  for (const [index, vector] of compute(missing).entries()) stored.set(getKey(missing[index]!), vector);
  return stored.getAllAndSave(keys);
}
