/** The health rules, each with its dimension, weight, label and suggested fix. */
import type { RuleDiagnostic } from '../../util/errors.js';

export type HealthCategory = 'defects' | 'maintainability' | 'performance';

interface HealthRule {
  dimension: HealthCategory;
  /** The display name in generated pages. */
  label: string;
  /** The cost of one finding in its dimension's score. The defect score is computed from metrics instead. */
  weight: number;
  fix: string;
}

const defineRule = (dimension: HealthCategory, weight: number, label: string, fix: string): HealthRule => ({
  dimension,
  weight,
  label,
  fix,
});

/** The rules that depend only on one file's text, so that their findings can be committed and checked by the gate. */
export const LOCAL_RULES = {
  'syntax-error': defineRule(
    'defects',
    0,
    'partly unparsed',
    'Fix the syntax error, or exclude the file in the config.',
  ),
  'many-branches': defineRule(
    'maintainability',
    2,
    'many branches',
    'Extract cases into functions, or use a lookup table.',
  ),
  'hard-to-follow': defineRule(
    'maintainability',
    3,
    'hard to follow',
    'Return early, and extract nested blocks into functions.',
  ),
  'deep-nesting': defineRule('maintainability', 2, 'deeply nested', 'Use guard clauses, or extract the inner block.'),
  'long-function': defineRule('maintainability', 2, 'long', 'Extract each step into a function.'),
  'many-parameters': defineRule('maintainability', 1, 'many parameters', 'Group related parameters into an object.'),
  'large-class': defineRule('maintainability', 3, 'many methods', 'Extract related methods into a separate type.'),
  'large-file': defineRule('maintainability', 3, 'large', 'Split the file by responsibility.'),
  'await-in-loop': defineRule(
    'performance',
    2,
    'awaits in a loop',
    'If order does not matter, run the operations concurrently.',
  ),
  'query-in-loop': defineRule('performance', 5, 'queries in a loop', 'Send one request for the whole collection.'),
};

export const RULES = {
  ...LOCAL_RULES,
  'low-cohesion': defineRule('maintainability', 2, 'low cohesion', 'Extract each group into a separate type.'),
  clone: defineRule('maintainability', 1, 'duplicated code', 'Extract the duplicated code into a shared function.'),
  cycle: defineRule('maintainability', 2, 'import cycle', 'Move the shared code to a module outside the cycle.'),
  'dead-code': defineRule('maintainability', 0.5, 'unused', 'Delete the definition, unless external code uses it.'),
  untested: defineRule('defects', 0, 'untested', 'Add a test for this file.'),
  uncovered: defineRule('defects', 0, 'uncovered', 'Add tests for the uncovered lines.'),
  churn: defineRule('defects', 0, 'high churn', 'Separate the frequently changed code from the stable code.'),
  'past-fixes': defineRule(
    'defects',
    0,
    'frequent fixes',
    'Review those fixes before changing the file, and add regression tests.',
  ),
  'one-owner': defineRule('defects', 0, 'single author', 'Have another author make or review the next change.'),
  'no-owner': defineRule('defects', 0, 'no primary author', 'Assign an owner in CODEOWNERS.'),
  'ungoverned-hotspot': defineRule(
    'maintainability',
    0,
    'ungoverned hotspot',
    'Record its design with `ctx canon new`.',
  ),
  reported: defineRule('defects', 0, 'reported by a tool', 'Fix the finding, then pin a new report.'),
};

export type LocalRule = keyof typeof LOCAL_RULES;

export interface HealthFinding<Name = keyof typeof RULES> extends RuleDiagnostic<Name> {
  file: string;
  /** The qualified name of the enclosing definition. */
  symbol?: string;
  /** The ratio of the metric to its limit, if the rule has a limit. */
  excess?: number;
  /** True if the finding comes from pinned data and the file has changed since it was pinned. */
  isStale?: boolean;
}
