/** Scans files, reusing the cached findings of unchanged files. */
import { computeCachedPerFile } from '../workspace/content-cache.js';
import type { Repo } from '../workspace/repo.js';
import type { ScanFinding } from './match.js';

export const loadScanner = async () => (await import('./scan-text.js')).scanText;

/** Returns the scan findings of `paths`. `collection` names the cache entry. */
export async function scanFiles(repo: Repo, collection: string, paths: string[]): Promise<ScanFinding[]> {
  return (await computeCachedPerFile(repo, `scan/${collection}`, paths, loadScanner)).flat();
}
