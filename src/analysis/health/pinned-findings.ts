/** Findings from pinned coverage and tool reports. */
import { countLines, formatRanges, parseRanges } from '../reports/line-ranges.js';
import type { FileCoverage, PinnedRow, ReportedFinding } from '../reports/pinned.js';
import type { HealthFinding } from './rules.js';

export interface CoverageSummary {
  percent: number;
  /** The line ranges that no test executed, as in `3-5,9`. */
  missed: string;
  isStale: boolean;
}

const MIN_COVERAGE_PERCENT = 70;
const MIN_MISSED_LINES = 3;
const MAX_LISTED_RANGES = 6;

/**
 * Merges the coverage `sets` of one file: a line is covered if any suite executed it. Stale sets are used only if there
 * is no current set.
 */
export function mergeCoverage(sets: PinnedRow<FileCoverage>[] = []): CoverageSummary | null {
  const isStale = sets.every((set) => set.isStale);
  const selectedSets = sets.filter((set) => set.isStale === isStale);
  const covered = new Set(selectedSets.flatMap((set) => parseRanges(set.covered)));
  const missed = new Set(selectedSets.flatMap((set) => parseRanges(set.missed)).filter((line) => !covered.has(line)));
  const total = covered.size + missed.size;
  return total > 0
    ? { percent: Math.floor((100 * covered.size) / total), missed: formatRanges(missed), isStale }
    : null;
}

export function checkCoverage(file: string, coverage: CoverageSummary | null): HealthFinding[] {
  if (!coverage || coverage.percent >= MIN_COVERAGE_PERCENT || countLines(coverage.missed) < MIN_MISSED_LINES)
    return [];
  const ranges = coverage.missed.split(',');
  const missed = `${ranges.slice(0, MAX_LISTED_RANGES).join(', ')}${ranges.length > MAX_LISTED_RANGES ? ' and more' : ''}`;
  const message = `Line coverage is ${coverage.percent}%. Uncovered lines: ${missed}.`;
  return [{ rule: 'uncovered', file, line: Number.parseInt(coverage.missed, 10), message, isStale: coverage.isStale }];
}

export function toHealthFinding({
  file = '',
  line,
  name,
  severity,
  rule,
  message,
  isStale,
}: PinnedRow<ReportedFinding>): HealthFinding {
  return { rule: 'reported', file, line, message: `${name} ${severity} ${rule}: ${message}`, isStale };
}
