/**
 * Parses Markdown in linear time. micromark is quadratic in the block count of a document and in the marker count of a
 * paragraph, so the text is parsed in line ranges (windows), with marker limits per paragraph.
 */
import type { Nodes, Root, RootContent } from 'mdast';
import type { Construct, Extension, TokenizeContext } from 'micromark-util-types';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import type { Diagnostic } from '../../util/errors.js';

const WINDOW_LINES = 200;
/** The maximum line count of one top-level list item or block quote, which cannot be split across windows. */
const MAX_CONTAINER_LINES = 3200;
const MAX_CONTAINER_COLUMN = 200;
/**
 * The number of emphasis characters parsed per paragraph. The remainder are literal text, which affects no link, code
 * span or block.
 */
const PARSED_EMPHASIS_CHARACTERS = 200;
const PARAGRAPH_LIMITS = {
  'emphasis markers': 1000,
  brackets: 4000,
  'nested brackets': 200,
  'HTML comments or declarations': 200,
};

const DEFINITION_LABEL = /^ {0,3}\[([^[\]\n]+)\]:/gm;
const CONTAINER_MARKERS = /(?:[-*][ \t]+)+(?=[^-*\s])/y;
const EMPHASIS_RUN = /\*+|_+/y;

class LimitError extends Error {
  constructor(
    /** The 1-based line number, relative to the first line of the parsed source range. */
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

/**
 * Creates a construct that consumes, as literal text, the number of characters that `inspect` returns. It does not
 * match if the count is zero.
 */
function createGuard(inspect: (context: TokenizeContext) => number): Construct {
  return {
    tokenize(effects, ok, nok) {
      let remainingCount = inspect(this);
      if (remainingCount === 0) return nok;
      effects.enter('data');
      return function consumeCharacter(code) {
        effects.consume(code);
        if (--remainingCount > 0) return consumeCharacter;
        effects.exit('data');
        return ok;
      };
    },
  };
}

function mapCharacters(characters: string, construct: Construct): Record<number, Construct> {
  return Object.fromEntries([...characters].map((character) => [character.charCodeAt(0), construct]));
}

/**
 * Creates the micromark extension that enforces the parser limits on `text`. `labels` are the normalized link
 * definition labels of the entire document.
 */
function createLimitExtension(text: string, labels: string[]): Extension {
  const countsByParagraph = new WeakMap<TokenizeContext, Record<string, number>>();
  const isTableRow = text.split('\n').map((line) => line.includes('|'));
  function addCount(context: TokenizeContext, name: string, increment = 1): number {
    const counts = countsByParagraph.get(context) ?? {};
    countsByParagraph.set(context, counts);
    counts[name] = (counts[name] ?? 0) + increment;
    return counts[name];
  }
  function enforceLimit(
    context: TokenizeContext,
    name: keyof typeof PARAGRAPH_LIMITS,
    count = addCount(context, name),
  ) {
    const limit = PARAGRAPH_LIMITS[name];
    if (count > limit) throw new LimitError(context.now().line, `A paragraph has more than ${limit} ${name}`);
  }
  const emphasis = createGuard((context) => {
    const { line, offset } = context.now();
    EMPHASIS_RUN.lastIndex = offset;
    const runLength = EMPHASIS_RUN.exec(text)?.[0].length ?? 1;
    const isIntraword = /^[\p{L}\p{N}]_[\p{L}\p{N}]$/u.test(text.slice(offset - 1, offset + 2));
    if (!isIntraword && !isTableRow[line - 1]) enforceLimit(context, 'emphasis markers');
    return addCount(context, 'emphasis characters', runLength) > PARSED_EMPHASIS_CHARACTERS ? runLength : 0;
  });
  const bracket = createGuard((context) => {
    if (labels.length > 0) context.parser.defined = labels;
    if (text[context.now().offset] === '[' || text[context.now().offset + 1] === '[') enforceLimit(context, 'brackets');
    enforceLimit(context, 'nested brackets', context._labelStarts?.length ?? 0);
    return 0;
  });
  const html = createGuard((context) => {
    if (/[!?]/.test(text.charAt(context.now().offset + 1))) enforceLimit(context, 'HTML comments or declarations');
    return 0;
  });
  const container = createGuard((context) => {
    const { line, column, offset } = context.now();
    // micromark scans the rest of the line at each marker, so a long run of markers is rejected at its start.
    CONTAINER_MARKERS.lastIndex = offset;
    if (column + (CONTAINER_MARKERS.exec(text)?.[0].length ?? 0) <= MAX_CONTAINER_COLUMN) return 0;
    throw new LimitError(line, `Lists or block quotes are nested past column ${MAX_CONTAINER_COLUMN}`);
  });
  return {
    document: mapCharacters('>*+-0123456789', container),
    text: { ...mapCharacters('*_', emphasis), ...mapCharacters('![', bracket), ...mapCharacters('<', html) },
  };
}

function parseLines(lines: string[], labels: string[]): RootContent[] {
  const text = lines.join('\n');
  const extensions = [createLimitExtension(text, labels)];
  return unified().use(remarkParse).data('micromarkExtensions', extensions).parse(text).children;
}

/**
 * Parses the complete blocks starting at `lines[start]`, and returns them with their line count. A block that may
 * extend past the window is omitted.
 */
function parseWindow(lines: string[], start: number, labels: string[]): { blocks: RootContent[]; lineCount: number } {
  for (let lineCount = WINDOW_LINES; ; lineCount *= 2) {
    const blocks = parseLines(lines.slice(start, start + lineCount), labels);
    const lastBlock = blocks.at(-1);
    if (!lastBlock || start + lineCount >= lines.length) return { blocks, lineCount };
    const siblings = lastBlock.type === 'list' && lastBlock.children.length > 1 ? lastBlock.children : blocks;
    const lastLine = siblings.at(-1)!.position!.start.line;
    if (lastLine > 1) {
      siblings.pop();
      return { blocks, lineCount: lastLine - 1 };
    }
    if (!['list', 'blockquote', 'code', 'html'].includes(lastBlock.type)) return { blocks, lineCount };
    if ('children' in lastBlock && lineCount >= MAX_CONTAINER_LINES)
      throw new LimitError(1, `A list item or block quote has more than ${MAX_CONTAINER_LINES} lines`);
  }
}

function shiftPositions(blocks: RootContent[], lineCount: number, characterCount: number): void {
  const pending: Nodes[] = [...blocks];
  for (const node of pending) {
    for (const point of [node.position!.start, node.position!.end]) {
      point.line += lineCount;
      point.offset! += characterCount;
    }
    if ('children' in node) for (const child of node.children) pending.push(child);
  }
}

/**
 * Parses `text`, which must have LF line endings. If a limit is exceeded, `root` contains only the lines before
 * `problem.line`.
 */
export function parseMarkdownTree(text: string): { root: Root; problem?: Diagnostic & { line: number } } {
  const lines = text.split('\n');
  const definitions = lines.length > WINDOW_LINES ? [...text.matchAll(DEFINITION_LABEL)] : [];
  const labels = definitions.map(([, label]) => label!.replace(/\s+/g, ' ').trim().toLowerCase().toUpperCase());
  const root: Root = { type: 'root', children: [] };
  let problem: (Diagnostic & { line: number }) | undefined;
  for (let start = 0, offset = 0; start < lines.length; ) {
    try {
      const { blocks, lineCount } = parseWindow(lines, start, labels);
      shiftPositions(blocks, start, offset);
      const [previous, first] = [root.children.at(-1), blocks[0]];
      if (previous?.type === 'list' && first?.type === 'list' && previous.ordered === first.ordered) {
        previous.children.push(...first.children);
        blocks.shift();
      }
      root.children.push(...blocks);
      for (const line of lines.slice(start, start + lineCount)) offset += line.length + 1;
      start += lineCount;
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      const message = `${error.message}, so the file is read only up to this line.`;
      problem = { line: start + error.line, message, remedy: 'Split the block, or put it in a code block.' };
      lines.length = problem.line - 1;
    }
  }
  return { root, problem };
}
