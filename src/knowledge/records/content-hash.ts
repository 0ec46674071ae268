/** Content hashes that records store. They are equal in every checkout, and have no file size limit. */
import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { computeBlobId } from '../../util/text.js';
import type { Snapshot } from '../../workspace/snapshot.js';

/**
 * The maximum size of a file that is hashed as text; larger files are hashed as binary. Stored digests depend on this
 * value.
 */
const MAX_TEXT_BYTES = 64e6;
const CHUNK_BYTES = 1 << 20;

/** Computes the git blob id of the file at `absolutePath` in constant memory. */
function hashFileInChunks(absolutePath: string, byteCount: number): string {
  const hash = process.getBuiltinModule('node:crypto').createHash('sha1').update(`blob ${byteCount}\0`);
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  const descriptor = openSync(absolutePath, 'r');
  try {
    for (let length = readSync(descriptor, chunk); length > 0; length = readSync(descriptor, chunk))
      hash.update(chunk.subarray(0, length));
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('hex');
}

/**
 * Returns the content hash of the file at `path`. Text is normalized to LF line endings, and binary content is hashed
 * unchanged.
 */
export function hashFileContent(snapshot: Snapshot, path: string): string {
  const byteCount = snapshot.getSize(path);
  if (byteCount > MAX_TEXT_BYTES && snapshot.isOnDisk(path))
    return hashFileInChunks(join(snapshot.root, snapshot.listing.files.get(path)!.diskPath), byteCount);
  const bytes = snapshot.readBytes(path);
  const isCrlfText = byteCount <= MAX_TEXT_BYTES && bytes.includes('\r\n') && !bytes.includes(0);
  return computeBlobId(isCrlfText ? Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1') : bytes);
}
