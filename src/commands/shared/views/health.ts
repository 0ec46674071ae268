/** The result type and text format of `ctx health`: a summary or individual findings, depending on the file count. */
import type { FindingChanges } from '../../../analysis/health/changes.js';
import type { FileHealth, HealthAnalysis } from '../../../analysis/health/health.js';
import { type HealthCategory, type HealthFinding, RULES } from '../../../analysis/health/rules.js';
import type { ToolRun } from '../../../analysis/health/run-tools.js';
import { computeCost } from '../../../analysis/health/scores.js';
import { groupBy } from '../../../util/collections.js';
import { formatCount } from '../../../util/text.js';
import type { OutputSection } from '../../command.js';

export interface FunctionRow {
  /** The qualified name of the function, or of the enclosing definition if the function is anonymous. */
  symbol?: string;
  line: number;
  cyclomatic: number;
  cognitive: number;
  /** The maximum nesting depth of conditions and loops. */
  nesting: number;
  codeLines: number;
  parameters: number;
}

export interface HealthResult extends HealthAnalysis {
  /** The metrics of each function. Set if the target is a file or a symbol. */
  functions?: FunctionRow[];
  /** The added and resolved findings. Set with `--changed` or `--since`. */
  change?: FindingChanges;
  /** The results of the external tool runs. Set with `--run`. */
  tools?: ToolRun[];
  /** The suggested fix for each violated rule. */
  remedies: Record<string, string>;
}

/** The maximum number of files, and of functions, shown in detail. */
const MAX_DETAILED_ENTRIES = 5;
const MAX_RANKED_FILES = 8;

function formatFinding({ rule, file, line, symbol, message, isStale }: HealthFinding, includeFile = true): string {
  const location = includeFile ? `${file}${line ? `:${line}` : ''}` : line && `line ${line}`;
  const prefix = [location, symbol].filter(Boolean).join(' ');
  return `${prefix && `${prefix}: `}${message} [${rule}${isStale ? ', stale: the file has changed' : ''}]`;
}

/** Formats finding counts by rule in descending order, such as "3 clone, 1 cycle". */
function formatRuleCounts(findings: HealthFinding[]): string {
  const groups = [...groupBy(findings, ({ rule }) => rule)].sort(([, a], [, b]) => b.length - a.length);
  return groups.map(([rule, ruleFindings]) => `${ruleFindings.length} ${rule}`).join(', ');
}

function formatRiskFactors({ lines, cognitive, churn, fixes }: FileHealth): string {
  return `churn ${churn.toFixed(1)}, past fixes ${fixes.toFixed(1)}, ${formatCount(lines, 'line')}, cognitive complexity ${cognitive}`;
}

function formatFileDetails(file: FileHealth): OutputSection {
  const { path, scores, coverage, findings } = file;
  const scoreLabels = Object.entries(scores).map(([dimension, score]) => `${dimension} ${score ?? 'unknown'}`);
  const coverageLabel = coverage
    ? `${coverage.percent}%${coverage.isStale ? ' (stale: the file has changed)' : ''}`
    : 'unknown';
  const findingLines =
    findings.length > 0 ? findings.map((finding) => formatFinding(finding, false)) : ['No findings.'];
  return {
    title: path,
    lines: [
      `Scores (100 is best): ${scoreLabels.join(', ')}.`,
      `Metrics: ${formatRiskFactors(file)}. Coverage: ${coverageLabel}.`,
      ...findingLines,
    ],
  };
}

function formatRankedFiles(
  files: FileHealth[],
  dimension: HealthCategory,
  formatEvidence: (file: FileHealth) => string,
): string[] {
  return files
    .slice(0, MAX_RANKED_FILES)
    .map((file) => `${`${file.scores[dimension] ?? '?'}`.padStart(3)}  ${file.path}: ${formatEvidence(file)}`);
}

function formatHighestCostFiles(files: FileHealth[], dimension: HealthCategory): string[] {
  const costs = new Map(files.map((file) => [file, computeCost(file.findings, dimension)]));
  const ranked = files.filter((file) => costs.get(file)).sort((a, b) => costs.get(b)! - costs.get(a)!);
  return formatRankedFiles(ranked, dimension, ({ findings }) =>
    formatRuleCounts(findings.filter(({ rule }) => RULES[rule].dimension === dimension)),
  );
}

function formatOverview(files: FileHealth[]): OutputSection[] {
  const findings = files.flatMap((file) => file.findings);
  const summary = `${formatCount(files.length, 'source file')}, ${formatCount(findings.length, 'finding')}`;
  const scoredFiles = files.filter(({ scores }) => scores.defects !== null);
  return [
    {
      lines: [
        findings.length > 0 ? `${summary}: ${formatRuleCounts(findings)}.` : `${summary}.`,
        `Showing the ${MAX_RANKED_FILES} lowest scores in each dimension (100 is best). Run \`ctx health <file>\` for details.`,
      ],
    },
    {
      title: 'Defect risk',
      lines: scoredFiles.length > 0 ? formatRankedFiles(scoredFiles, 'defects', formatRiskFactors) : ['Unknown.'],
    },
    { title: 'Maintainability', lines: formatHighestCostFiles(files, 'maintainability') },
    { title: 'Performance', lines: formatHighestCostFiles(files, 'performance') },
  ];
}

function formatFunctionMetrics({ functions = [] }: HealthResult): string[] {
  const mostComplexFunctions = functions.toSorted((a, b) => b.cognitive - a.cognitive).slice(0, MAX_DETAILED_ENTRIES);
  return mostComplexFunctions.map(({ symbol = 'anonymous', line, cyclomatic, cognitive, nesting, codeLines }) => {
    return `line ${line} ${symbol}: cyclomatic ${cyclomatic}, cognitive ${cognitive}, nesting ${nesting}, ${formatCount(codeLines, 'line')} of code`;
  });
}

function formatFiles(result: HealthResult): OutputSection[] {
  const { files, remedies, change } = result;
  if (files.length === 0) {
    return [{ lines: [`No source files ${change ? 'changed' : 'found'}. Tests and generated code are not analyzed.`] }];
  }
  if (files.length > MAX_DETAILED_ENTRIES) return formatOverview(files);
  return [
    ...files.map(formatFileDetails),
    { title: 'Most complex functions', lines: formatFunctionMetrics(result) },
    { title: 'Suggested fixes', lines: Object.entries(remedies).map(([rule, fix]) => `${rule}: ${fix}`) },
  ];
}

export function formatHealthResult(result: HealthResult): OutputSection[] {
  const { tools = [], change, otherFindings, warnings } = result;
  const formatFindings = (findings: HealthFinding[] = []) => findings.map((finding) => formatFinding(finding));
  return [
    { title: 'Tools', lines: tools.map(({ name, status, detail }) => `${name}: ${status}. ${detail}`) },
    {
      lines: change
        ? [`${formatCount(change.added.length, 'finding')} added, ${change.resolved.length} resolved.`]
        : [],
    },
    { title: 'Added findings', lines: formatFindings(change?.added) },
    { title: 'Resolved findings', lines: formatFindings(change?.resolved) },
    ...formatFiles(result),
    { title: 'Tool findings in other files', lines: formatFindings(otherFindings) },
    { title: 'Missing data', lines: warnings },
  ];
}
