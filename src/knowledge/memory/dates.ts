/**
 * Calendar dates as `YYYY-MM-DD`, which compare lexicographically. Dates are in UTC, so they are independent of the
 * time zone.
 */
import { Failure } from '../../util/errors.js';

export const DATE_FORMAT_HINT = 'Use the format YYYY-MM-DD.';

export function getCurrentDate(): string {
  return new Date().toISOString().slice(0, 10);
}

/** Parses `text` as a date. Returns undefined for a nonexistent date or an ambiguous format such as 01/02/2024. */
export function parseDate(text: string): string | undefined {
  const [, year, month = '', day = ''] = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]\d.*)?$/.exec(text.trim()) ?? [];
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  return new Date(date).toJSON()?.startsWith(date) ? date : undefined;
}

/** Parses a command argument. Throws if `text` is not a valid date. */
export function parseDateArgument(text: string | undefined): string | undefined {
  if (text === undefined || parseDate(text)) return text && parseDate(text);
  throw new Failure({ message: `Invalid date "${text}".`, remedy: DATE_FORMAT_HINT });
}
