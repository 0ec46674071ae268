/** Formats the lines of a graph page that link to the accepted canon records governing its files. */
import type { CanonRecord } from '../../knowledge/canon/record.js';
import { sortBy } from '../../util/collections.js';
import { formatMarkdownLink } from '../../util/markdown-escape.js';

const MAX_LISTED_RECORDS = 20;

function formatRecordLinks(records: CanonRecord[], page: string): string {
  const lines = sortBy(records, ({ id }) => id).map(
    ({ title, path }) => `Governed by ${formatMarkdownLink(title, page, path)}.`,
  );
  const truncationNotice = lines.length > MAX_LISTED_RECORDS ? ['`ctx why` lists the others.'] : [];
  return [...lines.slice(0, MAX_LISTED_RECORDS), ...truncationNotice].join('\n');
}

/**
 * A record that governs every file is listed once for the directory. Any other record is listed under each file that it
 * governs.
 */
export function formatGoverningRecords(
  recordsByFile: CanonRecord[][],
  page: string,
): { directory: string; files: string[] } {
  const recordSets = recordsByFile.map((records) => new Set(records));
  const shared = new Set(
    [...(recordSets[0] ?? [])].filter((record) => recordSets.every((others) => others.has(record))),
  );
  return {
    directory: formatRecordLinks([...shared], page),
    files: recordSets.map((records) =>
      formatRecordLinks(
        [...records].filter((record) => !shared.has(record)),
        page,
      ),
    ),
  };
}
