/** The interface of a gate check, and the types of its results. */

import type { Diagnostic, RuleDiagnostic } from '../../util/errors.js';
import type { ChangeSet } from '../../workspace/change.js';
import type { RuleSeverity } from '../../workspace/config.js';
import type { Repo } from '../../workspace/repo.js';

export interface GateRule {
  /** The default severity, which the config can override. */
  severity: RuleSeverity;
  description: string;
}

export interface RuleViolation extends RuleDiagnostic {
  file: string;
  /**
   * Identifies the violation in the baseline, together with `rule` and `file`. Must not contain line numbers or metric
   * values. Defaults to `message`, so rewording such a message requires an entry in baseline-migration.ts.
   */
  key?: string;
}

export interface GateCheck {
  /** The check's rules, keyed by rule code. The check is skipped if all of its rules are disabled. */
  rules: Record<string, GateRule>;
  /**
   * `change` is set with `--staged`, `--since` and `--changed`. A `Failure` caused by invalid records is converted to
   * findings.
   */
  run(repo: Repo, change: ChangeSet | undefined): Promise<RuleViolation[]>;
}

/** A violation with its configured severity. */
export interface GateFinding extends Diagnostic {
  rule: string;
  severity: 'error' | 'warning';
  file: string;
  line: number;
  /** Identifies the finding in the baseline, together with `rule` and `file`. */
  key: string;
}
