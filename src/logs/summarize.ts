/** Reduces the output of a subprocess to its failures and its summary. */
import { deduplicateItems } from '../util/collections.js';
import { readCargo, readDiagnostics, readGoTest } from './compiler-output.js';
import { type LoggedFailure, trimLines } from './failure.js';
import { formatFailures, truncateLine } from './failure-list.js';
import { readJest, readMocha, readTap, readVitest } from './javascript.js';
import { readPytest, readUnittest } from './python.js';
import { selectLines } from './select-lines.js';

export interface CondensedLog {
  failures: LoggedFailure[];
  /** The lines to display: every failure, then the summary. */
  lines: string[];
}

const READERS = [
  readVitest,
  readJest,
  readMocha,
  readTap,
  readPytest,
  readUnittest,
  readGoTest,
  readCargo,
  readDiagnostics,
];

const SUMMARY =
  /^\s*(Test Files|Test Suites:|Tests:?|Errors) +\d|^[= ]*\d+ (passed|failed|errors?|skipped)\b.* in [\d.]+s|^\s*\d+ (passing|failing)\b|^[#ℹ] (pass|fail) \d|^FAIL\t|^Found \d+ errors?|^test result: FAILED|^Ran \d+ tests? in|^FAILED \(|^\d+ examples?, \d+ failure|^BUILD (FAILED|SUCCESS)/;
/** Matches failure lines of tools that have no reader. */
const GENERIC_FAILURE =
  /^\W*(\w*(Error|Exception)|error(\[\w+\]| TS\d+)?|fatal|ERROR|FAIL(ED|URE)?)[:\] ]|^\s*[✖✗✘×] |^\s*\d+:\d+ +error |^WARNING: DATA RACE/;
const NOISE = /^npm (error|ERR!)|^error: test failed|^\s*ELIFECYCLE/;
const STACK_FRAME = /^\s+(at \S|from \S+:\d+:in )|^#\d+ \S+\(\d+\): /;
const MAX_STACK_FRAMES = 3;

/** The maximum length of a log that is shown verbatim, and the minimum character budget for a longer log. */
const SHORT_LOG_LENGTH = 1000;
const MAX_LINE_LENGTH = 2000;
/** The number of characters reserved for the line with the exit code and the log path. */
const FOOTER_LENGTH = 100;
const INCOMPLETE_NOTE = 'Too many lines mention a failure, so only the first and last were analyzed. See the log.';
const TAIL_LINES = { passed: 3, failed: 20 };

/** Returns the failure-like `lines` that no reader parsed. With `withContext`, includes the adjacent lines. */
function findUnparsedFailures(lines: string[], withContext: boolean): string[] {
  const matches = lines.flatMap((line, index) => {
    if (!GENERIC_FAILURE.test(line) || NOISE.test(line) || SUMMARY.test(line)) return [];
    return withContext ? lines.slice(Math.max(index - 1, 0), index + 3) : [line];
  });
  return deduplicateItems(trimLines(matches)).map(truncateLine);
}

/**
 * Truncates the stack traces in `lines`, because a long trace would displace its error message from the tail of the
 * log.
 */
function truncateStackTraces(lines: string[]): string[] {
  let depth = 0;
  return lines.filter((line) => {
    depth = STACK_FRAME.test(line) ? depth + 1 : 0;
    return depth <= MAX_STACK_FRAMES;
  });
}

/** Reduces `log` to its failures and summary, with absolute paths rewritten relative to `root`. */
export function condenseLog(log: string, { passed, root }: { passed: boolean; root: string }): CondensedLog {
  const text = log.replaceAll(`${root}/`, '').replaceAll(`${root}\\`, '').replaceAll(`${root}\n`, '.\n');
  const { lines: original, isComplete } = selectLines(text.trimEnd());
  const lines = original.map((line) => line.slice(0, MAX_LINE_LENGTH));
  const parsedFailures = passed ? [] : READERS.flatMap((read) => read(lines));
  const failures = [...new Map(parsedFailures.map((failure) => [JSON.stringify(failure), failure])).values()];
  if (log.length <= SHORT_LOG_LENGTH) return { failures, lines: text.trim() ? original : [] };
  const summary = deduplicateItems(trimLines(lines.filter((line) => SUMMARY.test(line)))).map((line) =>
    line.replace(/^=+ | =+$/g, ''),
  );
  const isRecognized = failures.length > 0 || (passed && summary.length > 0);
  const tail = trimLines(truncateStackTraces(original)).slice(-TAIL_LINES[passed ? 'passed' : 'failed']);
  const closingLines = (isRecognized ? summary : deduplicateItems([...summary, ...tail])).map(truncateLine);
  const closingLineSet = new Set(closingLines);
  const unparsedFailures = passed
    ? []
    : findUnparsedFailures(lines, failures.length === 0).filter((line) => !closingLineSet.has(line));
  const notes = isComplete || passed ? [] : [INCOMPLETE_NOTE];
  const remainingCharacters =
    Math.max(log.length / 10, SHORT_LOG_LENGTH) -
    [...unparsedFailures, ...closingLines].join('\n').length -
    FOOTER_LENGTH;
  return {
    failures,
    lines: [...formatFailures(failures, remainingCharacters), ...unparsedFailures, ...closingLines, ...notes],
  };
}
