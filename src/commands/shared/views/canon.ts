/** Formats canon records as text. */
import type { CanonSummary } from '../../../knowledge/canon/summary.js';

export function formatCanonSummary({ id, type, status, statusAsWritten, title, current }: CanonSummary): string {
  const statusNote = statusAsWritten ? ` (${statusAsWritten})` : '';
  return `${id}  ${status}${statusNote} ${type}  ${title}${current ? `  → ${current.join(', ')}` : ''}`;
}

/** Converts `supersededBy` to "superseded by". */
export function formatRelationKind(kind: string): string {
  return kind.replace(/[A-Z]/g, ' $&').toLowerCase();
}
