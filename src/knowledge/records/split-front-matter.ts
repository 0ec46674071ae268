/** Splits a Markdown file into its front matter and its body, with gray-matter. */
import matter from 'gray-matter';
import { getLineNumber } from '../../util/text.js';

export interface FrontMatterBlock<Data> {
  /** The language name after the opening delimiter, if it is not YAML. A block in such a language is not parsed. */
  unsupportedLanguage?: string;
  /** The result of `parseYaml`. Undefined if the block has only blank lines and comments. */
  data?: Data;
  /** The offsets in the text of the block's first line, of its closing delimiter, and of the body. */
  start: number;
  end: number;
  bodyStart: number;
}

/**
 * The front matter delimiters. With its defaults, gray-matter would close the block at any line that starts with `---`.
 */
const DELIMITERS: [string, string] = ['---', '---\n'];

/**
 * gray-matter's search for comments is quadratic in the length of a run of whitespace. Long runs are interrupted with
 * NUL, which no valid file contains and which is removed before the block is parsed.
 */
const LONG_WHITESPACE = /\s{100}(?=\s)/g;

const skipBlock = () => ({});

/**
 * Removes the whitespace around the delimiters in `text`: gray-matter accepts no whitespace before the opening
 * delimiter and, with `DELIMITERS`, only LF after the closing delimiter. Only leading lines are removed, so relative
 * line numbers are preserved.
 */
function normalizeDelimiters(text: string): string {
  return `${text.trimStart()}\n`.replace(/(?<=^|\n)---[ \t]*\r*\n/g, '---\n');
}

/** Returns the offset of the 1-based `line` in `text`, or the length of `text` if it has fewer lines. */
function findLineOffset(text: string, line: number): number {
  return Math.min(text.split('\n', line - 1).join('\n').length + 1, text.length);
}

/**
 * Splits `text` into front matter and body, or returns undefined unless it starts with a closed block. `text` may have
 * a byte-order mark and CRLF line endings. `parseYaml` is gray-matter's YAML engine, and receives the block's text and
 * first line number.
 */
export function splitFrontMatter<Data>(
  text: string,
  parseYaml?: (yaml: string, firstLine: number) => Data,
): FrontMatterBlock<Data> | undefined {
  if (!matter.test(text.trimStart())) return undefined;
  const source = normalizeDelimiters(text).replace(LONG_WHITESPACE, '$&\0');
  const language = matter.language(source).name;
  if (!/^[a-z]*$/i.test(language)) return undefined;
  const isYaml = /^(ya?ml)?$/i.test(language);
  const firstLine = getLineNumber(text, text.search(/\S/)) + 1;
  // A block starts within the line of the opening delimiter. gray-matter extends an unclosed block to the end of
  // `source`.
  const getLines = (block: string) => `${block}\n`.slice(`${block}\n`.indexOf('\n') + 1);
  const isClosed = (block: string) => source.indexOf('\n') + getLines(block).length < source.length;
  const parseBlock = (block: string) =>
    isYaml && isClosed(block) ? { data: parseYaml?.(getLines(block).replaceAll('\0', ''), firstLine) } : {};
  const file = matter(source, {
    delimiters: DELIMITERS,
    // The built-in `js` and `javascript` engines of gray-matter would execute the block.
    engines: { js: skipBlock, javascript: skipBlock, [language || 'yaml']: parseBlock },
  });
  if (!isClosed(file.matter)) return undefined;
  const closingLine = firstLine + getLines(file.matter).split('\n').length - 1;
  return {
    unsupportedLanguage: isYaml ? undefined : language,
    data: file.data.data,
    start: findLineOffset(text, firstLine),
    end: findLineOffset(text, closingLine),
    bodyStart: findLineOffset(text, closingLine + 1),
  };
}
