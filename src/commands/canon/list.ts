/** Defines the `ctx canon list` command. */
import { loadCanon } from '../../knowledge/canon/canon.js';
import { CANON_TYPES, isActiveRecord, STATUSES } from '../../knowledge/canon/record.js';
import { type CanonSummary, summarizeCanonRecord } from '../../knowledge/canon/summary.js';
import { getReadableRecords } from '../../knowledge/records/collection.js';
import { formatCount } from '../../util/text.js';
import { defineCommand } from '../command.js';
import { hasTags, TAG_FILTER } from '../shared/record-options.js';
import { formatCanonSummary } from '../shared/views/canon.js';

export interface CanonListResult {
  records: CanonSummary[];
  /** The number of inactive records that match the filters but require `all`. */
  hiddenCount: number;
}

export default defineCommand({
  summary: 'List canon records, including existing ADRs.',
  effect: 'read',
  parameters: {
    type: { type: 'string', choices: CANON_TYPES, description: 'Filter by type.' },
    status: { type: 'string', choices: STATUSES, description: 'Filter by status.' },
    tag: TAG_FILTER,
    all: { type: 'boolean', description: 'Include rejected, deprecated and superseded records.' },
  },
  async run({ type, status, tag, all }, session): Promise<CanonListResult> {
    const repo = await session.open();
    const canon = await loadCanon(repo);
    const matching = getReadableRecords(repo, canon).filter(
      (record) => (!type || record.type === type) && (!status || record.status === status) && hasTags(record, tag),
    );
    const visibleRecords = all || status ? matching : matching.filter(isActiveRecord);
    return {
      records: visibleRecords.map((record) => summarizeCanonRecord(canon, record)),
      hiddenCount: matching.length - visibleRecords.length,
    };
  },
  text: ({ records, hiddenCount }) => [
    {
      lines:
        records.length > 0
          ? records.map(formatCanonSummary)
          : ['No canon records found. Create one with `ctx canon new`.'],
    },
    { lines: hiddenCount > 0 ? [`${formatCount(hiddenCount, 'inactive record')} hidden (use --all to show).`] : [] },
  ],
});
