/** Formats record indexes so that branches which each add a record merge without conflicts. */

import { slugifyTitle } from '../knowledge/records/names.js';
import { GENERATED_DIRECTORY, METAPROJECT_DIRECTORY } from '../platform/fs/layout.js';
import { groupBy, sortBy } from '../util/collections.js';
import { formatCodeSpan } from '../util/markdown-escape.js';
import { getFileStem } from '../util/paths.js';
import { computeDigest } from '../util/text.js';
import { formatJsonLines, type PlannedFile } from './generator.js';

const BUCKET_COUNT = 64;

/**
 * Formats a Markdown list with one item per `line`. Git reports a conflict if two branches insert at the same position,
 * so entries are hashed by `key` into buckets that fixed HTML comments separate. Write the page even if `entries` is
 * empty, so that the separators are in the merge base.
 */
export function formatMergeableList(entries: { key: string; line: string }[]): string {
  const getBucketIndex = ({ key }: { key: string }) =>
    Number.parseInt(computeDigest(key).slice(0, 4), 16) % BUCKET_COUNT;
  const buckets = groupBy(
    sortBy(entries, ({ key }) => key),
    getBucketIndex,
  );
  // An indented HTML comment is part of the preceding item, so it does not split the rendered list.
  return Array.from({ length: BUCKET_COUNT }, (_, bucket) => [
    ...(buckets.get(bucket) ?? []).map(({ line }) => `- ${line}`),
    `  <!--${bucket}-->`,
  ])
    .flat()
    .join('\n');
}

/**
 * Plans a record's JSON file under the directory of `generator`. It is a single line, so that a grep match shows the
 * full record.
 */
export function planRecordJson(generator: string, recordPath: string, value: object): PlannedFile {
  const stem = getFileStem(recordPath);
  const hasStandardPath =
    recordPath === `${METAPROJECT_DIRECTORY}/${generator}/${stem}.md` && /^[a-z\d]+(-[a-z\d]+)+$/.test(stem);
  const name = hasStandardPath ? stem : `${slugifyTitle(stem)}_${computeDigest(recordPath).slice(0, 6)}`;
  return { path: `${GENERATED_DIRECTORY}/${generator}/${name}.json`, content: formatJsonLines([value]) };
}

export function formatCodeList(texts: string[]): string {
  return texts.map(formatCodeSpan).join(', ');
}
