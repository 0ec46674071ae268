/** Finds a record by its id, path or file name, or by a unique prefix of its id or file name. */

import { appendValueToGroup } from '../../util/collections.js';
import { Refusal } from '../../util/errors.js';
import { getBaseName, getFileStem } from '../../util/paths.js';
import { suggestSimilarNames } from '../../util/suggestions.js';

export interface RecordIdentity {
  id: string;
  path: string;
  title: string;
}

/** Returns a function that lists the records matching a reference. Several results indicate ambiguity. */
export function createRecordMatcher<T extends RecordIdentity>(
  records: T[],
): (reference: string, options?: { exactly: boolean }) => T[] {
  const byId = new Map<string, T[]>();
  const byFile = new Map<string, T[]>();
  for (const record of records) {
    const path = record.path.toLowerCase();
    appendValueToGroup(byId, record.id.toLowerCase(), record);
    for (const name of [path, getBaseName(path), getFileStem(path)]) appendValueToGroup(byFile, name, record);
  }
  return (reference, options) => {
    const query = reference.trim().normalize().toLowerCase().replaceAll('\\', '/').replace(/^\.\//, '');
    const exact = byId.get(query) ?? byFile.get(query);
    if (exact || !query || options?.exactly) return exact ?? [];
    return records.filter(({ id, path }) =>
      [id, id.replace(/^[A-Z]+-/, ''), getFileStem(path)].some((name) => name.toLowerCase().startsWith(query)),
    );
  };
}

/**
 * Returns the only element of `matches`, or throws a `Refusal` that lists candidates. `recordKind`, such as "task",
 * appears in the message.
 */
export function requireSingleMatch<T extends RecordIdentity>(
  matches: T[],
  records: T[],
  reference: string,
  recordKind: string,
): T {
  if (matches.length === 1) return matches[0]!;
  const listRecordNames = ({ id, path, title }: T) => [id, getFileStem(path), title];
  const similarNames = new Set(suggestSimilarNames(reference, records.flatMap(listRecordNames)));
  const isSimilar = (record: T) =>
    listRecordNames(record).some((name) => similarNames.has(name)) ||
    record.title.toLowerCase().includes(reference.toLowerCase());
  const candidates = (matches.length > 0 ? matches : records.filter(isSimilar)).map(({ id, path, title }) => ({
    id,
    path,
    title,
  }));
  const candidateLines = candidates.slice(0, 10).map(({ id, path, title }) => `\n    ${id}  ${title}  (${path})`);
  throw new Refusal(
    {
      message:
        matches.length > 0
          ? `"${reference}" matches more than one ${recordKind}.`
          : `No ${recordKind} matches "${reference}".`,
      remedy:
        candidateLines.length > 0
          ? `Use one of these ids or paths:${candidateLines.join('')}`
          : 'Pass an id or a file name.',
    },
    { candidates },
  );
}

export function findRecord<T extends RecordIdentity>(records: T[], reference: string, recordKind: string): T {
  return requireSingleMatch(createRecordMatcher(records)(reference), records, reference, recordKind);
}
