/**
 * A file's local findings as stored in the health artifacts. Metric values are omitted, because most edits would change
 * them.
 */
import { listLocalFindings } from '../analysis/health/local-findings.js';
import type { LocalRule } from '../analysis/health/rules.js';
import type { FileFacts } from '../code/facts/facts.js';
import { sortBy } from '../util/collections.js';
import type { Repo } from '../workspace/repo.js';

export interface HealthRow {
  file: string;
  symbol?: string;
  rule: LocalRule;
}

/**
 * Returns the health rows of `path`, sorted by symbol name rather than position, so that moving a function does not
 * change the artifact.
 */
export function listHealthRows(path: string, facts: FileFacts, { config }: Repo): HealthRow[] {
  const findings = listLocalFindings(path, facts, config.health.limits);
  const rows = new Map(findings.map(({ file, symbol, rule }) => [`${symbol ?? ''}\0${rule}`, { file, symbol, rule }]));
  return sortBy(rows, ([key]) => key).map(([, row]) => row);
}
