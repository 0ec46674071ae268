/** Reads the results in a SARIF 2.1 log. */
import { unescape as unescapeUri } from 'node:querystring';
import type { ReportedFinding } from '../pinned.js';
import { parseJson, requireSchema } from './format.js';
import validateSarif from './schemas/sarif.schema.json?validator';

interface SarifArtifactLocation {
  uri?: string;
  uriBaseId?: string;
  /** An index into the run's `artifacts`. */
  index?: number;
}

interface SarifRule {
  id: string;
  defaultConfiguration?: { level?: string };
  messageStrings?: Record<string, { text: string }>;
}

interface SarifResult {
  ruleId?: string;
  ruleIndex?: number;
  rule?: { id?: string; index?: number; toolComponent?: { index?: number } };
  kind?: string;
  level?: string;
  baselineState?: string;
  suppressions?: { status?: string }[];
  message: { text?: string; id?: string; arguments?: string[] };
  locations?: { physicalLocation?: { artifactLocation?: SarifArtifactLocation; region?: { startLine?: number } } }[];
}

interface SarifRun {
  tool: { driver: { name: string; rules?: SarifRule[] }; extensions?: { rules?: SarifRule[] }[] };
  invocations?: { executionSuccessful?: boolean }[];
  originalUriBaseIds?: Record<string, SarifArtifactLocation>;
  artifacts?: { location?: SarifArtifactLocation }[];
  results?: SarifResult[];
}

function isOpen({ kind, baselineState, suppressions }: SarifResult): boolean {
  const isSuppressed = suppressions?.some(({ status }) => (status ?? 'accepted') === 'accepted');
  return kind !== 'pass' && kind !== 'notApplicable' && baselineState !== 'absent' && !isSuppressed;
}

function resolvePath(
  location: SarifArtifactLocation | undefined,
  { artifacts, originalUriBaseIds }: SarifRun,
): string | undefined {
  const { uri, uriBaseId } = location?.uri ? location : (artifacts?.[location?.index ?? -1]?.location ?? {});
  if (!uri) return undefined;
  const base = /^([a-z]+:)?\//i.test(uri) ? '' : (originalUriBaseIds?.[uriBaseId ?? '']?.uri ?? '');
  return unescapeUri(base + uri);
}

/**
 * Throws if the SARIF run did not complete. Absent or null `results` indicate that the tool did not start, unless an
 * invocation has `executionSuccessful` set to true.
 */
function requireCompletedRun({ tool, invocations, results }: SarifRun): void {
  const hasOutcome = (expected: boolean) =>
    invocations?.some((invocation) => invocation.executionSuccessful === expected);
  if (!results?.length && hasOutcome(false))
    throw new Error(`"executionSuccessful" is false, so ${tool.driver.name} failed to run.`);
  if (!results && !hasOutcome(true))
    throw new Error(`"results" is null or absent, so ${tool.driver.name} did not run.`);
}

function listFindings(run: SarifRun): ReportedFinding[] {
  requireCompletedRun(run);
  const { driver, extensions } = run.tool;
  const components = [driver, ...(extensions ?? [])];
  const rulesById = new Map(components.flatMap(({ rules }) => rules ?? []).map((rule) => [rule.id, rule]));
  return (run.results ?? []).filter(isOpen).map((result) => {
    const { rule: reference, kind, level, message, locations } = result;
    const ruleId = result.ruleId ?? reference?.id;
    const component = extensions?.[reference?.toolComponent?.index ?? -1] ?? driver;
    const rule = rulesById.get(ruleId ?? '') ?? component.rules?.[result.ruleIndex ?? reference?.index ?? -1];
    const { artifactLocation, region } = locations?.[0]?.physicalLocation ?? {};
    // `level` applies only to results of kind `fail`.
    const severity = (kind ?? 'fail') === 'fail' ? (level ?? rule?.defaultConfiguration?.level ?? 'warning') : 'none';
    const template = message.text ?? rule?.messageStrings?.[message.id ?? '']?.text ?? '';
    return {
      file: resolvePath(artifactLocation, run),
      line: region?.startLine,
      rule: ruleId ?? rule?.id ?? driver.name,
      severity: severity === 'error' || severity === 'warning' ? severity : 'note',
      message: template.replace(/\{(\d+)\}/g, (placeholder, index) => message.arguments?.[index] ?? placeholder),
    };
  });
}

export function readSarif(text: string): { tool: string; findings: ReportedFinding[] } {
  const { runs } = requireSchema<{ runs: SarifRun[] }>(validateSarif, parseJson(text));
  return { tool: runs[0]?.tool.driver.name ?? 'sarif', findings: runs.flatMap(listFindings) };
}
