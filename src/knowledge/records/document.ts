/** The parsed form of a Markdown file, as cacheable plain data. Line numbers are relative to the start of the file. */
import type { Diagnostic } from '../../util/errors.js';

/** Front matter, with top-level keys in camel case. Numbers and dates remain unparsed strings. */
export type FrontMatterFields = Record<string, unknown>;

export interface LocatedText {
  text: string;
  line: number;
}

export interface MarkdownHeading extends LocatedText {
  depth: number;
  /** The number of the first line after the heading. */
  firstLine: number;
  /** The last line before the next heading of the same or a higher level. */
  lastLine: number;
}

/** A Markdown paragraph. `text` is its source, without any list marker. */
export interface MarkdownParagraph extends LocatedText {
  /** The number of enclosing lists. */
  listDepth: number;
}

export interface MarkdownLink extends LocatedText {
  url: string;
}

export interface MarkdownDocument {
  path: string;
  /**
   * The document title. Sources in priority order: a leading top-level heading, the `title` field, the first top-level
   * heading, the file name.
   */
  title: string;
  fields: FrontMatterFields;
  /** The line number of each key and list item, keyed by a field path such as `rules.0.forbid`. */
  fieldLines: Record<string, number>;
  /** The text after the front matter. */
  body: string;
  bodyLine: number;
  headings: MarkdownHeading[];
  paragraphs: MarkdownParagraph[];
  links: MarkdownLink[];
  codeSpans: LocatedText[];
  /** The raw source of inline and block HTML. */
  html: LocatedText[];
  /** The line number of front matter fields that are misplaced in the body, where they have no effect. */
  misplacedFrontMatterLine?: number;
  /** File-level errors, such as invalid front matter, conflict markers or an invalid encoding. */
  problems: Diagnostic[];
}

/** Lowercases `text` and keeps only letters and digits, for comparing headings and keys. */
export function normalizeName(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
}

/** Returns the first heading that matches `name`, ignoring case, level, numbering and punctuation. */
export function findSection({ headings }: MarkdownDocument, name: string): MarkdownHeading | undefined {
  const matches = headings.filter(({ text }) => normalizeName(text).replace(/^\d+/, '') === normalizeName(name));
  return matches.find(({ depth }) => depth > 1) ?? matches[0];
}

export function getSectionText({ body, bodyLine }: MarkdownDocument, { firstLine, lastLine }: MarkdownHeading): string {
  const lines = body.split('\n').slice(firstLine - bodyLine, lastLine - bodyLine + 1);
  return lines.join('\n').trim();
}

export function filterItemsBySection<T extends LocatedText>(items: T[], section: MarkdownHeading | undefined): T[] {
  return section ? items.filter(({ line }) => line >= section.firstLine && line <= section.lastLine) : [];
}

export function getBodyWithoutTitle({ body, bodyLine, headings, title }: MarkdownDocument): string {
  const heading = headings.find(({ text, depth }) => depth === 1 && text === title);
  const lines = body.split('\n');
  if (heading) lines.splice(heading.line - bodyLine, heading.firstLine - heading.line);
  return lines.join('\n').trim();
}

/** Returns the line of the field at `path`, or of its nearest ancestor that is present. */
export function getFieldLine({ fieldLines }: MarkdownDocument, ...path: (string | number)[]): number {
  const lines = path.map((_, index) => fieldLines[path.slice(0, index + 1).join('.')]);
  return lines.findLast((line) => typeof line === 'number') ?? 1;
}
