/** The registry of gate rules, and their configured severities. */

import { CONFIG_FILE } from '../../platform/fs/layout.js';
import { Failure } from '../../util/errors.js';
import { suggestSimilarNames } from '../../util/suggestions.js';
import { getLineNumber } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';
import type { GateFinding, GateRule, RuleViolation } from './check.js';
import { CHECKS } from './checks/index.js';

export const RULES: Map<string, GateRule> = new Map(CHECKS.flatMap(({ rules }) => Object.entries(rules)));

export function requireRule(code: string, location: { file?: string; line?: number } = {}): GateRule {
  const rule = RULES.get(code);
  if (rule) return rule;
  const [suggestion] = suggestSimilarNames(code, RULES.keys());
  const remedy = suggestion ? `Did you mean "${suggestion}"?` : `Use one of: ${[...RULES.keys()].join(', ')}.`;
  throw new Failure({ ...location, message: `Unknown gate rule "${code}".`, remedy });
}

export function getConfiguredRules({ config, snapshot }: Repo): Map<string, GateRule> {
  const text = snapshot.has(CONFIG_FILE) ? snapshot.readText(CONFIG_FILE) : '';
  const rules = new Map(RULES);
  for (const [code, severity] of Object.entries(config.gate.rules)) {
    const line = getLineNumber(text, text.indexOf(`"${code}"`));
    rules.set(code, { ...requireRule(code, { file: CONFIG_FILE, line }), severity });
  }
  return rules;
}

/**
 * Converts `violation` to a finding with its configured severity. Returns undefined if its rule is disabled in `rules`.
 */
export function toFinding(violation: RuleViolation, rules: Map<string, GateRule>): GateFinding | undefined {
  const { rule, file, line = 1, message, remedy, key = message, advisory } = violation;
  const { severity } = rules.get(rule)!;
  if (severity === 'off') return undefined;
  return { rule, severity: advisory ? 'warning' : severity, file, line, message, remedy, key };
}
