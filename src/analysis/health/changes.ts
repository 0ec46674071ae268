/** Computes the local findings that a change adds and resolves. */
import { loadGraph } from '../../code/indexer/load-graph.js';
import type { ChangeSet } from '../../workspace/change.js';
import type { HealthLimits } from '../../workspace/config.js';
import type { Repo } from '../../workspace/repo.js';
import { isAnalyzable, type LocalFinding, listLocalFindings } from './local-findings.js';

export interface FindingChanges {
  added: LocalFinding[];
  resolved: LocalFinding[];
}

/**
 * Keys that match a finding across revisions, most reliable first: unchanged location, moved code, then renamed
 * function.
 */
const MATCH_KEYS: ((finding: LocalFinding) => unknown[])[] = [
  ({ rule, file, symbol }) => [rule, file, symbol],
  ({ rule, symbol, message }) => [rule, symbol, message],
  ({ rule, file, message }) => [rule, file, message],
  ({ rule, file, symbol }) => [rule, symbol ?? file],
];

export async function loadLocalFindings(
  repo: Repo | undefined,
  paths: string[],
  limits: HealthLimits,
): Promise<LocalFinding[]> {
  if (!repo || paths.length === 0) return [];
  const graph = await loadGraph(repo);
  const files = paths.flatMap((path) => graph.findFile(path) ?? []).filter(isAnalyzable);
  return files.flatMap(({ path, facts }) => listLocalFindings(path, facts, limits));
}

/**
 * Returns the findings that a change adds and resolves, with both revisions checked against the current limits. A
 * finding that only moved is in neither list.
 */
export async function diffFindings(repo: Repo, { base, files }: ChangeSet): Promise<FindingChanges> {
  const { limits } = repo.config.health;
  let added = await loadLocalFindings(repo, files, limits);
  const resolved = await loadLocalFindings(base, files, limits);
  for (const getMatchKey of MATCH_KEYS) {
    const keys = resolved.map((finding) => getMatchKey(finding).join('\0'));
    added = added.filter((finding) => {
      const index = keys.indexOf(getMatchKey(finding).join('\0'));
      if (index >= 0) for (const list of [keys, resolved]) list.splice(index, 1);
      return index < 0;
    });
  }
  return { added, resolved };
}
