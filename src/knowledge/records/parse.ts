/** Parses Markdown text into a `MarkdownDocument`. Loads the parsers, so import it lazily. */

import type { Nodes } from 'mdast';
import { toString as plainText } from 'mdast-util-to-string';
import type { Diagnostic } from '../../util/errors.js';
import { getFileStem } from '../../util/paths.js';
import { getLineNumber } from '../../util/text.js';
import type { MarkdownDocument } from './document.js';
import { findMisplacedFrontMatter, readFrontMatter } from './front-matter.js';
import { parseMarkdownTree } from './markdown-tree.js';
import { splitFrontMatter } from './split-front-matter.js';

type DocumentOutline = Pick<MarkdownDocument, 'headings' | 'paragraphs' | 'links' | 'codeSpans' | 'html'>;

const MAX_CHARACTERS = 500_000;

/**
 * Matches a no-break space after a heading or list marker. Some keyboard layouts produce it, and Markdown then does not
 * recognize the marker.
 */
const NO_BREAK_AFTER_MARKER = /(?<=^(?:#{1,6}|[-*]))\u00a0/gm;

function readOutline(
  body: string,
  bodyLine: number,
): DocumentOutline & { codeBlocks: [number, number][]; limitProblem?: Diagnostic } {
  const outline: DocumentOutline = { headings: [], paragraphs: [], links: [], codeSpans: [], html: [] };
  const codeBlocks: [number, number][] = [];
  const lastLine = bodyLine + body.split('\n').length - 1;
  const { root, problem } = parseMarkdownTree(body.replace(NO_BREAK_AFTER_MARKER, ' '));
  const pending = root.children.toReversed().map((block): [Nodes, number] => [block, 0]);
  while (pending.length > 0) {
    const [node, listDepth] = pending.pop()!;
    const { start, end } = node.position!;
    const [line, endLine] = [start.line + bodyLine - 1, end.line + bodyLine - 1];
    if (node.type === 'heading') {
      const text = plainText(node, { includeHtml: false }).replaceAll('\n', ' ').trim();
      outline.headings.push({ text, line, depth: node.depth, firstLine: endLine + 1, lastLine });
    } else if (node.type === 'paragraph')
      outline.paragraphs.push({ text: body.slice(start.offset, end.offset), line, listDepth });
    else if (node.type === 'inlineCode') outline.codeSpans.push({ text: node.value, line });
    else if (node.type === 'html') outline.html.push({ text: node.value, line });
    else if (node.type === 'code') codeBlocks.push([line, endLine]);
    else if ('url' in node)
      outline.links.push({ text: 'label' in node ? node.label! : plainText(node), line, url: node.url });
    const children = 'children' in node ? node.children : [];
    for (const child of children.toReversed()) pending.push([child, listDepth + Number(node.type === 'list')]);
  }
  const openHeadings: DocumentOutline['headings'] = [];
  for (const heading of outline.headings) {
    while (openHeadings.length > 0 && openHeadings.at(-1)!.depth >= heading.depth)
      openHeadings.pop()!.lastLine = heading.line - 1;
    openHeadings.push(heading);
  }
  return { ...outline, codeBlocks, limitProblem: problem && { ...problem, line: problem.line + bodyLine - 1 } };
}

/** Returns a diagnostic if `text` has invalid content, such as conflict markers outside `codeBlocks`. */
function findContentProblem(text: string, codeBlocks: [number, number][]): Diagnostic | undefined {
  if (text.includes('\0')) return { line: 1, message: 'The file is not UTF-8 text.', remedy: 'Save it as UTF-8.' };
  if (text.length > MAX_CHARACTERS) {
    const message = `The file is too long: only its first ${MAX_CHARACTERS} characters are read.`;
    return { line: getLineNumber(text, MAX_CHARACTERS), message, remedy: 'Split it, or exclude it in the config.' };
  }
  const isCode = (line: number) => codeBlocks.some(([first, last]) => line > first && line < last);
  const line =
    text.split('\n').findIndex((lineText, index) => /^(<{7}|>{7})( |$)/.test(lineText) && !isCode(index + 1)) + 1;
  if (line === 0) return undefined;
  return {
    line,
    message: 'Unresolved merge conflict.',
    remedy: 'Resolve the conflict, and delete the markers.',
  };
}

/** Parses `text`, which must have LF line endings and no byte-order mark, as returned by `Snapshot.readText`. */
export function parseMarkdown(text: string, path: string): MarkdownDocument {
  const frontMatter = readFrontMatter(text.slice(0, MAX_CHARACTERS));
  const { codeBlocks, limitProblem, ...outline } = readOutline(frontMatter.body, frontMatter.bodyLine);
  const heading = outline.headings.find(({ depth, text }) => depth === 1 && text);
  const titles = [
    heading === outline.headings[0] && heading?.text,
    frontMatter.fields.title,
    heading?.text,
    getFileStem(path),
  ];
  const contentProblem = findContentProblem(text, codeBlocks) ?? limitProblem;
  return {
    path,
    title: titles.find((title): title is string => typeof title === 'string' && title !== '') ?? path,
    ...frontMatter,
    ...outline,
    misplacedFrontMatterLine: findMisplacedFrontMatter(frontMatter, codeBlocks),
    problems: (contentProblem ? [contentProblem] : frontMatter.problems).map((problem) => ({ file: path, ...problem })),
  };
}

/** The number of lines after the front matter that are searched for a title. */
const TITLE_LINES = 60;
/** Matches a line that may produce a title, at any nesting depth, or an error. */
const TITLE_OR_ERROR_LINE = /(?:^|[^#])#(?:\s|$)|^[\s>]*=+\s*$|^[<>]{7}|\0/;

/** Parses only enough of `text` to return the title and any problems above it. */
export function parseTitle(text: string, path: string): Pick<MarkdownDocument, 'path' | 'title' | 'problems'> {
  const frontMatter = text.slice(0, splitFrontMatter(text)?.bodyStart ?? 0);
  const lines = text.slice(frontMatter.length).split('\n', TITLE_LINES);
  const parseFirstLines = (count: number) => parseMarkdown(frontMatter + lines.slice(0, count).join('\n'), path);
  const first = parseFirstLines(lines.findIndex((line) => /^(# |=+\s*$)/.test(line)) + 1);
  const mayBeUnclosed = !frontMatter && /^\s*---/.test(text);
  const relevantLineCount = mayBeUnclosed
    ? TITLE_LINES
    : lines.findLastIndex((line) => TITLE_OR_ERROR_LINE.test(line)) + 1;
  const { title, problems } = first.title === getFileStem(path) ? parseFirstLines(relevantLineCount) : first;
  return { path, title, problems };
}
