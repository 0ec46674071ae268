/** Parses failures from the output of pytest and unittest. */
import { appendValueToGroup } from '../util/collections.js';
import { extractBlocks, type LoggedFailure, type LogReader, parseLocation, trimLines } from './failure.js';

const SECTION = /^={3,} .+ ={3,}$/;
const LOCATION = /^((?:[A-Z]:)?[^\s:]+\.py):(\d+):(?: |$)/;

function parsePytestFailure(name: string, body: string[]): LoggedFailure {
  const capturedStart = body.findIndex((line) => /^-{3,} Captured /.test(line));
  const report = capturedStart < 0 ? body : body.slice(0, capturedStart);
  // In an exception chain, the last exception is the one that failed the test.
  const lastException = report.slice(
    report.findLastIndex((line) => /^(During handling|The above exception)/.test(line)) + 1,
  );
  const errors = lastException.filter((line) => /^E( |$)/.test(line)).map((line) => line.slice(1));
  const locations = lastException
    .map((line) => LOCATION.exec(line))
    .filter((location) => location && !/[\\/]lib[\\/]/i.test(location[1]!));
  const raiseLocation =
    locations.length > 1 && locations.at(-1)![1] !== locations[0]![1]
      ? [`at ${locations.at(-1)![1]}:${locations.at(-1)![2]}`]
      : [];
  const [first = '', ...rest] = errors.length > 0 ? trimLines(errors) : trimLines(lastException).slice(-1);
  return { name, ...parseLocation(locations[0]), message: [first, ...raiseLocation, ...rest] };
}

export const readPytest: LogReader = (lines) => {
  const reports = extractBlocks(lines, /^={3,} (FAILURES|ERRORS) ={3,}$/, SECTION).flatMap(([, body]) =>
    extractBlocks(body, /^_+ (?!_ )(?:ERROR (?:at \w+ of|collecting) )?(.+) _+$/, SECTION),
  );
  const byName = new Map<string, LoggedFailure[]>();
  for (const [[, name], body] of reports) appendValueToGroup(byName, name!, parsePytestFailure(name!, body));
  // The short summary has each test's file and full id, even if tracebacks are disabled.
  const summaryFailures = extractBlocks(
    lines,
    /^(?:FAILED|ERROR) (\S+\.py)(?:::(.+?(?:\[.*?\])?))?(?: - (.*))?$/,
    /^/,
  ).map(([[, file, name, cause]]): LoggedFailure => {
    const report = byName.get(name?.replace(/::(?![^[]*\])/g, '.') ?? file!)?.shift();
    const line = report?.file === file ? report?.line : undefined;
    const otherLocation = report?.file && !line ? [`at ${report.file}:${report.line}`] : [];
    return { name, file, line, message: [...(report?.message ?? trimLines([cause ?? ''])), ...otherLocation] };
  });
  if (summaryFailures.length > 0) extractBlocks(lines, /^\S+\.py::.+ (FAILED|ERROR)\b/, /^/);
  return [...summaryFailures, ...[...byName.values()].flat()];
};

export const readUnittest: LogReader = (lines) => {
  if (!lines.some((line) => /^Ran \d+ tests? in /.test(line))) return [];
  return extractBlocks(lines, /^(?:FAIL|ERROR): (\w+ \(.+)/, /^={70}$|^Ran \d+ test/).map(([[, name], body]) => {
    const trace = body.slice(body.findLastIndex((line) => line.startsWith('Traceback ')) + 1);
    const message = trimLines(trace.filter((line) => !/^( {2}|-{70})/.test(line)));
    return { name, ...parseLocation(/^ {2}File "(.+)", line (\d+)/m.exec(trace.join('\n'))), message };
  });
};
