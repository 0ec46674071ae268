/** The failure type and the parsing helpers that log readers share. */

export interface LoggedFailure {
  /** The test name. Undefined for a compiler error. */
  name?: string;
  file?: string;
  line?: number;
  /** The lines of the error message, most informative first. */
  message: string[];
}

/**
 * Parses the failures of one tool, and replaces the parsed entries of `lines` with empty strings so that later readers
 * skip them.
 */
export type LogReader = (lines: string[]) => LoggedFailure[];

/**
 * Returns the blocks of `lines`, and replaces their entries with empty strings. A block starts at a match of
 * `startPattern`, and ends before the next match of either pattern.
 */
export function extractBlocks(
  lines: string[],
  startPattern: RegExp,
  endPattern: RegExp,
): [head: RegExpExecArray, body: string[]][] {
  const blocks: [RegExpExecArray, string[]][] = [];
  let body: string[] | undefined;
  for (const [index, line] of lines.entries()) {
    const header = startPattern.exec(line);
    if (header) {
      body = [];
      blocks.push([header, body]);
    } else if (body && !endPattern.test(line)) body.push(line);
    else body = undefined;
    if (body) lines[index] = '';
  }
  return blocks;
}

export function trimLines(lines: string[]): string[] {
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** Reads the file and the line number from the first two capture groups of `match`. */
export function parseLocation(match: RegExpExecArray | null | undefined): Pick<LoggedFailure, 'file' | 'line'> {
  return match ? { file: match[1]!.replaceAll('\\', '/'), line: Number(match[2]) } : {};
}
