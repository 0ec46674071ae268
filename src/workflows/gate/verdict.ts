/** Decides whether findings fail the gate. */
import type { Repo } from '../../workspace/repo.js';
import { applyBaseline, readBaseline } from './baseline.js';
import type { GateFinding } from './check.js';

export interface GateVerdict {
  /** True if no finding is an error. */
  passed: boolean;
  /** The findings that the baseline does not suppress. */
  findings: GateFinding[];
  /** The number of findings that the baseline suppresses. */
  baselined: number;
}

export function isError({ severity }: GateFinding): boolean {
  return severity === 'error';
}

export function computeVerdict(repo: Repo, allFindings: GateFinding[]): GateVerdict {
  const findings = applyBaseline(allFindings, readBaseline(repo));
  return { passed: !findings.some(isError), findings, baselined: allFindings.length - findings.length };
}
