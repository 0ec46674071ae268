/** The output format version, which prevents two ctx releases from overwriting each other's artifacts. */

import { GENERATED_DIRECTORY } from '../platform/fs/layout.js';
import { Failure } from '../util/errors.js';
import type { PlannedFile } from './generator.js';

/** The artifact format version. Increment it whenever the same repository would produce different artifacts. */
export const OUTPUT_VERSION = 2;

export const MANIFEST: PlannedFile = {
  path: `${GENERATED_DIRECTORY}/manifest.json`,
  content: `${JSON.stringify({ outputVersion: OUTPUT_VERSION }, null, 2)}\n`,
};

/**
 * Returns the output version in `manifestText`, or the highest version if the text has conflict markers. Throws if the
 * version exceeds `OUTPUT_VERSION`.
 */
export function parseOutputVersion(manifestText: string): number | undefined {
  const versions = [...manifestText.matchAll(/"outputVersion"\s*:\s*(\d+)/g)].map((match) => Number(match[1]));
  if (versions.length === 0) return undefined;
  const version = Math.max(...versions);
  if (version <= OUTPUT_VERSION) return version;
  throw new Failure({
    file: MANIFEST.path,
    message: `Unsupported outputVersion ${version}: a newer ctx wrote these artifacts, and ctx ${CTX_VERSION} writes version ${OUTPUT_VERSION}.`,
    remedy: 'Upgrade ctx to the version that this repository uses.',
  });
}
