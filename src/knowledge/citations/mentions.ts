/** Extracts literal code references from a record's body: paths, globs, symbol ids and definition names. */

import { getDirectory, joinPath } from '../../util/paths.js';
import type { LocatedText, MarkdownDocument } from '../records/document.js';
import { isMarkdown } from '../records/read.js';
import { decodeUrl, isExternalUrl } from '../records/urls.js';

/** Matches a single token that is not a placeholder, a URL or a command line. */
const LITERAL = /^(?!.*(\.\.\.|:\/\/|<.*>))[^\s<>"'=|;…]+$/;
/** Matches a path outside a code span, which must have a directory and an extension. */
const BARE_PATH = /(?<![\w/.:@~-])(?:[\w.@-]+\/)+[\w.-]*\w\.\w+(?:#[\w$]+(?:\.[\w$]+)*)?/g;
const SPANS_AND_LINKS = /`[^`]*`|\[[^\]]*\]\([^)]*\)/g;

/** Removes call parentheses and line or column suffixes. */
function normalizeMention(text: string): string {
  return text.trim().replace(/(?<=[\w$])\([^()]*\)$|(:\d+){1,2}(-\d+)?$|#L\d+(-L?\d+)?$/, '');
}

/**
 * Returns the code references in a document, including links to non-Markdown files. Broken links are reported by the
 * link check.
 */
export function findMentions({
  path,
  codeSpans,
  paragraphs,
  links,
}: MarkdownDocument): (LocatedText & { isLink?: true })[] {
  const spans = codeSpans
    .map(({ text, line }) => ({ text: normalizeMention(text), line }))
    .filter(({ text }) => LITERAL.test(text));
  const barePaths = paragraphs
    .filter(({ text }) => text.includes('/'))
    .flatMap(({ text, line }) =>
      text
        .replace(SPANS_AND_LINKS, (part) => part.replace(/[^\n]/g, ' '))
        .replace(/\\(?=[_*])/g, '')
        .split('\n')
        .flatMap((part, index) =>
          (part.match(BARE_PATH) ?? []).map((match) => ({ text: normalizeMention(match), line: line + index })),
        ),
    );
  const linkTargets = links.flatMap(({ url, line }) => {
    const target = decodeUrl(url.replace(/[#?].*/, ''));
    if (!target || isExternalUrl(url) || isMarkdown(target)) return [];
    return [
      {
        text: `./${joinPath(target.startsWith('/') ? '' : getDirectory(path), `./${target}`)}`,
        line,
        isLink: true as const,
      },
    ];
  });
  return [...spans, ...barePaths, ...linkTargets].sort((a, b) => a.line - b.line);
}
