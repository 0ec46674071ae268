/** Encodes sets of line numbers as ranges, such as `1-4,9`. */

export function formatRanges(lines: Iterable<number>): string {
  const ranges: number[][] = [];
  for (const line of [...new Set(lines)].sort((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last?.at(-1) === line - 1) last[1] = line;
    else ranges.push([line]);
  }
  return ranges.map((range) => range.join('-')).join(',');
}

export function parseRanges(ranges: string): number[] {
  return [...ranges.matchAll(/(\d+)(?:-(\d+))?/g)].flatMap(([, first, last = first]) =>
    Array.from({ length: Number(last) - Number(first) + 1 }, (_, index) => Number(first) + index),
  );
}

/** Counts the lines in `ranges` from `first` to `last`, inclusive. */
export function countLines(ranges: string, first = 1, last = Number.POSITIVE_INFINITY): number {
  return parseRanges(ranges).filter((line) => first <= line && line <= last).length;
}
