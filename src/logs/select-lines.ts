/** Limits the number of analyzed log lines, which bounds the time and memory used for a large log. */

const MAX_LINE_COUNT = 100_000;
/**
 * Candidate counts of context lines around each possible failure. The first count whose selection is within
 * `MAX_LINE_COUNT` is used.
 */
const CONTEXT_LINE_COUNTS = [200, 20, 2];
/** The number of lines retained from the end of the log, which contains the summary. */
const TAIL_LINE_COUNT = 1000;
const FAILURE_HINT = /fail|error|exception|panic|fatal|not ok|data race|\.go:\d+:\d+: |[●⎯✖✗✘×]/gi;

export interface LineSelection {
  lines: string[];
  /** False if lines that match `FAILURE_HINT` were omitted. */
  isComplete: boolean;
}

export function countLines(text: string): number {
  let lineCount = 1;
  for (let offset = text.indexOf('\n'); offset >= 0; offset = text.indexOf('\n', offset + 1)) lineCount++;
  return lineCount;
}

/** Returns the start of the line that is `lineCount` lines above `offset`. The search stops at `minOffset`. */
function findLineStart(text: string, offset: number, lineCount: number, minOffset: number): number {
  let newline = offset;
  for (let index = 0; index <= lineCount && newline >= minOffset; index++)
    newline = newline > 0 ? text.lastIndexOf('\n', newline - 1) : -1;
  return newline + 1;
}

/**
 * Returns the lines within `contextLineCount` of each `FAILURE_HINT` match, stopping once the result exceeds
 * `MAX_LINE_COUNT` lines.
 */
function selectAroundHints(text: string, contextLineCount: number): string[] {
  const lines: string[] = [];
  const hints = new RegExp(FAILURE_HINT);
  let offset = 0;
  while (lines.length <= MAX_LINE_COUNT && offset < text.length) {
    hints.lastIndex = offset;
    const hint = hints.exec(text);
    if (!hint) break;
    offset = findLineStart(text, hint.index, contextLineCount, offset);
    let remainingCount = contextLineCount + 1;
    while (remainingCount > 0 && offset < text.length && lines.length <= MAX_LINE_COUNT) {
      const end = text.indexOf('\n', offset);
      const line = text.slice(offset, end);
      lines.push(line);
      if (end > hint.index) remainingCount = line.search(FAILURE_HINT) >= 0 ? contextLineCount : remainingCount - 1;
      offset = end + 1;
    }
  }
  return lines;
}

/** Returns every line of `text` or, above `MAX_LINE_COUNT`, only the lines near a possible failure and at the end. */
export function selectLines(text: string): LineSelection {
  if (countLines(text) <= MAX_LINE_COUNT) return { lines: text.split('\n'), isComplete: true };
  const tailStart = findLineStart(text, text.length, TAIL_LINE_COUNT, 0);
  let lines: string[] = [];
  for (const contextLineCount of CONTEXT_LINE_COUNTS) {
    lines = selectAroundHints(text.slice(0, tailStart), contextLineCount);
    if (lines.length <= MAX_LINE_COUNT) break;
  }
  return { lines: lines.concat(text.slice(tailStart).split('\n')), isComplete: lines.length <= MAX_LINE_COUNT };
}
