/** Reads the findings of linters, compilers, test runners and audits. */
import type { ReportedFinding } from '../pinned.js';
import {
  findElements,
  parseJson,
  parseXml,
  type ReportFormat,
  requireRootElement,
  requireSchema,
  type XmlElement,
} from './format.js';
import { readSarif } from './sarif.js';
import validateEslint from './schemas/eslint.schema.json?validator';
import validateAudit from './schemas/npm-audit.schema.json?validator';
import validateSonar from './schemas/sonarqube.schema.json?validator';

export interface ParsedReport {
  tool: string;
  findings: ReportedFinding[];
  /** Set for a paginated report: the keys of this page's items, and the item count of all pages. */
  page?: { keys: string[]; totalCount: number };
}

interface EslintFile {
  filePath: string;
  messages: { ruleId: string | null; severity: number; line?: number; message: string }[];
}

function readEslint(text: string): ParsedReport {
  const parsed = parseJson<{ results?: unknown } | null>(text);
  const findings = requireSchema<EslintFile[]>(validateEslint, parsed?.results ?? parsed).flatMap(
    ({ filePath, messages }) =>
      messages.map(({ ruleId, severity, line, message }): ReportedFinding => {
        return {
          file: filePath,
          line,
          rule: ruleId ?? 'eslint',
          severity: severity > 1 ? 'error' : 'warning',
          message,
        };
      }),
  );
  return { tool: 'eslint', findings };
}

/**
 * Matches a tsc diagnostic in the default or `--pretty` format. A diagnostic about compiler options has no location.
 */
const TSC_DIAGNOSTIC = /^(?:(\S.*?)(?:\((\d+),\d+\):|:(\d+):\d+ -) )?(error|warning) (TS\d+): (.*)/m;

/** Errors from a shell, npm or Node that indicate that tsc did not run. A successful run has empty output. */
const LAUNCH_ERROR = /^(.*(not found|is not recognized)|npm (error|ERR!)|\w*Error\b|FATAL ERROR).*/m;

function readTsc(text: string): ParsedReport {
  const findings = [...text.matchAll(new RegExp(TSC_DIAGNOSTIC, 'gm'))].map(
    ([, file, plainLine, prettyLine, severity, rule, message]): ReportedFinding => ({
      file,
      line: Number(plainLine ?? prettyLine),
      rule: rule!,
      severity: severity as 'error' | 'warning',
      message: message!,
    }),
  );
  const launchError = findings.length === 0 && LAUNCH_ERROR.exec(text)?.[0];
  if (launchError) throw new Error(`tsc failed without diagnostics: "${launchError.trim().slice(0, 200)}"`);
  return { tool: 'tsc', findings };
}

function listFailedCases(suite: XmlElement): ReportedFinding[] {
  const directFailures = findElements(suite, 'testcase').flatMap((testCase) => {
    const [failure] = [...findElements(testCase, 'failure'), ...findElements(testCase, 'error')];
    if (!failure) return [];
    const { name = 'unnamed test', classname, file = suite.$?.file ?? classname } = testCase.$ ?? {};
    const cause = (failure.$?.message || failure._ || 'failed').trim();
    return [{ file, rule: 'test-failed', severity: 'error' as const, message: `${name}: ${cause}` }];
  });
  return [
    ...directFailures,
    ...[...findElements(suite, 'testsuites'), ...findElements(suite, 'testsuite')].flatMap(listFailedCases),
  ];
}

function readJunit(text: string): ParsedReport {
  const document = parseXml(text);
  requireRootElement(document, 'testsuites', 'testsuite');
  return { tool: 'junit', findings: listFailedCases(document) };
}

interface SecurityAdvisory {
  name: string;
  title: string;
  url: string;
  severity: string;
  range: string;
}

interface NpmAuditReport {
  /** The audit results in the format of npm 7 and later. */
  vulnerabilities?: Record<string, { via: (SecurityAdvisory | string)[] }>;
  /** The audit results in the format of pnpm and npm 6. */
  advisories?: Record<
    string,
    Omit<SecurityAdvisory, 'name' | 'range'> & { module_name: string; vulnerable_versions: string }
  >;
}

function listAdvisories({ vulnerabilities, advisories }: NpmAuditReport): SecurityAdvisory[] {
  // A string entry names a vulnerable dependency, which has its own entry.
  if (vulnerabilities)
    return Object.values(vulnerabilities).flatMap(({ via }) => via.filter((advisory) => typeof advisory !== 'string'));
  if (!advisories) throw new Error('expected "vulnerabilities" or "advisories".');
  return Object.values(advisories).map((advisory) => ({
    ...advisory,
    name: advisory.module_name,
    range: advisory.vulnerable_versions,
  }));
}

function readNpmAudit(text: string): ParsedReport {
  const advisories = listAdvisories(requireSchema(validateAudit, parseJson(text)));
  const findings = advisories.map(
    ({ name, title, url, severity, range }): ReportedFinding => ({
      file: 'package.json',
      rule: url.slice(url.lastIndexOf('/') + 1),
      severity: /critical|high/.test(severity) ? 'error' : severity === 'moderate' ? 'warning' : 'note',
      message: `${name} ${range}: ${title}`,
    }),
  );
  return { tool: 'npm-audit', findings };
}

interface SonarIssue {
  key?: string;
  rule: string;
  /** The component key: `project:path`, or only the project key. */
  component: string;
  project?: string;
  line?: number;
  message: string;
  severity?: string;
  impacts?: { severity: string }[];
  resolution?: string;
}

interface SonarSearch {
  issues: SonarIssue[];
  paging?: { total: number };
  total?: number;
}

function readSonar(text: string): ParsedReport {
  const parsed = requireSchema<SonarSearch>(validateSonar, parseJson(text));
  const findings = parsed.issues
    .filter(({ resolution }) => !resolution)
    .map(({ rule, component, project, line, message, severity, impacts }): ReportedFinding => {
      const levels = severity ?? (impacts ?? []).map((impact) => impact.severity).join();
      return {
        file: component.slice((project ?? component.split(':')[0]!).length + 1) || undefined,
        line,
        rule,
        severity: /BLOCKER|CRITICAL|HIGH/.test(levels) ? 'error' : /MAJOR|MEDIUM/.test(levels) ? 'warning' : 'note',
        message,
      };
    });
  const keys = parsed.issues.map((issue) => issue.key ?? JSON.stringify(issue));
  return { tool: 'sonarqube', findings, page: { keys, totalCount: parsed.paging?.total ?? parsed.total ?? 0 } };
}

export const REPORT_FORMATS: Record<string, ReportFormat<ParsedReport>> = {
  sarif: { marker: /"driver"\s*:|"runs"\s*:\s*(\[\s*\]|null)/, read: readSarif },
  eslint: { marker: /"filePath"\s*:|^\[\]\s*$/m, read: readEslint },
  'npm-audit': { marker: /"auditReportVersion"\s*:|"advisories"\s*:\s*\{/, read: readNpmAudit },
  sonarqube: { marker: /"issues"\s*:\s*\[/, read: readSonar },
  junit: { marker: /<testsuites?[\s>/]/, read: readJunit },
  tsc: { marker: TSC_DIAGNOSTIC, read: readTsc },
};
