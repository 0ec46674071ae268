/** Formats failures grouped by cause. To fit a size limit it reduces the detail, but always lists every failure. */
import { deduplicateItems, groupBy } from '../util/collections.js';
import type { LoggedFailure } from './failure.js';

const MAX_LINE_WIDTH = 240;

/**
 * The output formats, by decreasing detail. `mergeSimilar` merges causes that differ only in quoted values and numbers,
 * per file or across files.
 */
const DETAIL_LEVELS: { messageLines: number; mergeSimilar?: 'per-file' | 'all-files' }[] = [
  { messageLines: 12 },
  { messageLines: 4 },
  { messageLines: 3, mergeSimilar: 'per-file' },
  { messageLines: 1, mergeSimilar: 'per-file' },
  { messageLines: 1, mergeSimilar: 'all-files' },
];

export function truncateLine(line: string): string {
  return line.length > MAX_LINE_WIDTH ? `${line.slice(0, MAX_LINE_WIDTH)}…` : line;
}

function formatLocations(failures: LoggedFailure[]): string[] {
  return [...groupBy(failures, ({ file }) => file)].flatMap(([file, fileFailures]) => {
    const isNamed = fileFailures.some(({ name }) => name);
    if (!file) return fileFailures.flatMap(({ name }) => name ?? []);
    if (!isNamed)
      return [
        `${file}${fileFailures[0]!.line ? ':' : ''}${deduplicateItems(fileFailures.map(({ line }) => line)).join(',')}`,
      ];
    const entries = fileFailures.map(({ name, line }) => `${line ? `:${line}` : ''} ${name ?? ''}`.trimEnd());
    return entries.length === 1 ? [file + entries[0]] : [file, ...entries.map((entry) => ` ${entry}`)];
  });
}

function formatAtDetailLevel(
  failures: LoggedFailure[],
  { messageLines, mergeSimilar }: (typeof DETAIL_LEVELS)[number],
): string[] {
  const maskValues = ([first = '']: string[]) => first.replace(/'[^']*'|"[^"]*"|\b\d+\b/g, '…');
  const getCauseKey = ({ message, file }: LoggedFailure) =>
    mergeSimilar ? `${maskValues(message)} ${mergeSimilar === 'per-file' && file}` : message.join('\n');
  return [...groupBy(failures, getCauseKey).values()].flatMap((group) => {
    const [cause = 'Failed', ...details] = group[0]!.message.slice(0, messageLines).map(truncateLine);
    const hasDifferentMessages = group.some(({ message }) => message[0] !== group[0]!.message[0]);
    return [
      // Values are masked when merging across files, because the values from one file do not apply to the other files.
      hasDifferentMessages && mergeSimilar === 'all-files'
        ? `✗ ${maskValues([cause])}`
        : `✗ ${cause}${hasDifferentMessages ? ' (or similar)' : ''}`,
      ...details.map((line) => `    ${line}`),
      ...formatLocations(group).map((line) => `  ${line}`),
    ];
  });
}

/** Returns the most detailed list that fits in `maxCharacters`, or else the least detailed. */
export function formatFailures(failures: LoggedFailure[], maxCharacters: number): string[] {
  const lists = DETAIL_LEVELS.map((detail) => formatAtDetailLevel(failures, detail));
  return lists.find((lines) => lines.join('\n').length <= maxCharacters) ?? lists.at(-1)!;
}
