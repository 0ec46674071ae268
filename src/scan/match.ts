/** The types of detector matches, secrets and scan findings. */
import type { RuleDiagnostic } from '../util/errors.js';

export interface DetectorMatch {
  start: number;
  end: number;
  /** Describes the match without quoting it, because the text may be a secret or a prompt injection. */
  message: string;
  /** Whether the match is also plausible in a benign document. */
  isAdvisory?: boolean;
}

export interface SecretMatch {
  /** The kind of secret, such as "github credential". The secret's value is never reported. */
  kind: string;
  start: number;
  end: number;
}

export function findPatternMatches(
  text: string,
  pattern: RegExp,
  classifyMatch: (match: RegExpExecArray) => Omit<DetectorMatch, 'start' | 'end'> | false,
): DetectorMatch[] {
  return [...text.matchAll(pattern)].flatMap((match) => {
    const classification = classifyMatch(match);
    return classification ? { start: match.index, end: match.index + match[0].length, ...classification } : [];
  });
}

export type ScanRule = 'secret' | 'personal-data' | 'invisible-characters' | 'injected-instruction' | 'leaking-link';

export interface ScanFinding extends RuleDiagnostic<ScanRule> {
  file: string;
  line: number;
  /** A hash prefix that identifies the matched text without revealing it. */
  key: string;
  /** Whether the finding may be benign. An advisory finding never fails a scan. */
  advisory: boolean;
}
