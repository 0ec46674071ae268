/** The result of parsing a task or review file. An invalid file yields diagnostics and no record. */
import { type Diagnostic, Failure, Refusal } from '../../util/errors.js';

export type ParseResult<T> = { record: T; problems?: undefined } | { record?: undefined; problems: Diagnostic[] };

export function partitionParseResults<T>(results: ParseResult<T>[]): [records: T[], unreadable: Diagnostic[]] {
  return [results.flatMap(({ record }) => record ?? []), results.flatMap(({ problems }) => problems ?? [])];
}

/**
 * Runs `find`. If it throws a `Refusal`, adds the `unreadable` problems, because the requested record may be in an
 * invalid file.
 */
export function findRecordOrReportUnreadable<T>(unreadable: Diagnostic[], find: () => T): T {
  try {
    return find();
  } catch (error) {
    if (!(error instanceof Refusal) || unreadable.length === 0) throw error;
    throw new Failure([...error.problems, ...unreadable], error.details);
  }
}
