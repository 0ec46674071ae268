/** Digests that are stored in records or printed for them. They detect edits, but are not cryptographic signatures. */
import { computeDigest } from '../../util/text.js';

export function computeIntegrityDigest(...parts: unknown[]): string {
  return computeDigest(JSON.stringify(parts)).slice(0, 16);
}

/** Returns a digest prefix of `text`. It is identical in every checkout, because `text` has LF line endings. */
export function computeRevision(text: string): string {
  return computeDigest(text).slice(0, 12);
}
