/** Converts tool output to pinned files. The same results produce identical bytes on every machine. */
import { join } from 'node:path';
import validateFinding from '../../../schemas/pinned-report.schema.json?validator';
import { slugifyTitle } from '../../knowledge/records/names.js';
import { runWithLock } from '../../knowledge/records/store.js';
import { writeFileAtomic } from '../../platform/fs/write-file.js';
import { createOutputRedactor } from '../../scan/subprocess-output.js';
import { compareText, deduplicateItems, groupBy, sortBy } from '../../util/collections.js';
import { Failure } from '../../util/errors.js';
import { formatCount } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';
import { validateAgainstSchema } from '../../workspace/schema-diagnostics.js';
import { getTrackedView } from '../../workspace/tracked-view.js';
import { COVERAGE_FORMATS, type MeasuredFile } from './formats/coverage-formats.js';
import { readFormat } from './formats/format.js';
import { type ParsedReport, REPORT_FORMATS } from './formats/report-formats.js';
import { countLines, formatRanges } from './line-ranges.js';
import { type FileCoverage, PINNED_DIRECTORIES } from './pinned.js';
import { createPathResolver } from './resolve-path.js';
import { computeDigestIfUnchanged, type ToolOutput } from './tool-output.js';

interface PinOptions {
  name?: string;
  format?: string;
  /** Set if the tool exited with a failure, in which case a report without findings is rejected. */
  needsFindings?: boolean;
}

export interface PinResult {
  /** The path of the pinned file. */
  path: string;
  /** The number of repository files that the pinned data refers to. */
  files: number;
  /** The paths that match no repository file, or more than one. */
  unmatched: string[];
  /** The files that changed after the tool ran. */
  stale: string[];
}

export interface PinnedCoverage extends PinResult {
  coveredLines: number;
  missedLines: number;
}

export interface PinnedReport extends PinResult {
  /** The number of findings pinned. */
  findings: number;
}

type RowWithFile<Row> = Row & { file?: string; rawPath?: string; mtimeMs: number };

const MAX_MESSAGE_LENGTH = 300;

async function writePinnedFile(
  repo: Repo,
  directory: string,
  name: string,
  rows: { file?: string; digest?: string }[],
) {
  const path = `${directory}/${slugifyTitle(name)}.jsonl`;
  const text = deduplicateItems(rows.map((row) => `${JSON.stringify(row)}\n`)).join('');
  await runWithLock(repo, path, () => writeFileAtomic(repo.root, path, text));
  const listFiles = (subset: typeof rows) => deduplicateItems(subset.flatMap(({ file }) => file ?? []));
  return { path, files: listFiles(rows).length, stale: listFiles(rows.filter(({ digest }) => !digest)) };
}

function listUnmatchedPaths(rows: RowWithFile<object>[]): string[] {
  return deduplicateItems(rows.flatMap(({ file, rawPath }) => (file === undefined && rawPath) || [])).sort();
}

/** Removes the `rows` about untracked, excluded and encrypted files, because pinned files are committed. */
function omitPrivateRows<Row extends { file?: string }>(repo: Repo, rows: Row[]): Row[] {
  const publicFiles = new Set(getTrackedView(repo).files);
  const omittedFiles = new Set(rows.flatMap(({ file }) => (file && !publicFiles.has(file) ? file : [])));
  if (omittedFiles.size > 0) {
    repo.reporter.warn({
      message: `Omitted the data about ${formatCount(omittedFiles.size, 'untracked, excluded or encrypted file')}.`,
      remedy: 'To include an untracked file, run `git add` and pin again.',
    });
  }
  return rows.filter(({ file }) => !omittedFiles.has(file ?? ''));
}

/** Merges the `measurements` of `file` into one row. A line is covered if any measurement has a hit for it. */
function buildCoverageRow(
  repo: Repo,
  file: string,
  measurements: RowWithFile<MeasuredFile>[],
): FileCoverage & { digest?: string } {
  const listExecutedLines = (subset: MeasuredFile[]) =>
    subset.flatMap(({ lines }) => lines.flatMap(([lineNumber, hits]) => (hits > 0 ? lineNumber : [])));
  const covered = new Set(listExecutedLines(measurements));
  const allLines = measurements.flatMap(({ lines }) => lines.map(([line]) => line));
  const tests = sortBy(
    groupBy(measurements, ({ test }) => test ?? ''),
    ([test]) => test,
  )
    .map(([test, subset]) => [test, formatRanges(listExecutedLines(subset))])
    .filter(([test, lines]) => test && lines);
  const mtimeMs = measurements.reduce(
    (earliest, measurement) => Math.min(earliest, measurement.mtimeMs),
    Number.POSITIVE_INFINITY,
  );
  return {
    file,
    digest: computeDigestIfUnchanged(
      repo,
      file,
      mtimeMs,
      allLines.reduce((a, b) => Math.max(a, b), 0),
    ),
    covered: formatRanges(covered),
    missed: formatRanges(allLines.filter((line) => !covered.has(line))),
    tests: tests.length > 0 ? Object.fromEntries(tests) : undefined,
  };
}

