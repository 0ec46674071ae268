/** The rules that the gate and `ctx scan` share. */
import type { ScanFinding, ScanRule } from '../../scan/match.js';
import type { GateRule } from './check.js';

export const SCAN_RULES: Record<ScanRule, GateRule & { remedy: string }> = {
  secret: {
    severity: 'error',
    description: 'A file that agents read contains a credential.',
    remedy: 'Revoke the credential, and replace it with a placeholder.',
  },
  'personal-data': {
    severity: 'warning',
    description: 'A file that agents read contains personal data.',
    remedy: 'Remove the data, or refer to a role instead of a person.',
  },
  'invisible-characters': {
    severity: 'error',
    description: 'Invisible characters hide text from a reviewer, but not from a model.',
    remedy: 'Retype the line.',
  },
  'injected-instruction': {
    severity: 'error',
    description: 'A file that agents read contains a prompt injection.',
    remedy: 'Remove the text. If it is an example, enclose it in quotation marks.',
  },
  'leaking-link': {
    severity: 'error',
    description: 'A link or command could exfiltrate data.',
    remedy: 'Remove the link or command, or verify its destination.',
  },
};

export function addRemedy(finding: ScanFinding): ScanFinding {
  return { ...finding, remedy: SCAN_RULES[finding.rule].remedy };
}
