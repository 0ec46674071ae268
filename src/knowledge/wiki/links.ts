/** Resolves the links between a repository's Markdown files and reports broken links. */

import { METAPROJECT_DIRECTORY } from '../../platform/fs/layout.js';
import { deduplicateItems, groupBy, memoize } from '../../util/collections.js';
import type { Diagnostic } from '../../util/errors.js';
import { getRelativeUrl } from '../../util/markdown-escape.js';
import { getBaseName, isInside } from '../../util/paths.js';
import { suggestSimilarNames } from '../../util/suggestions.js';
import type { Repo } from '../../workspace/repo.js';
import type { MarkdownDocument, MarkdownLink } from '../records/document.js';
import { isMarkdown, readDocuments } from '../records/read.js';
import { decodeUrl, isExternalUrl } from '../records/urls.js';
import { getAnchorNames, hasAnchor } from './anchors.js';
import { createLinkResolver, type LinkDestination } from './resolve-link.js';

interface ResolvedLink extends MarkdownLink {
  from: MarkdownDocument;
  destination: LinkDestination;
  fragment: string;
}

/** Matches link destinations that contain a template expression or a bundler alias. */
const COMPUTED = /[{}]|<%|^[@~$%]/;

function listLinks({ links, html }: MarkdownDocument): MarkdownLink[] {
  const htmlLinks = html.flatMap(({ text, line }) =>
    [
      ...text
        .replace(/<!--.*?-->|<script.*?<\/script>/gs, (part) => part.replace(/[^\n]/g, ''))
        .matchAll(/<(?:a|img)\b[^>]*?\s(?:href|src)=["']([^"']+)/g),
    ].map((match) => ({
      text: '',
      url: match[1]!,
      line: line + match.input.slice(0, match.index + match[0].length).split('\n').length - 1,
    })),
  );
  // `[^1]: Word` is a footnote, and `[//]: # (text)` a comment.
  return [...links.filter(({ text }) => !/^(\^|\/\/$|comment$)/.test(text)), ...htmlLinks];
}

/** Resolves the links in `documents` whose destinations are inside the repository. */
export function resolveLinks(repo: Repo, documents: MarkdownDocument[]): ResolvedLink[] {
  const resolveDestination = createLinkResolver(repo, documents);
  return documents.flatMap((from) =>
    listLinks(from)
      .filter(({ url }) => !isExternalUrl(url) && !COMPUTED.test(url))
      .map((link) => {
        const [, path = '', fragment = ''] = /^([^#?]*)[^#]*#?(.*)$/s.exec(link.url)!;
        const destination = path ? resolveDestination(from.path, decodeUrl(path)) : { path: from.path };
        return { ...link, from, destination, fragment: decodeUrl(fragment) };
      }),
  );
}

export function getDestinationPath({ destination }: ResolvedLink): string | undefined {
  return typeof destination === 'string' ? undefined : destination.path;
}

/**
 * Reports the broken links in `documents`. `collection` names the cache entry for link targets that are not in
 * `documents`.
 */
export async function findBrokenLinks(
  repo: Repo,
  documents: MarkdownDocument[],
  collection: string,
): Promise<(Diagnostic & { file: string })[]> {
  const links = resolveLinks(repo, documents);
  const byPath = new Map(documents.map((document) => [document.path, document]));
  const anchored = links.flatMap((link) => (link.fragment && getDestinationPath(link)) || []);
  const unloadedPaths = deduplicateItems(anchored).filter(
    (path) => isMarkdown(path) && repo.snapshot.has(path) && !byPath.has(path),
  );
  for (const document of await readDocuments(repo, collection, unloadedPaths)) byPath.set(document.path, document);
  const getPathsByName = memoize(() => groupBy(repo.snapshot.paths, getBaseName));
  return links.flatMap((link) => {
    const { from, line, url, destination, fragment } = link;
    const location = { file: from.path, line };
    if (destination === 'missing') {
      const [firstMatch, secondMatch] = getPathsByName(0).get(getBaseName(decodeUrl(url.replace(/[#?].*/, '')))) ?? [];
      const remedy =
        firstMatch && !secondMatch
          ? `Did you mean ${getRelativeUrl(from.path, firstMatch)}?`
          : 'Correct or remove the link.';
      return [{ ...location, message: `Broken link to ${url}: no such file.`, remedy }];
    }
    const target = byPath.get(getDestinationPath(link) ?? '');
    if (!target || hasAnchor(target, fragment, { exactly: isInside(target.path, METAPROJECT_DIRECTORY) })) return [];
    const [suggestion] = suggestSimilarNames(fragment, getAnchorNames(target));
    const remedy = suggestion ? `Did you mean #${suggestion}?` : 'Correct or remove the fragment.';
    return [{ ...location, message: `Broken link to ${url}: no such heading in ${target.path}.`, remedy }];
  });
}
