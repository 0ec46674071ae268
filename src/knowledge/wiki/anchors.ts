/** Checks whether a page has the anchor in a link's `#fragment`. */
import GithubSlugger from 'github-slugger';
import { memoizeWeak } from '../../util/collections.js';
import { type MarkdownDocument, normalizeName } from '../records/document.js';

/** Matches explicit anchors: `{#id}`, `{: #id }` and `{/* #id *\/}` in site generators, and `id` or `name` in HTML. */
const EXPLICIT = /\{(?::|\/\*)?\s*#([^\s}*]+)|\s(?:id|name)\s*=\s*["'{]*([^\s"'>}]+)/g;
/** Matches include directives, which may add headings from other files. */
const INCLUDES = /@include\b|\{%-?\s*include|\{\{[#<%]\s*include|--8<--|^::: +\w+\.\w|^import .*\.mdx?['"]/m;
/** Matches the anchors that the code host generates. */
const BUILT_IN = /^(top|readme|L\d+.*|fn(ref)?[-:\d].*|:~:.*|[/!].*|)$/;

const getAnchors = memoizeWeak(({ body, headings }: MarkdownDocument) => {
  const slugger = new GithubSlugger();
  const explicit = [...body.matchAll(EXPLICIT)].map((match) => (match[1] ?? match[2]!).toLowerCase());
  const texts = headings.map(({ text }) => text.replace(/\s*\{(?::|\/\*)?\s*#.*\}$/, ''));
  const exact = new Set([...explicit, ...texts.map((text) => slugger.slug(text))]);
  return { exact, loose: new Set([...exact].map(normalizeAnchor)), hasIncludes: INCLUDES.test(body) };
});

function normalizeAnchor(text: string): string {
  return normalizeName(text.normalize('NFKD'));
}

/**
 * Whether `document` has the anchor `fragment`. `exactly` applies the code host's slug algorithm, and is set for
 * records. Otherwise only letters and digits are compared, because slug algorithms differ between site generators.
 */
export function hasAnchor(document: MarkdownDocument, fragment: string, { exactly }: { exactly: boolean }): boolean {
  const { exact, loose, hasIncludes } = getAnchors(document);
  const anchor = fragment.replace(/^user-content-/, '');
  if (BUILT_IN.test(anchor) || exact.has(anchor.toLowerCase())) return true;
  return !exactly && (hasIncludes || loose.has(normalizeAnchor(anchor)));
}

export function getAnchorNames(document: MarkdownDocument): Set<string> {
  return getAnchors(document).exact;
}
