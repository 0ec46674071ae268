/** Loads the authored wiki pages. The directory structure defines their hierarchy. */

import validateFields from '../../../schemas/wiki-page.schema.json?validator';
import { METAPROJECT_DIRECTORY } from '../../platform/fs/layout.js';
import { memoizeWeak } from '../../util/collections.js';
import type { Diagnostic } from '../../util/errors.js';
import { normalizePattern } from '../../util/path-patterns.js';
import { getFileStem, isInside } from '../../util/paths.js';
import type { Repo } from '../../workspace/repo.js';
import { disambiguateIds, type RecordCollection } from '../records/collection.js';
import type { LocatedText, MarkdownDocument } from '../records/document.js';
import { findMisspelledKeys, locateItems, validateFrontMatter } from '../records/fields.js';
import { isMarkdown, readDocuments } from '../records/read.js';

export const WIKI_DIRECTORY = `${METAPROJECT_DIRECTORY}/wiki`;

export interface WikiPage {
  id: string;
  path: string;
  title: string;
  tags: string[];
  about: LocatedText[];
  document: MarkdownDocument;
}

function readPage(document: MarkdownDocument): { record: WikiPage; problems: Diagnostic[] } {
  const { path, title } = document;
  const { fields, problems } = validateFrontMatter<{ id?: string; tags: string[]; about: string[] }>(
    document,
    validateFields,
    { commaLists: ['tags', 'about'] },
  );
  const about = locateItems(document, 'about', fields.about.map(normalizePattern));
  return {
    record: { id: fields.id ?? getFileStem(path), path, title, tags: fields.tags, about, document },
    problems: [...problems, ...findMisspelledKeys(document, ['tags', 'about'])],
  };
}

export const loadWiki = memoizeWeak(async (repo: Repo): Promise<RecordCollection<WikiPage>> => {
  const paths = repo.files.filter((path) => isInside(path, WIKI_DIRECTORY) && isMarkdown(path));
  const parsed = (await readDocuments(repo, 'wiki', paths)).map(readPage);
  const records = parsed.map(({ record }) => record);
  disambiguateIds(records);
  return { records, problems: parsed.flatMap(({ problems }) => problems), warnings: [] };
});
