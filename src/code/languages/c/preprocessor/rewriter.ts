/** A file's tokens, and the edits that make its macro invocations parsable. */
import type { OffsetRange } from './conditional-compilation.js';
import type { PreprocessorToken, SourceEdits } from './tokens.js';

const MAX_TEMPLATE_TOKENS = 400;
const MACRO_NAME = /^(_*[A-Z][A-Z\d_]+|[A-Z][A-Z\d]+_\w+|\w+_[A-Z]{3}[A-Z\d_]*|__\w+|_[A-Z]\w*)$/;

export function isWord(text: string): boolean {
  const first = text.charCodeAt(0);
  const letter = first | 32;
  return ((letter >= 97 && letter <= 122) || first === 95 || first === 36 || first > 127) && !text.endsWith('"');
}

export function isMacroName(text: string): boolean {
  return MACRO_NAME.test(text);
}

/** A function that a macro declares, as in `TEST(Suite, Name) { … }`. */
export interface MacroFunction {
  macro: string;
  args: string[];
}

export class MacroRewriter {
  /** The spans of the macro invocations that were replaced with spaces. */
  readonly macroUses: OffsetRange[] = [];
  /** The macro-declared functions, keyed by start offset. */
  readonly macroFunctions = new Map<number, MacroFunction>();

  constructor(
    readonly tokens: PreprocessorToken[],
    readonly edits: SourceEdits,
  ) {}

  getText(index: number): string {
    return this.tokens[index]?.text ?? '';
  }

  /** Returns the index after the token at `index` or, for an opening bracket, after its closing bracket. */
  skipToken(index: number): number {
    return Math.min((this.tokens[index]?.lastIndex ?? index) + 1, this.tokens.length);
  }

  /** Returns the index after the word at `index` and its argument list, if any. */
  skipCall(index: number): number {
    return this.getText(index + 1) === '(' ? this.skipToken(index + 1) : index + 1;
  }

  /** Returns the index after the `<…>` that opens at `index`. */
  skipAngleBrackets(index: number): number {
    let depth = 0;
    for (
      let next = index;
      next < index + MAX_TEMPLATE_TOKENS && !/^[;{}]?$/.test(this.getText(next));
      next = this.skipToken(next)
    ) {
      if (this.getText(next) === '<') depth++;
      else if (this.getText(next) === '>' && --depth === 0) return next + 1;
    }
    return index + 1;
  }

  blank(from: number, to = from + 1): void {
    this.edits.blank(this.tokens[from]!.start, this.tokens[to - 1]!.end);
  }

  /**
   * Replaces the tokens in [`from`, `to`) with spaces. By default, a single-token macro such as `API` is not recorded
   * as a reference, because it appears on most lines of a header.
   */
  blankMacroUse(from: number, to: number, isReference = to > from + 1): void {
    this.blank(from, to);
    if (isReference) this.macroUses.push([this.tokens[from]!.start, this.tokens[to - 1]!.end]);
  }

  /** Rewrites `NAME(a, b) {` to `N FE(    ) {`, which parses as a function definition. */
  rewriteAsFunction(nameIndex: number): void {
    const [{ start, text }, closeIndex] = [this.tokens[nameIndex]!, this.skipToken(nameIndex + 1) - 1];
    const args = [''];
    for (let index = nameIndex + 2; index < closeIndex; index++) {
      if (this.getText(index) === ',') args.push('');
      else args[args.length - 1] += this.getText(index);
    }
    this.macroFunctions.set(start, { macro: text, args });
    this.edits.overwrite(start + 1, ' F');
    if (closeIndex > nameIndex + 2) this.blank(nameIndex + 2, closeIndex);
  }
}
