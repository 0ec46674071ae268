// Computes the build-time constants that src/ambient.d.ts declares.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fastGlob from 'fast-glob';

/** The globs of all files that can change the bundle's behavior, including the versions of bundled parsers. */
const BUILD_INPUTS = ['src/**', 'templates/**', 'schemas/**', '.config/**', 'package.json', 'package-lock.json'];

function computeSourceDigest() {
  const hash = createHash('sha1');
  for (const path of fastGlob.sync(BUILD_INPUTS).sort()) {
    hash.update(path).update(readFileSync(path));
  }
  return hash.digest('hex').slice(0, 16);
}

/** `distUrl` is the URL of dist/, either absolute or relative to the module that reads the constant. */
export function createBuildConstants(distUrl) {
  return {
    CTX_VERSION: JSON.stringify(JSON.parse(readFileSync('package.json', 'utf8')).version),
    CTX_BUILD: JSON.stringify(computeSourceDigest()),
    CTX_DIST_URL: JSON.stringify(distUrl),
  };
}
