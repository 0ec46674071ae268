/** Formats the first few changed lines of a file. */
import { diffLines } from 'diff';

const MAX_LINES = 6;
const MAX_LINE_LENGTH = 160;

export function listChangedLines(actual: string, expected: string): string[] {
  return (diffLines(actual, expected, { maxEditLength: 2000 }) ?? [])
    .filter(({ added, removed }) => added || removed)
    .flatMap(({ added, value }) =>
      value
        .split('\n')
        .filter(Boolean)
        .map((line) => `${added ? '+' : '-'} ${line}`),
    );
}

export function formatDiffPreview(actual: string, expected: string): string[] {
  const lines = listChangedLines(actual, expected).map((line) =>
    line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line,
  );
  return lines.length > MAX_LINES ? [...lines.slice(0, MAX_LINES), `… and ${lines.length - MAX_LINES} more`] : lines;
}
