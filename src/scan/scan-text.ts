/** Runs every detector over one text. */
import { computeDigest, getLineNumber } from '../util/text.js';
import { isAgentInstructionFile } from './agent-files.js';
import { findExfiltration } from './exfiltration.js';
import { findPromptInjections } from './injection.js';
import { findInvisibleCharacters } from './invisible-characters.js';
import type { DetectorMatch, ScanFinding, ScanRule } from './match.js';
import { findPersonalData } from './personal-data.js';
import { isHeuristicMatch } from './secret-patterns.js';
import { findSecrets } from './secrets.js';

/** The maximum number of findings per rule in one file. */
const MAX_FINDINGS_PER_RULE = 100;

export function scanText(text: string, file: string): ScanFinding[] {
  if (text.includes('\0') && !isAgentInstructionFile(file) && !/\.md$/i.test(file)) return [];
  const matches: Record<ScanRule, DetectorMatch[]> = {
    secret: findSecrets(text).map((secret) => ({
      ...secret,
      message: `Possible secret (${secret.kind}).`,
      isAdvisory: isHeuristicMatch(secret) && !isAgentInstructionFile(file),
    })),
    'personal-data': findPersonalData(text, isAgentInstructionFile(file)),
    'invisible-characters': findInvisibleCharacters(text),
    'injected-instruction': findPromptInjections(text),
    'leaking-link': findExfiltration(text),
  };
  return Object.entries(matches).flatMap(([rule, ruleMatches]) => {
    const blockingFirst = ruleMatches
      .sort((a, b) => Number(!!a.isAdvisory) - Number(!!b.isAdvisory))
      .slice(0, MAX_FINDINGS_PER_RULE);
    const findings = blockingFirst.map(({ start, end, message, isAdvisory = false }) => {
      const key = computeDigest(text.slice(start, end)).slice(0, 8);
      return { rule: rule as ScanRule, file, line: getLineNumber(text, start), message, key, advisory: isAdvisory };
    });
    return findings.filter(({ line }, index) => findings.findIndex((other) => other.line === line) === index);
  });
}
