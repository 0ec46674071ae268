/** Reports the local health findings that a change introduces. */
import { diffFindings, loadLocalFindings } from '../../../analysis/health/changes.js';
import { LOCAL_RULES } from '../../../analysis/health/rules.js';
import type { GateCheck } from '../check.js';

export const healthCheck: GateCheck = {
  rules: Object.fromEntries(
    Object.entries(LOCAL_RULES).map(([code, { label }]) => {
      return [code, { severity: 'warning', description: `A change adds the health finding "${label}".` }];
    }),
  ),
  async run(repo, change) {
    const { gate, health: healthConfig } = repo.config;
    // Without `change`, only rules with severity `error` are checked, and the baseline suppresses existing findings.
    const isBlocking = ({ rule }: { rule: string }) => gate.rules[rule] === 'error';
    const findings = change
      ? (await diffFindings(repo, change)).added
      : (await loadLocalFindings(repo, repo.files, healthConfig.limits)).filter(isBlocking);
    return findings.map(({ rule, file, line, symbol, message }) => ({
      rule,
      file,
      line,
      message: symbol ? `${symbol}: ${message}` : message,
      remedy: LOCAL_RULES[rule].fix,
      key: symbol ?? '',
    }));
  },
};
