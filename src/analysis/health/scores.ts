/** Computes the three health scores, from 0 to 100, where 100 is best. See docs/health.md for their derivation. */
import type { FileMetrics } from './metrics.js';
import { type HealthCategory, type HealthFinding, RULES } from './rules.js';

/**
 * The score of each health category. Null indicates insufficient data, so that missing data is never reported as a good
 * score.
 */
export type HealthScores = Record<HealthCategory, number | null>;

/** The rounded exponents of a Poisson regression on each file's fix count in the following year. */
export const EXPONENTS = { lines: 0.2, cognitive: 0.05, churn: 0.5, fixes: 0.55 } satisfies Partial<FileMetrics>;
export const BASE_RATE = 0.055;
/** The total finding cost at which a score is 50. */
const HALVING_COST = 20;
/** The upper bound of `excess`, so that one outlier function cannot dominate a score. */
const MAX_EXCESS = 3;

/** Returns the expected number of fixes per year for a file with these `metrics`. */
export function estimateFixes(metrics: FileMetrics): number {
  const factors = Object.entries(EXPONENTS).map(
    ([name, exponent]) => (1 + metrics[name as keyof FileMetrics]) ** exponent,
  );
  return factors.reduce((product, factor) => product * factor, BASE_RATE);
}

export function computeCost(findings: HealthFinding[], dimension: HealthCategory): number {
  const dimensionFindings = findings.filter(({ rule }) => RULES[rule].dimension === dimension);
  return dimensionFindings.reduce(
    (sum, { rule, excess = 1 }) => sum + RULES[rule].weight * Math.min(excess, MAX_EXCESS),
    0,
  );
}

export function computeScores(fixes: number | null, findings: HealthFinding[]): HealthScores {
  const isPartial = findings.some(({ rule }) => rule === 'syntax-error');
  const computeScore = (dimension: HealthCategory) =>
    isPartial ? null : Math.round(100 / (1 + computeCost(findings, dimension) / HALVING_COST));
  return {
    defects: fixes === null ? null : Math.round(100 / (1 + fixes)),
    maintainability: computeScore('maintainability'),
    performance: computeScore('performance'),
  };
}
