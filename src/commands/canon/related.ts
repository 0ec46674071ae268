/** Defines the `ctx canon related` command. */
import { loadCanon } from '../../knowledge/canon/canon.js';
import type { EdgeKind } from '../../knowledge/canon/record.js';
import { type CanonSummary, summarizeCanonRecord } from '../../knowledge/canon/summary.js';
import { buildSearchTree } from '../../util/graph-algorithms.js';
import { defineCommand } from '../command.js';
import { RECORD } from '../shared/record-options.js';
import { formatCanonSummary, formatRelationKind } from '../shared/views/canon.js';

export interface RelatedCanonRecord extends CanonSummary {
  /** The number of relations on the path from the requested record to this record. */
  depth: number;
  /** The id of the preceding record in the traversal. */
  from: string;
  /** The relation of `from` to this record. */
  kind: EdgeKind;
}

export interface CanonRelatedResult {
  record: CanonSummary;
  /** The related records, in breadth-first order. */
  records: RelatedCanonRecord[];
  /** Whether more related records exist beyond `depth`. */
  hasMore: boolean;
}

export default defineCommand({
  summary: 'List the records related to a canon record, in both directions.',
  effect: 'read',
  parameters: { record: RECORD, depth: { type: 'number', default: 1, description: 'The maximum traversal depth.' } },
  async run(input, session): Promise<CanonRelatedResult> {
    const canon = await loadCanon(await session.open());
    const start = canon.find(input.record);
    const tree = buildSearchTree([start], (record) => canon.getEdges(record).map(({ to }) => to), input.depth);
    const records = [...tree].flatMap(([record, { depth, predecessor }]): RelatedCanonRecord | [] => {
      if (!predecessor) return [];
      const { kind } = canon.getEdges(predecessor).find(({ to }) => to === record)!;
      return { ...summarizeCanonRecord(canon, record), depth, from: predecessor.id, kind };
    });
    const hasMore = [...tree.keys()].some((record) => canon.getEdges(record).some(({ to }) => !tree.has(to)));
    return { record: summarizeCanonRecord(canon, start), records, hasMore };
  },
  text({ record, records, hasMore }) {
    const formatDescendants = (id: string): string[] =>
      records.flatMap((relatedRecord) =>
        relatedRecord.from === id
          ? [
              `${'  '.repeat(relatedRecord.depth)}${formatRelationKind(relatedRecord.kind)} ${formatCanonSummary(relatedRecord)}`,
              ...formatDescendants(relatedRecord.id),
            ]
          : [],
      );
    return [
      { lines: [formatCanonSummary(record), ...formatDescendants(record.id)] },
      { lines: hasMore ? ['More related records exist (increase --depth to show).'] : [] },
    ];
  },
});