export async function pinCoverage(
  repo: Repo,
  outputs: ToolOutput[],
  { name = 'tests', format }: PinOptions,
): Promise<PinnedCoverage> {
  const measured = outputs.flatMap(({ origins, mtimeMs, ...output }) => {
    const resolvePath = createPathResolver(repo, origins);
    return readFormat(COVERAGE_FORMATS, { ...output, formatName: format }).map((measurement) => {
      if (
        !measurement.lines.every(
          ([line, hits]) => Number.isInteger(line) && line >= 0 && line < 1e6 && Number.isFinite(hits),
        )
      ) {
        const message = `Invalid line number or hit count for ${measurement.path}.`;
        throw new Failure({ file: output.file, message, remedy: 'Run the tool again.' });
      }
      return {
        ...measurement,
        rawPath: measurement.path,
        file: resolvePath(measurement.path, measurement.bases),
        mtimeMs,
      };
    });
  });
  const byFile = sortBy(
    groupBy(omitPrivateRows(repo, measured), ({ file }) => file ?? ''),
    ([file]) => file,
  ).filter(([file]) => file);
  const unmatched = listUnmatchedPaths(measured);
  if (byFile.length === 0) {
    throw new Failure({
      file: outputs[0]!.file,
      message: `The report covers no file in the repository${unmatched[0] ? ` (first unmatched path: ${unmatched[0]})` : ''}.`,
      remedy: 'Measure the sources rather than built files, and run `ctx pin` in the directory where the tool ran.',
    });
  }
  const rows = byFile.map(([file, measurements]) => buildCoverageRow(repo, file, measurements));
  const countTotalLines = (key: 'covered' | 'missed') => rows.reduce((sum, row) => sum + countLines(row[key]), 0);
  const pinned: PinResult = { ...(await writePinnedFile(repo, PINNED_DIRECTORIES.coverage, name, rows)), unmatched };
  return { ...pinned, coveredLines: countTotalLines('covered'), missedLines: countTotalLines('missed') };
}

function cleanMessage({ root }: Repo, message: string): string {
  const firstLine = message.trim().split('\n')[0]!;
  return firstLine.replaceAll(join(root, '/'), '').slice(0, MAX_MESSAGE_LENGTH).trim();
}

/**
 * Parses `output` and validates each finding, because a pinned row that violates the schema would make every later
 * query fail.
 */
function readReport(output: ToolOutput, formatName: string | undefined) {
  const report = readFormat(REPORT_FORMATS, { ...output, formatName });
  for (const [index, { rule, severity, message, line }] of report.findings.entries()) {
    const [problem] = validateAgainstSchema(validateFinding, {
      rule,
      severity,
      message,
      line: line === 0 ? undefined : (line ?? undefined),
    });
    if (!problem) continue;
    const remedy = 'Pin the unmodified output of the tool.';
    throw new Failure({ file: output.file, message: `In finding ${index + 1}: ${problem.message}`, remedy });
  }
  return report;
}

/**
 * Throws if a paginated report is incomplete. Pinning replaces the previous data, so the findings of a missing page
 * would be lost.
 */
function requireAllPages(reports: ParsedReport[], outputs: ToolOutput[]): void {
  const pages = reports.flatMap(({ page }, index) => (page ? { ...page, file: outputs[index]!.file } : []));
  for (const [totalCount, group] of groupBy(pages, (page) => page.totalCount)) {
    const issueCount = deduplicateItems(group.flatMap(({ keys }) => keys)).length;
    if (issueCount >= totalCount) continue;
    throw new Failure({
      file: group[0]!.file,
      message: `The input has only ${issueCount} of the search's ${totalCount} issues.`,
      remedy: 'Pass every page in one command, or narrow the search.',
    });
  }
}

export async function pinReport(
  repo: Repo,
  outputs: ToolOutput[],
  { name, format, needsFindings }: PinOptions,
): Promise<PinnedReport> {
  const reports = outputs.map((output) => readReport(output, format));
  requireAllPages(reports, outputs);
  if (needsFindings && reports.every(({ findings }) => findings.length === 0)) {
    throw new Failure({ message: 'The tool failed, but reported no findings.' });
  }
  const tools = deduplicateItems(reports.map(({ tool }) => tool));
  if (name === undefined && tools.length > 1) {
    const remedy = 'Pin each report separately, or pass --name to merge them.';
    throw new Failure({ message: `Cannot merge reports from different tools: ${tools.join(', ')}.`, remedy });
  }
  const located = outputs.flatMap(({ origins, mtimeMs }, index) => {
    const resolvePath = createPathResolver(repo, origins);
    return reports[index]!.findings.map((finding) => ({
      ...finding,
      rawPath: finding.file,
      file: finding.file && resolvePath(finding.file),
      mtimeMs,
    }));
  });
  const redactOutput = createOutputRedactor(repo);
  const rows = omitPrivateRows(repo, located).map(({ file, line, rule, severity, message, mtimeMs }) => ({
    file: file || undefined,
    line: (file && line) || undefined,
    rule,
    severity,
    message: cleanMessage(repo, redactOutput(message)),
    digest: file ? computeDigestIfUnchanged(repo, file, mtimeMs, line || 0) : undefined,
  }));
  rows.sort(
    (a, b) =>
      compareText(a.file ?? '', b.file ?? '') ||
      (a.line ?? 0) - (b.line ?? 0) ||
      compareText(a.rule + a.message, b.rule + b.message),
  );
  const pinned = await writePinnedFile(repo, PINNED_DIRECTORIES.report, name ?? tools[0]!, rows);
  return { ...pinned, unmatched: listUnmatchedPaths(located), findings: rows.length };
}
