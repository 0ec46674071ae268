/** Parses a record's status from its front matter or body. */
import {
  findSection,
  getFieldLine,
  type LocatedText,
  type MarkdownDocument,
  normalizeName,
} from '../records/document.js';
import type { CanonStatus } from './record.js';

const STATUS_PATTERNS: [CanonStatus, RegExp][] = [
  ['superseded', /^(super[sc]e+ded|replaced|obsoleted by)\b/],
  [
    'accepted',
    /^(accepted|approved|adopted|agreed|decided|active|implemented|final|done|amended|part(ial)?ly super[sc]eded)\b/,
  ],
  ['proposed', /^(proposed|proposal|pending|open|(in|under) (review|discussion))\b/],
  ['draft', /^(draft|wip)\b/],
  ['rejected', /^(rejected|declined|withdrawn|abandoned|not accepted)\b/],
  ['deprecated', /^(deprecated|obsolete|retired|archived)\b/],
];

/** Matches `Status: x` as a line, a list item, a table row or a heading, with any emphasis. */
const STATUS_LINE = /^[\s>#*_|+-]*status[*_\s]*[:|][*_\s]*(.*?)[\s|]*$/i;

/** Removes list markers, emphasis, emoji, a leading date and strikethrough text. */
export function stripMarkup(text: string): string {
  return text
    .replace(/~~.*?~~/g, '')
    .replace(/^[^\p{L}]+/u, '')
    .replace(/[*_`]/g, '')
    .trim();
}

export function parseStatus(text: string): CanonStatus | undefined {
  const plainText = stripMarkup(text).toLowerCase();
  return STATUS_PATTERNS.find(([, pattern]) => pattern.test(plainText))?.[0];
}

export function getLineRange({ body, bodyLine }: MarkdownDocument, first: number, last: number): LocatedText[] {
  const lines = body.split('\n').slice(first - bodyLine, last - bodyLine + 1);
  return lines.map((text, index) => ({ text: text.trim(), line: first + index })).filter(({ text }) => text);
}

/**
 * Returns the status lines in priority order: front matter, the text above the first section, then the Status section.
 */
export function listStatusLines(document: MarkdownDocument): LocatedText[] {
  const { fields, headings, bodyLine } = document;
  const section = findSection(document, 'Status');
  const getSectionEnd = (line: number) => (headings.find((heading) => heading.line > line)?.line ?? Infinity) - 1;
  const firstSection = headings.find(
    ({ depth, text }) => depth > 1 && !/^(status|metadata|date)/.test(normalizeName(text)),
  );
  const labelled = getLineRange(document, bodyLine, (firstSection?.line ?? bodyLine + 30) - 1).flatMap(
    ({ text, line }) => {
      const value = STATUS_LINE.exec(text)?.[1];
      // In a table header row, the next cell is a column name rather than a status.
      return value && (!text.includes('|') || parseStatus(value)) ? [{ text: value, line }] : [];
    },
  );
  const sectionLines = section ? getLineRange(document, section.firstLine, getSectionEnd(section.line)) : [];
  const frontMatterLines =
    typeof fields.status === 'string' ? [{ text: fields.status, line: getFieldLine(document, 'status') }] : [];
  return [...frontMatterLines, ...labelled.slice(0, 1), ...sectionLines.filter(({ text }) => !text.startsWith('<!--'))];
}

/**
 * Returns the line that determines the status. If a section lists a status history, the last `superseded` or
 * `deprecated` entry takes precedence.
 */
export function findEffectiveStatusLine(document: MarkdownDocument): LocatedText | undefined {
  const lines = listStatusLines(document).filter(({ text }) => stripMarkup(text));
  if (typeof document.fields.status === 'string') return lines[0];
  const recognized = lines.filter(({ text }) => parseStatus(text));
  const terminalLine = recognized.findLast(({ text }) => /superseded|deprecated/.test(parseStatus(text)!));
  const isEntry = ({ text }: LocatedText) => /^\p{L}+[^\p{L}]*$/u.test(stripMarkup(text));
  return terminalLine ?? recognized.findLast(isEntry) ?? recognized[0] ?? lines[0];
}
