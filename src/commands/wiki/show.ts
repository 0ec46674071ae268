/** Defines the `ctx wiki show` command. */

import { findBacklinks } from '../../knowledge/backlinks.js';
import { type CitedCode, loadCitedCode } from '../../knowledge/citations/cited-code.js';
import { getReadableRecords } from '../../knowledge/records/collection.js';
import { getBodyWithoutTitle } from '../../knowledge/records/document.js';
import { findRecord } from '../../knowledge/records/lookup.js';
import { type DocumentReference, loadDocuments } from '../../knowledge/wiki/documents.js';
import { loadWiki } from '../../knowledge/wiki/pages.js';
import { defineCommand } from '../command.js';
import { RECORD } from '../shared/record-options.js';
import { formatBodySection, formatCitedCode } from '../shared/views/records.js';

export interface WikiShowResult extends DocumentReference {
  /** The page id, or the path of a document outside the wiki. */
  id: string;
  /** The Markdown body, without the title. */
  body: string;
  /** The records and documents that link to this page. */
  backlinks: DocumentReference[];
  code: CitedCode[];
}

export default defineCommand({
  summary: 'Show a wiki page or document, its backlinks and the code that it cites.',
  effect: 'read',
  parameters: { page: RECORD },
  async run(input, session): Promise<WikiShowResult> {
    const repo = await session.open();
    const documents = (await loadDocuments(repo)).map((document) => ({
      id: document.path,
      path: document.path,
      title: document.title,
      about: [],
      document,
    }));
    const pages = [...getReadableRecords(repo, await loadWiki(repo)), ...documents];
    const { id, path, title, about, document } = findRecord(pages, input.page, 'page');
    const backlinks = await findBacklinks(repo, path);
    return {
      id,
      path,
      title,
      body: getBodyWithoutTitle(document),
      backlinks,
      code: await loadCitedCode(repo, document, about),
    };
  },
  text: ({ path, title, body, backlinks, code }) => [
    { lines: [title, path] },
    formatBodySection(body),
    { title: 'Linked from', lines: backlinks.map((from) => `${from.path}  ${from.title}`) },
    ...formatCitedCode(code),
  ],
});
