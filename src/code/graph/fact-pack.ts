/** One file of the fact store: concatenated blobs, with an index of their offsets and checksums. */
import { closeSync, openSync, readSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { ignoreIoErrors } from '../../util/errors.js';

/**
 * The keys, offsets and checksums of a pack's blobs, stored as columns, which parse several times faster than rows.
 * Blob `i` spans `offsets[i]` to `offsets[i + 1]`.
 */
export type PackIndex = [keys: string[], offsets: number[], checksums: number[]];

export function buildPackIndex(keys: string[], blobs: Uint8Array[]): PackIndex {
  const offsets = [0];
  for (const { length } of blobs) offsets.push(offsets.at(-1)! + length);
  return [keys, offsets, blobs.map((bytes) => crc32(bytes))];
}

export class FactPack {
  readonly keys: string[];
  readonly #offsets: number[];
  readonly #checksums: number[];
  readonly #rows = new Map<string, number>();
  #descriptor: number | undefined;

  constructor(
    /** The path of the pack file, without the extension. */
    readonly path: string,
    index: PackIndex,
  ) {
    [this.keys, this.#offsets, this.#checksums] = index;
    for (let row = 0; row < this.keys.length; row++) this.#rows.set(this.keys[row]!, row);
  }

  get size(): number {
    return this.#offsets.at(-1)!;
  }

  has(key: string): boolean {
    return this.#rows.has(key);
  }

  getBlobSize(key: string): number {
    const row = this.#rows.get(key)!;
    return this.#offsets[row + 1]! - this.#offsets[row]!;
  }

  /** Returns the blob stored under `key`, or undefined if the blob is unreadable or fails its checksum. */
  read(key: string): Uint8Array | undefined {
    const row = this.#rows.get(key)!;
    const bytes = Buffer.allocUnsafe(this.getBlobSize(key));
    return ignoreIoErrors(() => {
      readSync(this.#open(), bytes, 0, bytes.length, this.#offsets[row]!);
      return crc32(bytes) === this.#checksums[row] ? bytes : undefined;
    });
  }

  /**
   * Returns the pack's file descriptor, which is closed in a microtask so that consecutive synchronous reads share it.
   */
  #open(): number {
    if (this.#descriptor !== undefined) return this.#descriptor;
    const descriptor = openSync(`${this.path}.pack`, 'r');
    this.#descriptor = descriptor;
    queueMicrotask(() => {
      this.#descriptor = undefined;
      closeSync(descriptor);
    });
    return descriptor;
  }
}
