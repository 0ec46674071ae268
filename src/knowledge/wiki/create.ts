/** Creates a wiki page. */
import type { Repo } from '../../workspace/repo.js';
import { normalizeTargets } from '../citations/normalize-targets.js';
import { generateId, slugifyTitle } from '../records/names.js';
import { composeRecord } from '../records/serialize.js';
import { createFile, findAvailablePath } from '../records/store.js';
import { WIKI_DIRECTORY } from './pages.js';

interface NewPage {
  title: string;
  body: string;
  tags: string[];
  /** The raw code targets, as supplied by the user. */
  about: string[];
  /** The directory of the page, relative to the wiki directory. */
  directory?: string;
}

/**
 * Resolves `rawDirectory` to a page directory. Existing directory names are preserved, and new segments are converted
 * to slugs.
 */
function resolvePageDirectory({ files }: Repo, rawDirectory = ''): string {
  const segments = rawDirectory.split(/[/\\]/).filter((segment) => /[\p{L}\p{N}]/u.test(segment));
  const exists = files.some((file) => file.startsWith(`${[WIKI_DIRECTORY, ...segments].join('/')}/`));
  return [WIKI_DIRECTORY, ...(exists ? segments : segments.map(slugifyTitle))].join('/');
}

export async function createWikiPage(repo: Repo, page: NewPage, cwd: string): Promise<{ id: string; path: string }> {
  const id = generateId('WIK');
  const path = findAvailablePath(repo, resolvePageDirectory(repo, page.directory), page.title, id);
  const about = await normalizeTargets(repo, page.about, cwd, { mustExist: false });
  await createFile(repo, path, composeRecord({ id, tags: page.tags, about }, page.title, page.body));
  return { id, path };
}
