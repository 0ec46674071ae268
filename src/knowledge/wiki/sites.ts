/** Detects static sites that generators such as VitePress, Docusaurus and MkDocs build from a repository. */

import { getBaseName, getDirectory, joinPath, listAncestorDirectories } from '../../util/paths.js';
import type { Repo } from '../../workspace/repo.js';
import type { MarkdownDocument } from '../records/document.js';
import { isMarkdown } from '../records/read.js';

export interface DocumentationSite {
  root: string;
  /** The directories whose content may be served from `/`. */
  servedDirectories: string[];
  /** Whether every route corresponds to a file, so that a link without a matching file is broken. */
  hasOnlyFileRoutes: boolean;
}

const SITE_CONFIG =
  /(^|\/)(\.(vite|vue)press\/config\.\w+|(docusaurus|astro|next)\.config\.\w+|(mkdocs|_config|hugo|book)\.(ya?ml|toml)|conf\.py)$/;
const SERVED_DIRECTORIES = [
  '',
  'docs',
  'public',
  'static',
  'content',
  'src',
  'pages',
  'src/pages',
  'src/content/docs',
  '.vuepress/public',
];
const ROUTING_FILE = /redirect|rewrite|config|vercel\.json|netlify\.toml|mkdocs/i;
const PAGE_EXTENSION = /\.(mdx?|markdown|html?|[jt]sx?|vue|astro|rst|ipynb)$/;
const ROUTE_FIELDS = ['slug', 'permalink', 'id', 'url', 'aliases', 'redirectFrom'];

/** Returns the static sites in the repository, keyed by root directory. */
export function findSites({ snapshot }: Repo): Map<string, DocumentationSite> {
  const sites = snapshot.paths
    .filter((path) => SITE_CONFIG.test(path))
    .map((path) => {
      const root = getDirectory(path).replace(/(^|\/)\.(vite|vue)press$/, '');
      const hasOnlyFileRoutes = path.includes('.vitepress/') && !/\b(rewrites|srcDir)\b/.test(snapshot.readText(path));
      return {
        root,
        servedDirectories: SERVED_DIRECTORIES.map((directory) => joinPath(root, directory)),
        hasOnlyFileRoutes,
      };
    });
  return new Map(sites.map((site) => [site.root, site]));
}

/** Converts `path` to a route by removing the extension, `index` and numeric ordering prefixes. */
export function toRoute(path: string): string {
  return path
    .replace(PAGE_EXTENSION, '')
    .replace(/(^|\/)(_?index|readme)$/i, '')
    .replace(/(?<=^|\/)\d+\s*[-_.]+\s*(?=[^\d/])/g, '');
}

/** Maps each route, relative to the repository root, to its file. Includes routes declared in front matter. */
export function indexPagesByRoute({ snapshot }: Repo, documents: MarkdownDocument[]): Map<string, string> {
  const markdownLast = snapshot.paths
    .filter((path) => PAGE_EXTENSION.test(path))
    .sort((a, b) => +isMarkdown(a) - +isMarkdown(b));
  const pages = new Map(markdownLast.map((path) => [toRoute(path), path]));
  for (const { path, fields } of documents) {
    for (const name of ROUTE_FIELDS.flatMap((field) => fields[field]).filter((value) => typeof value === 'string')) {
      for (const base of name.startsWith('/') ? listAncestorDirectories(path) : [getDirectory(path)]) {
        const route = toRoute(joinPath(base, `./${name}`));
        if (!pages.has(route)) pages.set(route, path);
      }
    }
  }
  return pages;
}

/** Returns the routes that appear in the site's redirect configuration. */
export function listRedirectRoutes({ snapshot }: Repo, { root, servedDirectories }: DocumentationSite): Set<string> {
  const directories = [...servedDirectories, joinPath(root, '.vitepress')];
  const files = snapshot.paths.filter(
    (path) => directories.includes(getDirectory(path)) && ROUTING_FILE.test(getBaseName(path)) && !isMarkdown(path),
  );
  const redirectTexts = files
    .map((path) => snapshot.readText(path))
    .filter((text, index) => /redirect/i.test(`${files[index]} ${text}`));
  return new Set(
    redirectTexts.flatMap((text) => text.match(/[\w./-]+/g) ?? []).map((token) => toRoute(joinPath(`./${token}`))),
  );
}
