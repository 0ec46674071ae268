/** Defines the `ctx wiki list` command. */
import { getReadableRecords } from '../../knowledge/records/collection.js';
import type { DocumentReference } from '../../knowledge/wiki/documents.js';
import { listDocuments } from '../../knowledge/wiki/documents.js';
import { loadWiki } from '../../knowledge/wiki/pages.js';
import { groupBy, sortBy } from '../../util/collections.js';
import { getBaseName, getDirectory } from '../../util/paths.js';
import { defineCommand } from '../command.js';
import { hasTags, TAG_FILTER } from '../shared/record-options.js';

export interface WikiPageSummary extends DocumentReference {
  id: string;
  tags: string[];
  about: string[];
}

export interface WikiListResult {
  records: WikiPageSummary[];
  /** Markdown documents outside the wiki. Empty if `tag` is set. */
  documents: DocumentReference[];
}

function formatPagesByDirectory(pages: DocumentReference[]): string[] {
  return sortBy(
    groupBy(pages, ({ path }) => getDirectory(path)),
    ([directory]) => directory,
  ).flatMap(([directory, directoryPages]) => [
    `${directory || '.'}/`,
    ...directoryPages.map(({ path, title }) => `  ${getBaseName(path)}  ${title}`),
  ]);
}

export default defineCommand({
  summary: 'List wiki pages and other Markdown documents by directory.',
  effect: 'read',
  parameters: { tag: TAG_FILTER },
  async run({ tag }, session): Promise<WikiListResult> {
    const repo = await session.open();
    const pages = getReadableRecords(repo, await loadWiki(repo)).filter((page) => hasTags(page, tag));
    return {
      records: pages.map(({ id, path, title, tags, about }) => ({
        id,
        path,
        title,
        tags,
        about: about.map(({ text }) => text),
      })),
      documents: tag.length > 0 ? [] : (await listDocuments(repo)).map(({ path, title }) => ({ path, title })),
    };
  },
  text: ({ records, documents }) => [
    {
      title: 'Wiki',
      lines: records.length > 0 ? formatPagesByDirectory(records) : ['No pages found. Create one with `ctx wiki new`.'],
    },
    { title: 'Other documents', lines: formatPagesByDirectory(documents) },
  ],
});
