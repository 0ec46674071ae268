/** Parses failures from the output of go test, cargo and compilers. */
import { appendValueToGroup } from '../util/collections.js';
import { extractBlocks, type LoggedFailure, type LogReader, parseLocation, trimLines } from './failure.js';

const GO_LOCATION = /^([^\s:]+\.go):(\d+): ?/;

function parseGoFailure(name: string, output: string[]): LoggedFailure {
  const lines = trimLines(output);
  const location = lines.map((line) => GO_LOCATION.exec(line)).find(Boolean);
  return { name, ...parseLocation(location), message: trimLines(lines.map((line) => line.replace(GO_LOCATION, ''))) };
}

/**
 * Parses `go test` failures. A test's output follows its result line or, with `-v`, precedes it under a line that names
 * the test.
 */
export const readGoTest: LogReader = (lines) => {
  const output = new Map<string, string[]>();
  const failed: [name: string, output: string[]][] = [];
  const startPattern = /^(?:=== (?:RUN|CONT|NAME|PAUSE) +(\S+)|(?: {4})*--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\))$/;
  for (const [[, runningName, status, finishedName], body] of extractBlocks(
    lines,
    startPattern,
    /^(ok {2}\t|(PASS|FAIL)(\t|$)|panic: |fatal error: )/,
  )) {
    const name = runningName ?? finishedName!;
    for (const line of body) appendValueToGroup(output, name, line);
    if (status === 'FAIL') failed.push([name, output.get(name) ?? []]);
    if (status) output.delete(name);
  }
  const hasOnlySubtestFailure = ([name, lines]: [string, string[]], index: number) =>
    lines.length === 0 && failed[index + 1]?.[0].startsWith(`${name}/`);
  const panics = extractBlocks(lines, /^(panic|fatal error): .*/, /^(ok|FAIL)\s|^exit status/).map(
    ([[header], body]) => {
      const frames = body.map((line) => /^\t(\S+\.go):(\d+)/.exec(line));
      const firstPartyFrame = frames.find(
        (frame) => frame && !/\/src\/(runtime|testing|time|internal)\//.test(frame[1]!),
      );
      return {
        ...parseLocation(firstPartyFrame),
        message: trimLines([header, ...body.slice(0, Math.max(body.indexOf(''), 0))]),
      };
    },
  );
  const tests = failed
    .filter((test, index) => !hasOnlySubtestFailure(test, index))
    .map((test) => parseGoFailure(...test));
  // A test that panics has its result line directly above the panic, and no message.
  const testsWithoutMessage = tests.filter(({ message }) => message.length === 0);
  if (testsWithoutMessage.length !== panics.length) return [...tests, ...panics];
  return tests.map((test) => ({ ...test, ...panics[testsWithoutMessage.indexOf(test)] }));
};

export const readCargo: LogReader = (lines) => {
  const tests = extractBlocks(lines, /^---- (.+) stdout ----$/, /^failures:$/).map(([[, name], body]) => {
    const start = body.findIndex((line) => line.includes(' panicked at '));
    const message = trimLines(body.slice(start + 1)).filter((line) => !line.includes('RUST_BACKTRACE'));
    return { name, ...parseLocation(/ panicked at (.+):(\d+):\d+/.exec(body[start] ?? '')), message };
  });
  if (tests.length > 0) extractBlocks(lines, /^test .+ \.\.\. FAILED$/, /^/);
  const errors = lines.flatMap((line, index) => {
    const location = /^error(\[E\d+\])?: /.test(line) && /^ *--> (.+):(\d+):\d+$/.exec(lines[index + 1] ?? '');
    if (location) lines[index] = '';
    return location ? [{ ...parseLocation(location), message: [line] }] : [];
  });
  return [...tests, ...errors];
};

/**
 * Compiler diagnostic formats: `file(1,2): error …` and `file:1:2 - error …` for tsc and dotnet, and `file:1:2: error:
 * …` for most other compilers.
 */
const DIAGNOSTIC_PATTERNS = [
  /^(\S.*?)\((\d+),\d+\): error (.+)/,
  /^(\S.*?):(\d+)(?::\d+)?(?::| -) (?:fatal )?error:? (.+)/,
  /^(\S+\.go):(\d+):\d+: (.+)/,
];

export const readDiagnostics: LogReader = (lines) =>
  DIAGNOSTIC_PATTERNS.flatMap((startPattern) => extractBlocks(lines, startPattern, /^(?!\s+\S)/)).map(
    ([header, body]) => ({
      ...parseLocation(header),
      message: trimLines([header[3]!, ...body]),
    }),
  );
