/** Loads all memories and applies supersessions. */

import { appendValueToGroup, memoizeWeak } from '../../util/collections.js';
import { Failure } from '../../util/errors.js';
import { findReachableNodes } from '../../util/graph-algorithms.js';
import type { Repo } from '../../workspace/repo.js';
import { disambiguateIds, getReadableRecords, type RecordCollection } from '../records/collection.js';
import type { LocatedText } from '../records/document.js';
import { createRecordMatcher, findRecord } from '../records/lookup.js';
import { listRecordPaths, readDocuments } from '../records/read.js';
import { getCurrentDate } from './dates.js';
import { MEMORY_DIRECTORY, type MemoryRecord, readMemory } from './memory.js';

export interface MemoryCollection extends RecordCollection<MemoryRecord> {
  /** Each `supersedes` entry, with the memories that match it. */
  relations: (LocatedText & { from: MemoryRecord; matches: MemoryRecord[] })[];
  getSuccessors(memory: MemoryRecord): MemoryRecord[];
  /** Returns the active transitive successors of `memory`. */
  resolveCurrent(memory: MemoryRecord): MemoryRecord[];
}

/** Whether the memory is in effect today, or was in effect on the date `asOf` according to its recorded dates. */
export function isMemoryInEffect(
  { status, recorded, ended, validFrom, validUntil }: MemoryRecord,
  asOf?: string,
): boolean {
  const day = asOf ?? getCurrentDate();
  const start = validFrom ?? (asOf && recorded) ?? '';
  const hasEnded = status !== 'active' && !(asOf && ended && asOf < ended);
  return !hasEnded && start <= day && day <= (validUntil ?? day);
}

/** Loads the memories. Invalid memories are excluded, because their status is unreliable. */
export const loadMemories = memoizeWeak(async (repo: Repo): Promise<MemoryCollection> => {
  const parsed = (await readDocuments(repo, 'memory', listRecordPaths(repo, MEMORY_DIRECTORY))).map(readMemory);
  const records = parsed.flatMap(({ record, problems }) => (problems.length === 0 ? [record] : []));
  disambiguateIds(records);
  const match = createRecordMatcher(records);
  const relations = records.flatMap((from) =>
    from.supersedes.map((item) => ({ ...item, from, matches: match(item.text) })),
  );
  const successors = new Map<MemoryRecord, MemoryRecord[]>();
  for (const { from, matches } of relations) {
    const [predecessor] = matches;
    if (!predecessor || matches.length > 1) continue;
    appendValueToGroup(successors, predecessor, from);
    if (predecessor.status === 'active')
      Object.assign(predecessor, { status: 'superseded', ended: from.validFrom ?? from.recorded });
  }
  const getSuccessors = (memory: MemoryRecord) => successors.get(memory) ?? [];
  const resolveCurrent = (memory: MemoryRecord) =>
    findReachableNodes(memory, getSuccessors).filter(({ status }) => status === 'active');
  return {
    records,
    problems: parsed.flatMap(({ problems }) => problems),
    warnings: [],
    relations,
    getSuccessors,
    resolveCurrent,
  };
});

export async function findMemory(repo: Repo, reference: string): Promise<MemoryRecord> {
  const memories = await loadMemories(repo);
  const { records, problems } = memories;
  const invalid = problems.filter(
    ({ file }) => createRecordMatcher([{ id: file!, path: file!, title: '' }])(reference).length > 0,
  );
  if (invalid.length > 0 && createRecordMatcher(records)(reference).length === 0) throw new Failure(invalid);
  return findRecord(getReadableRecords(repo, memories), reference, 'memory');
}
