/** The summary of a canon record in lists and artifacts. */
import type { CanonCollection } from './canon.js';
import type { CanonRecord, CanonStatus, CanonType } from './record.js';

export interface CanonSummary {
  id: string;
  path: string;
  title: string;
  type: CanonType;
  status: CanonStatus;
  /** The raw status text, if `status` does not fully represent it. */
  statusAsWritten?: string;
  /** The ADR number. */
  number?: number;
  tags: string[];
  governs: string[];
  /** For an inactive record, the ids of its active successors. */
  current?: string[];
}

export function summarizeCanonRecord(canon: CanonCollection, record: CanonRecord): CanonSummary {
  const { id, path, title, type, status, statusAsWritten, number, tags, governs } = record;
  const current = canon.resolveCurrent(record).flatMap((other) => (other === record ? [] : [other.id]));
  const patterns = governs.map(({ text }) => text);
  return {
    id,
    path,
    title,
    type,
    status,
    statusAsWritten,
    number,
    tags,
    governs: patterns,
    current: current.length > 0 ? current : undefined,
  };
}
