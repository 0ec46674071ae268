/** Finds the records and documents that link to a page. */
import { deduplicateItems } from '../util/collections.js';
import type { Repo } from '../workspace/repo.js';
import { loadCanon } from './canon/canon.js';
import { loadMemories } from './memory/memories.js';
import { type DocumentReference, loadDocuments } from './wiki/documents.js';
import { getDestinationPath, resolveLinks } from './wiki/links.js';
import { loadWiki } from './wiki/pages.js';

/** Returns the documents that link to `path`, excluding links from `path` to itself. */
export async function findBacklinks(repo: Repo, path: string): Promise<DocumentReference[]> {
  const [wiki, canon, memories] = [await loadWiki(repo), await loadCanon(repo), await loadMemories(repo)];
  const documents = [
    ...wiki.records.map(({ document }) => document),
    ...(await loadDocuments(repo)),
    ...[...canon.records, ...memories.records].map(({ document }) => document),
  ];
  const links = resolveLinks(repo, documents).filter(
    (link) => getDestinationPath(link) === path && link.from.path !== path,
  );
  return deduplicateItems(links.map(({ from }) => from)).map(({ path, title }) => ({ path, title }));
}
