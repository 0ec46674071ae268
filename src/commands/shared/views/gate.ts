/** The text format of gate and scan results. */
import { formatCount } from '../../../util/text.js';
import { BASELINE_FILE } from '../../../workflows/gate/baseline.js';
import type { GateFinding } from '../../../workflows/gate/check.js';
import type { GoverningRecord } from '../../../workflows/gate/gate.js';
import { type GateVerdict, isError } from '../../../workflows/gate/verdict.js';
import type { OutputSection } from '../../command.js';
import { formatUntrackedFiles } from '../untracked-files.js';

type VerdictReport = GateVerdict & { governed?: GoverningRecord[]; untracked?: string[] };

function formatVerdict({ passed, findings, baselined }: GateVerdict): string {
  const errorCount = findings.filter(isError).length;
  const counts = `${formatCount(errorCount, 'error')}, ${formatCount(findings.length - errorCount, 'warning')}`;
  const baselineNote = baselined > 0 ? ` (${baselined} suppressed by ${BASELINE_FILE})` : '';
  return `${passed ? 'Passed' : 'Blocked'}: ${counts}${baselineNote}.`;
}

/** Formats `findings`. A `remedy` that consecutive findings share is printed once. */
function formatFindings(findings: GateFinding[]): string[] {
  return findings.map(({ file, line, message, rule, remedy }, index) => {
    const hint = remedy && remedy !== findings[index + 1]?.remedy ? `\n    ${remedy}` : '';
    return `${file}:${line}: ${message} [${rule}]${hint}`;
  });
}

/** Formats the summary sections of `report`, excluding the individual findings. */
export function formatGateSummary(report: VerdictReport): OutputSection[] {
  const { governed = [], untracked = [] } = report;
  return [
    {
      title: 'Canon that governs this change',
      lines: governed.flatMap(({ id, title, files }) => [`${id}  ${title}`, ...files.map((file) => `  ${file}`)]),
    },
    ...formatUntrackedFiles(untracked),
    { lines: [formatVerdict(report)] },
  ];
}

export function formatGateReport(report: VerdictReport): OutputSection[] {
  return [
    { title: 'Errors', lines: formatFindings(report.findings.filter(isError)) },
    { title: 'Warnings', lines: formatFindings(report.findings.filter((finding) => !isError(finding))) },
    ...formatGateSummary(report),
  ];
}
