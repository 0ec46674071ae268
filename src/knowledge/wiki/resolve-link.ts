/** Resolves a link as the code host does, or as a static site built from the repository does. */

import { METAPROJECT_DIRECTORY } from '../../platform/fs/layout.js';
import { deduplicateItems, memoize } from '../../util/collections.js';
import { getDirectory, isInside, joinPath, listAncestorDirectories } from '../../util/paths.js';
import { getPathIndex } from '../../workspace/path-index.js';
import type { Repo } from '../../workspace/repo.js';
import type { MarkdownDocument } from '../records/document.js';
import { isMarkdown } from '../records/read.js';
import { type DocumentationSite, findSites, indexPagesByRoute, listRedirectRoutes, toRoute } from './sites.js';

/** The result of resolving a link. `unknown` denotes a URL that cannot be verified from the repository's files. */
export type LinkDestination = { path: string } | 'missing' | 'unknown';

const SOURCE_FILE = /\.([jt]sx?|vue)$/;

/**
 * Lists the directories that a link may be relative to. For a page served as a directory, like `guide/intro/`, `..` is
 * relative to that route.
 */
function listBaseDirectories(from: string, path: string, site: DocumentationSite | undefined): string[] {
  if (path.startsWith('/'))
    return deduplicateItems([...(site?.servedDirectories ?? []), '', ...listAncestorDirectories(from)]);
  return site && !site.hasOnlyFileRoutes && !isMarkdown(path)
    ? [getDirectory(from), toRoute(from)]
    : [getDirectory(from)];
}

export function createLinkResolver(
  repo: Repo,
  documents: MarkdownDocument[],
): (from: string, path: string) => LinkDestination {
  const { exists, isUnverifiable } = getPathIndex(repo);
  const sites = findSites(repo);
  const getPagesByRoute = memoize(() => indexPagesByRoute(repo, documents));
  const getRedirectRoutes = memoize((site: DocumentationSite) => listRedirectRoutes(repo, site));

  function resolveCodeHostLink(from: string, path: string): LinkDestination {
    const target = joinPath(path.startsWith('/') ? '' : getDirectory(from), `./${path}`);
    if (exists(target)) return { path: target };
    // Paths above the root refer to the code host's pages, such as `../../issues`.
    return target.startsWith('..') || isUnverifiable(target) ? 'unknown' : 'missing';
  }

  return (from, path) => {
    if (isInside(from, METAPROJECT_DIRECTORY)) return resolveCodeHostLink(from, path);
    const isAbsolute = path.startsWith('/');
    const site = listAncestorDirectories(from)
      .map((directory) => sites.get(directory))
      .find(Boolean);
    const bases = listBaseDirectories(from, path, site);
    const candidates = bases.map((base) => joinPath(base, `./${path}`));
    const isRoute = isMarkdown(path) ? site && isAbsolute : !SOURCE_FILE.test(path);
    const resolvedPath =
      candidates.find((candidate) => repo.snapshot.has(candidate)) ??
      (isRoute ? candidates.map((candidate) => getPagesByRoute(0).get(toRoute(candidate))).find(Boolean) : undefined) ??
      candidates.find(exists);
    if (resolvedPath !== undefined) return { path: resolvedPath };
    if (!isAbsolute) return resolveCodeHostLink(from, path);
    if (isUnverifiable(candidates[0]!) || (site && getRedirectRoutes(site).has(toRoute(joinPath(`.${path}`)))))
      return 'unknown';
    // A URL whose first segment does not exist in the repository may belong to another part of the site.
    const isInternal =
      site?.hasOnlyFileRoutes ||
      (!site && isMarkdown(path)) ||
      bases.some((base) => exists(joinPath(base, path.split('/')[1]!)));
    return isInternal ? 'missing' : 'unknown';
  };
}
