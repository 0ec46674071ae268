/** Generates an index for each wiki directory, and an index of the repository's other documents. */
import documentsPage from '../../../templates/docs.md.hbs';
import wikiPage from '../../../templates/wiki.md.hbs';
import { requireValidRecords } from '../../knowledge/records/collection.js';
import { listDocuments } from '../../knowledge/wiki/documents.js';
import { loadWiki, WIKI_DIRECTORY, type WikiPage } from '../../knowledge/wiki/pages.js';
import { GENERATED_DIRECTORY } from '../../platform/fs/layout.js';
import { deduplicateItems, groupBy, sortBy } from '../../util/collections.js';
import { formatMarkdownLink, formatPath } from '../../util/markdown-escape.js';
import { getBaseName, getDirectory, listAncestorDirectories } from '../../util/paths.js';
import type { Repo } from '../../workspace/repo.js';
import { assignPagePaths } from '../directory-pages.js';
import type { PlannedFile } from '../generator.js';
import { formatCodeList, formatMergeableList, planRecordJson } from '../record-index.js';

const DOCUMENTS_PAGE = `${GENERATED_DIRECTORY}/docs.md`;

function planDirectoryIndexes(pages: WikiPage[]): PlannedFile[] {
  const getWikiRelativePath = ({ path }: WikiPage) => path.slice(WIKI_DIRECTORY.length + 1);
  const directories = deduplicateItems([
    '',
    ...pages.flatMap((page) => listAncestorDirectories(getWikiRelativePath(page))),
  ]);
  const pagePaths = assignPagePaths('wiki', directories);
  const getIndexPath = (directory: string) =>
    `${directory ? pagePaths.get(directory) : `${GENERATED_DIRECTORY}/wiki`}.md`;
  const pagesByDirectory = groupBy(pages, (page) => getDirectory(getWikiRelativePath(page)));
  const subdirectoriesByParent = groupBy(directories.filter(Boolean), getDirectory);
  return directories.map((directory) => {
    const index = getIndexPath(directory);
    const subdirectoryEntries = (subdirectoriesByParent.get(directory) ?? []).map((subdirectory) => ({
      key: `${subdirectory}/`,
      line: `**${formatMarkdownLink(`${getBaseName(subdirectory)}/`, index, getIndexPath(subdirectory))}**`,
    }));
    const pageEntries = (pagesByDirectory.get(directory) ?? []).map(({ title, path, about }) => ({
      key: path,
      line:
        formatMarkdownLink(title, index, path) +
        (about.length > 0 ? `: about ${formatCodeList(about.map(({ text }) => text))}.` : ''),
    }));
    const parent =
      directory &&
      formatMarkdownLink(getDirectory(directory) || 'the wiki', index, getIndexPath(getDirectory(directory)));
    return {
      path: index,
      content: wikiPage({
        directory: formatPath(directory),
        parent,
        records: formatMergeableList([...subdirectoryEntries, ...pageEntries]),
      }),
    };
  });
}

async function planDocumentsIndex(repo: Repo): Promise<PlannedFile> {
  const documents = await listDocuments(repo);
  for (const problem of documents.flatMap(({ problems }) => problems)) repo.reporter.warn(problem);
  const directories = sortBy(
    groupBy(documents, ({ path }) => getDirectory(path)),
    ([directory]) => directory,
  ).map(([directory, directoryDocuments]) => ({
    name: formatPath(directory || 'The root directory'),
    links: directoryDocuments.map(({ title, path }) => formatMarkdownLink(title, DOCUMENTS_PAGE, path)),
  }));
  return { path: DOCUMENTS_PAGE, content: documentsPage({ directories }) };
}

export async function planWiki(repo: Repo): Promise<PlannedFile[]> {
  const pages = requireValidRecords(repo, await loadWiki(repo));
  const json = pages.map(({ id, path, title, tags, about }) =>
    planRecordJson('wiki', path, { id, path, title, tags, about: about.map(({ text }) => text) }),
  );
  return [...planDirectoryIndexes(pages), ...json, await planDocumentsIndex(repo)];
}
