/**
 * Splits C or C++ into tokens and preprocessor directives, and applies edits that preserve offsets and line numbers.
 */

const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|(?:u8|[uUL])?R"([^\s()\\]{0,16})\([\s\S]*?(?:\)\1"|$)|"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"|\d(?:[\w.]|'\w)*|'(?:\\.|[^'\\\n]){1,10}'|[\w$\u0080-\uffff]+|::|->|\S/g;
const DIRECTIVE = /#[ \t]*(\w*)((?:[^\n\\/"]+|\\[ \t]*\r?\n|\/\*[\s\S]*?(?:\*\/|$)|\/\/.*|"[^"\n]*"|[\\/"])*)/y;
const OPENING_BRACKETS: Record<string, string> = { ')': '(', ']': '[', '}': '{' };
const MAX_UNCLOSED_BRACKETS = 4;

export interface PreprocessorToken {
  text: string;
  start: number;
  end: number;
  startsLine: boolean;
  /** For an opening bracket, the index of the matching closing bracket. Otherwise the index of this token. */
  lastIndex: number;
}

export interface PreprocessorDirective {
  name: string;
  /** The text after `name`, with comments and line continuations replaced with spaces. */
  rest: string;
  start: number;
  end: number;
  /** The comment that ends on the line before the directive, or else the directive's trailing comment. */
  comment: string;
  nextTokenIndex: number;
}

function toSpaces(text: string): string {
  return text.includes('\n') ? text.replace(/[^\n]/g, ' ') : ' '.repeat(text.length);
}

function readDirective(
  text: string,
  start: number,
  precedingComment: string,
  nextTokenIndex: number,
): PreprocessorDirective {
  DIRECTIVE.lastIndex = start;
  const [matchText, name, rawRest] = DIRECTIVE.exec(text)!;
  let comment = precedingComment;
  const rest = rawRest!.replace(/"(?:\\.|[^"\\\n])*"|\/\*[\s\S]*?\*\/|\/\/.*|\\(?=\s*\n)/g, (part) => {
    if (part[0] === '/') comment ||= part;
    return part[0] === '"' ? part : toSpaces(part);
  });
  return { name: name!, rest, start, end: start + matchText.length, comment, nextTokenIndex };
}

export function tokenizeSource(text: string): { tokens: PreprocessorToken[]; directives: PreprocessorDirective[] } {
  const tokens: PreprocessorToken[] = [];
  const directives: PreprocessorDirective[] = [];
  let [lineEnd, commentStart, commentEnd] = [-1, 0, -1];
  const isAdjacentToComment = (offset: number) =>
    commentEnd >= 0 && /^[ \t\r]*\n?[ \t]*$/.test(text.slice(commentEnd, offset));
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const { 0: word, index: start } = match;
    const startsLine = start > lineEnd;
    if (word.length > 1 && word[0] === '/') {
      if (!isAdjacentToComment(start) || word[1] === '*') commentStart = start;
      commentEnd = startsLine ? start + word.length : -1;
      continue;
    }
    if (word === '#' && startsLine) {
      const precedingComment = isAdjacentToComment(start) ? text.slice(commentStart, commentEnd) : '';
      directives.push(readDirective(text, start, precedingComment, tokens.length));
      TOKEN.lastIndex = directives.at(-1)!.end;
    } else tokens.push({ text: word, start, end: start + word.length, startsLine, lastIndex: 0 });
    commentEnd = -1;
    if (TOKEN.lastIndex > lineEnd) lineEnd = (text.indexOf('\n', TOKEN.lastIndex) + 1 || text.length + 1) - 1;
  }
  return { tokens, directives };
}

/** Sets `lastIndex` on each token. An unclosed bracket extends to the end of the file. */
export function pairBrackets(tokens: PreprocessorToken[]): void {
  const openBrackets: PreprocessorToken[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index]!;
    const { text } = token;
    const isOpening = text === '(' || text === '[' || text === '{';
    token.lastIndex = isOpening ? tokens.length : index;
    if (isOpening) openBrackets.push(token);
    else if (text === ')' || text === ']' || text === '}') {
      const minDepth = Math.max(openBrackets.length - MAX_UNCLOSED_BRACKETS, 0);
      let depth = openBrackets.length - 1;
      while (depth >= minDepth && openBrackets[depth]!.text !== OPENING_BRACKETS[text]) depth--;
      while (depth >= minDepth && openBrackets.length > depth) openBrackets.pop()!.lastIndex = index;
    }
  }
}

export class SourceEdits {
  readonly #edits: [start: number, replacement: string][] = [];

  constructor(readonly text: string) {}

  overwrite(start: number, replacement: string): void {
    this.#edits.push([start, replacement]);
  }

  blank(start: number, end: number): void {
    this.overwrite(start, toSpaces(this.text.slice(start, end)));
  }

  /** The text with all edits applied. If two edits overlap, only the edit with the lower start offset is applied. */
  get result(): string {
    let result = '';
    for (const [start, replacement] of this.#edits.sort((a, b) => a[0] - b[0]))
      if (start >= result.length) result += this.text.slice(result.length, start) + replacement;
    return result + this.text.slice(result.length);
  }
}
