/** Lists the active canon records, memories and wiki pages, each with its declared code targets. */

import type { Repo } from '../workspace/repo.js';
import { loadCanon } from './canon/canon.js';
import { getCanonScope } from './canon/governing-records.js';
import { type CanonRecord, isActiveRecord } from './canon/record.js';
import { isMemoryInEffect, loadMemories } from './memory/memories.js';
import type { MemoryRecord } from './memory/memory.js';
import type { LocatedText } from './records/document.js';
import { loadWiki, type WikiPage } from './wiki/pages.js';

export type ActiveRecord = (
  | { kind: 'canon'; record: CanonRecord }
  | { kind: 'memory'; record: MemoryRecord }
  | { kind: 'wiki'; record: WikiPage }
) & {
  /** The code targets in the record's `governs` or `about` field. */
  declared: LocatedText[];
  /** `declared`, plus the `from` patterns of the record's rules and any scope inherited from superseded records. */
  scope: LocatedText[];
};

/** Loads the active records, with accepted canon records first. */
export async function loadActiveRecords(repo: Repo): Promise<ActiveRecord[]> {
  const canon = await loadCanon(repo);
  const canonRecords = canon.records
    .filter(isActiveRecord)
    .sort((a, b) => +(b.status === 'accepted') - +(a.status === 'accepted'));
  const memories = (await loadMemories(repo)).records.filter((memory) => isMemoryInEffect(memory));
  const pages = (await loadWiki(repo)).records;
  return [
    ...canonRecords.map(
      (record): ActiveRecord => ({
        kind: 'canon',
        record,
        declared: record.governs,
        scope: getCanonScope(canon, record),
      }),
    ),
    ...memories.map(
      (record): ActiveRecord => ({ kind: 'memory', record, declared: record.about, scope: record.about }),
    ),
    ...pages.map((record): ActiveRecord => ({ kind: 'wiki', record, declared: record.about, scope: record.about })),
  ];
}
