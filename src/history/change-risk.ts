/** Measures the size and dispersion of a source change, relative to the repository's recent commits. */

import { classifyFile } from '../code/languages/file-roles.js';
import { detectLanguage, LANGUAGES } from '../code/languages/registry.js';
import { readCloneFilter } from '../platform/git/config.js';
import { countChangedLines, countChangedLinesByCommit, type LineCounts } from '../platform/git/diff.js';
import { listSingleParentAncestors } from '../platform/git/log.js';
import { deduplicateItems } from '../util/collections.js';
import { getDirectory } from '../util/paths.js';
import type { ChangeSet } from '../workspace/change.js';
import { getExcludeMatcher } from '../workspace/exclude.js';
import type { Repo } from '../workspace/repo.js';

const CACHE_ENTRY = 'history/change-sizes.json';
const RECENT_COMMITS = 300;
const MIN_COMMITS = 10;
/** Restricts diffs to source files, because counting the lines of lock files and data would dominate the run time. */
const SOURCE_FILTER = { extensions: LANGUAGES.flatMap(({ extensions }) => extensions) };

/** The size of a source change, excluding tests, documents and configuration. */
interface ChangeSize {
  added: number;
  deleted: number;
  files: number;
  directories: number;
}

interface CachedSizes {
  /** The config's `exclude` patterns, on which the sizes depend. */
  exclude: string;
  sizes: [commit: string, size: ChangeSize][];
}

export interface ChangeRisk extends ChangeSize {
  /**
   * The percentage of the last `commits` source commits that were smaller. Undefined if there are fewer than
   * `MIN_COMMITS`.
   */
  percentile?: number;
  commits: number;
}

function measureChange(repo: Repo, entries: LineCounts[]): ChangeSize {
  const isExcluded = getExcludeMatcher(repo);
  const edits = entries.filter(([path]) => {
    const language = detectLanguage(path);
    return language && !isExcluded(path) && classifyFile(path, language, { hasTests: false }) === 'source';
  });
  const sumColumn = (column: 1 | 2) => edits.reduce((sum, edit) => sum + edit[column], 0);
  return {
    added: sumColumn(1),
    deleted: sumColumn(2),
    files: edits.length,
    directories: deduplicateItems(edits.map(([path]) => getDirectory(path))).length,
  };
}

/**
 * Computes the size score of a change. Added lines and dispersed changes increase it most, because they cause more
 * defects than deleted lines and localized changes.
 */
function computeSizeScore({ added, deleted, files, directories }: ChangeSize): number {
  return (added + deleted / 2) * Math.sqrt(files + directories);
}

async function loadRecentChangeSizes(repo: Repo, from: string): Promise<ChangeSize[]> {
  const { root, cache, config } = repo;
  // Root commits and shallow boundaries appear to add every file.
  const ids = await listSingleParentAncestors(root, from, RECENT_COMMITS);
  const cached = cache.readJson<CachedSizes>(CACHE_ENTRY);
  const exclude = config.exclude.join('\n');
  const sizeByCommit = new Map(cached?.exclude === exclude ? cached.sizes : []);
  const missing = ids.filter((id) => !sizeByCommit.has(id));
  if (missing.length > 0) {
    if (await readCloneFilter(root)) return [];
    for (const [id, lineCounts] of await countChangedLinesByCommit(root, missing, SOURCE_FILTER))
      sizeByCommit.set(id, measureChange(repo, lineCounts));
    cache.writeJson(CACHE_ENTRY, {
      exclude,
      sizes: [...sizeByCommit].slice(-10 * RECENT_COMMITS),
    } satisfies CachedSizes);
  }
  return ids.flatMap((id) => sizeByCommit.get(id) ?? []).filter(({ files }) => files > 0);
}

async function readLineCounts({ head: { root, snapshot }, commits, files }: ChangeSet): Promise<LineCounts[]> {
  const target = commits.head ? { commit: commits.head } : snapshot.isWorkTree ? 'work tree' : 'index';
  const sources = files.filter((path) => detectLanguage(path) && snapshot.has(path));
  // Git aborts on an unreadable file. `getContentKey` must be called first, because it detects unreadable files.
  const unreadable = sources.filter((path) => snapshot.getContentKey(path) && snapshot.isUnreadable(path));
  const filter = { ...SOURCE_FILTER, excludedPaths: unreadable };
  const tracked = commits.base ? await countChangedLines(root, commits.base, target, filter) : [];
  const newPaths = sources.filter((path) => !commits.base || snapshot.isUntracked(path));
  snapshot.preload(newPaths);
  return [
    ...tracked,
    ...newPaths.map((path): LineCounts => [path, snapshot.readText(path).trimEnd().split('\n').length, 0]),
  ];
}

export async function computeChangeRisk(change: ChangeSet): Promise<ChangeRisk> {
  const size = measureChange(change.head, await readLineCounts(change));
  const { head, commits } = change;
  const recent = commits.base && size.files > 0 ? await loadRecentChangeSizes(head, commits.base) : [];
  const smallerCount = recent.filter((other) => computeSizeScore(other) < computeSizeScore(size)).length;
  const percentile = recent.length >= MIN_COMMITS ? Math.floor((100 * smallerCount) / recent.length) : undefined;
  return { ...size, percentile, commits: recent.length };
}
