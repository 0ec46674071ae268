/** Formats memories as text. */
import type { MemorySummary } from '../../../knowledge/memory/summary.js';

export function formatMemorySummary({
  id,
  type,
  status,
  outdated,
  title,
  confidence,
  validFrom,
  validUntil,
}: MemorySummary): string {
  const annotations = [
    confidence !== 'medium' && `${confidence} confidence`,
    validFrom && `from ${validFrom}`,
    validUntil && `until ${validUntil}`,
  ].filter(Boolean);
  const state = status === 'active' ? (outdated ? 'outdated ' : '') : `${status} `;
  return `${id}  ${state}${type}  ${title}${annotations.length > 0 ? ` (${annotations.join(', ')})` : ''}`;
}
