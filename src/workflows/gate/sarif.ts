/** Formats findings as a SARIF 2.1.0 log for GitHub code scanning. */
import { computeDigest } from '../../util/text.js';
import type { GateFinding } from './check.js';
import { RULES } from './rules.js';

/** GitHub displays at most this many results per run. The two limits also keep the log under GitHub's 10 MB limit. */
const MAX_RESULTS = 5000;
const MAX_MESSAGE_CHARACTERS = 1000;

/** In a SARIF message, square brackets delimit a link and braces delimit a placeholder. */
function formatMessage({ message, remedy = '' }: GateFinding): string {
  const text = [...`${message} ${remedy}`.trim()].slice(0, MAX_MESSAGE_CHARACTERS).join('');
  return text.replace(/[[\]\\]/g, '\\$&').replace(/[{}]/g, '$&$&');
}

/** `findings` must be sorted with errors first. `prefix` is the project's path relative to the git root. */
export function createSarifLog(findings: GateFinding[], prefix: string): object {
  const includedFindings = findings.slice(0, MAX_RESULTS);
  const codes = [...new Set(includedFindings.map(({ rule }) => rule))].sort();
  const rules = codes.map((id) => {
    const { description, severity } = RULES.get(id)!;
    const text = { text: description };
    const defaultConfiguration = { level: severity === 'off' ? 'none' : severity };
    return { id, shortDescription: text, fullDescription: text, help: text, defaultConfiguration };
  });
  const results = includedFindings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: codes.indexOf(finding.rule),
    level: finding.severity,
    message: { text: formatMessage(finding) },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: `${prefix}${finding.file}`.split('/').map(encodeURIComponent).join('/') },
          region: { startLine: finding.line, startColumn: 1, endLine: finding.line },
        },
      },
    ],
    // GitHub reads only `primaryLocationLineHash`, which its upload action adds.
    partialFingerprints: { 'ctxFinding/v1': computeDigest([finding.rule, finding.file, finding.key].join('\0')) },
  }));
  const truncationNotice = {
    level: 'warning',
    message: { text: `${findings.length - includedFindings.length} more findings were omitted.` },
  };
  const invocation = {
    executionSuccessful: true,
    toolExecutionNotifications: includedFindings.length < findings.length ? [truncationNotice] : [],
  };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      { tool: { driver: { name: 'ctx', semanticVersion: CTX_VERSION, rules } }, invocations: [invocation], results },
    ],
  };
}
