/** Resolves a canon reference: an id or id prefix, a file path, a Markdown link or an ADR number. */

import { groupBy } from '../../util/collections.js';
import { getBaseName, getDirectory, joinPath } from '../../util/paths.js';
import { normalizeName } from '../records/document.js';
import { createRecordMatcher } from '../records/lookup.js';
import { decodeUrl } from '../records/urls.js';
import type { CanonRecord } from './record.js';

export type RecordMatcher = (reference: string, from?: CanonRecord) => CanonRecord[];

const NUMBER = /^(?:adr)?[-_ #]*(\d{1,5})$/i;

/** Returns the destination of `[label](url)`, `[label][name]` or `[name]`, if any. */
export function getLinkDestination(reference: string, from: CanonRecord | undefined): string | undefined {
  const [, label, inline, name] = /^\[([^\]]*)\](?:\(<?([^)>]*?)>?(?: ".*")?\)|\[(.*)\])?$/.exec(reference) ?? [];
  if (label === undefined) return undefined;
  return inline ?? from?.document.links.find(({ text }) => normalizeName(text) === normalizeName(name || label))?.url;
}

export function createCanonMatcher(records: CanonRecord[]): RecordMatcher {
  const matchByName = createRecordMatcher(records);
  const byPath = groupBy(records, ({ path }) => path);
  const byNumber = groupBy(records, ({ number }) => number);
  const matchRecordByNumber = (text: string, from: CanonRecord | undefined) => {
    const matches = NUMBER.test(text) ? byNumber.get(Number(NUMBER.exec(text)![1])) : undefined;
    const relativeMatches = matches?.filter(({ path }) => from && getDirectory(path) === getDirectory(from.path));
    return relativeMatches?.length ? relativeMatches : matches;
  };
  return (reference, from) => {
    const url = getLinkDestination(reference, from);
    const text = url === undefined ? reference.replace(/^\[|\]$/g, '').trim() : decodeUrl(url.replace(/[#?].*/, ''));
    const relativeMatches = from && byPath.get(joinPath(getDirectory(from.path), text));
    if (relativeMatches) return relativeMatches;
    // A URL of the published page also identifies the file, by its last segment.
    if (url !== undefined) return matchByName(getBaseName(text.replace(/(\.html|\/)$/, '')), { exactly: true });
    return matchRecordByNumber(text, from) ?? matchByName(text, { exactly: from !== undefined && NUMBER.test(text) });
  };
}
