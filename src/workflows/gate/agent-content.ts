/** Scans the content that agents read: documents, records, instruction files and generated pages. */
import { openArtifactStore } from '../../pipeline/stores/open-store.js';
import { listAgentReadableFiles } from '../../scan/agent-files.js';
import type { ScanFinding } from '../../scan/match.js';
import { loadScanner, scanFiles } from '../../scan/scan.js';
import { computeCachedValues } from '../../workspace/content-cache.js';
import type { Repo } from '../../workspace/repo.js';

export interface ScannedContent {
  files: string[];
  findings: ScanFinding[];
}

/**
 * Scans the generated pages that satisfy `isIncluded`, because they quote source comments that are otherwise not
 * scanned. `collection` names the cache entry.
 */
export async function scanPages(
  repo: Repo,
  collection: string,
  isIncluded: (path: string) => boolean,
): Promise<ScannedContent> {
  const store = openArtifactStore(repo);
  const files = [...store.keys.keys()].filter(isIncluded);
  const getKey = (path: string) => `${store.keys.get(path)} ${path}`;
  const findings = await computeCachedValues(repo.cache, `scan/${collection}`, files, getKey, async (missing) => {
    const scan = await loadScanner();
    return store.readTexts(missing).map((text, index) => scan(text, missing[index]!));
  });
  return { files, findings: findings.flat() };
}

export async function scanAgentContent(repo: Repo): Promise<ScannedContent> {
  const files = listAgentReadableFiles(repo);
  const pages = await scanPages(repo, 'pages', (path) => path.endsWith('.md'));
  return {
    files: [...files, ...pages.files],
    findings: [...(await scanFiles(repo, 'read', files)), ...pages.findings],
  };
}
