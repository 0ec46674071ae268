/** Rewrites macros in function bodies and initializers: statement and loop macros, and macros with type arguments. */
import { BUILT_IN_TYPE } from './declaration-specifiers.js';
import { isMacroName, isWord, type MacroRewriter } from './rewriter.js';

const KEYWORD =
  /^(if|while|for|switch|catch|return|else|do|case|throw|new|delete|sizeof|constexpr|decltype|_*typeof_*|noexcept|_*asm_*|_*volatile_*|__attribute__|alignas|co_\w+)$/;
const BEFORE_STATEMENT = /^([;{}):]|else|do|try)$/;
const TYPE_PREFIX = /^(struct|union|enum|const|unsigned|signed|long|volatile)$/;

/**
 * Rewrites `va_arg(list, struct item *)` to `va_arg(list, item)`, and replaces an operator-only or empty argument with
 * a numeric literal.
 */
function simplifyArguments(rewriter: MacroRewriter, openIndex: number): void {
  const closeIndex = rewriter.skipToken(openIndex) - 1;
  for (let index = openIndex + 1; index < closeIndex; index = rewriter.skipToken(index)) {
    if (index > openIndex + 1 && rewriter.getText(index - 1) !== ',') continue;
    while (TYPE_PREFIX.test(rewriter.getText(index)) && isWord(rewriter.getText(index + 1))) rewriter.blank(index++);
    let end = index;
    while (/^[<>=!]$/.test(rewriter.getText(end))) end++;
    if (end > index && (rewriter.getText(end) === ',' || end === closeIndex))
      rewriter.edits.overwrite(rewriter.tokens[index]!.start, '0'.repeat(end - index));
    for (end = index + 1; rewriter.getText(end) === '*' || rewriter.getText(end) === '&'; ) end++;
    if (rewriter.getText(index) === ',' && rewriter.edits.text[rewriter.tokens[index]!.start - 1] === ' ')
      rewriter.edits.overwrite(rewriter.tokens[index]!.start - 1, '0');
    if (end !== closeIndex && rewriter.getText(end) !== ',') continue;
    if (end > index + 1) rewriter.blank(index + 1, end);
    const isType =
      BUILT_IN_TYPE.test(rewriter.getText(index)) ||
      /^(u?int\w+|s?size|ptrdiff|char\d+)_t$/.test(rewriter.getText(index));
    if (isType && (index > openIndex + 1 || isMacroName(rewriter.getText(openIndex - 1))))
      rewriter.edits.overwrite(rewriter.tokens[index]!.start, '_');
  }
}

/**
 * Writes a `;` into the whitespace after the macro, so that its arguments are still parsed. If there is no suitable
 * whitespace, replaces the macro with spaces.
 */
function endStatement(rewriter: MacroRewriter, from: number, to: number): void {
  const [end, next] = [rewriter.tokens[to - 1]!.end, rewriter.tokens[to]!.start];
  const spaceOffset = /^\s*/.exec(rewriter.edits.text.slice(end, next))![0].indexOf(' ');
  const tabOffset = rewriter.edits.text[end + 1] === '\t' && rewriter.edits.text[end] === '\n' ? 1 : -1;
  if (spaceOffset < 0 && tabOffset < 0) rewriter.blankMacroUse(from, to);
  else rewriter.edits.overwrite(end + (tabOffset < 0 ? spaceOffset : tabOffset), ';');
}

function rewriteWord(rewriter: MacroRewriter, index: number, isInBlock: boolean): void {
  const [word, end] = [rewriter.getText(index), rewriter.skipCall(index)];
  const hasArguments = end > index + 1;
  if (hasArguments ? KEYWORD.test(word) : !(rewriter.tokens[index]!.startsLine && isMacroName(word))) return;
  const next = rewriter.getText(end);
  const lacksSemicolon = next === '{' || isWord(next) || (next === '}' && isInBlock);
  if (lacksSemicolon && BEFORE_STATEMENT.test(rewriter.getText(index - 1)) && isInBlock) {
    if (hasArguments) endStatement(rewriter, index, end);
    else if (
      rewriter.tokens[end]!.startsLine ||
      next === '{' ||
      (/^(const|static)$/.test(next) && BUILT_IN_TYPE.test(rewriter.getText(end + 1))) ||
      BUILT_IN_TYPE.test(next)
    )
      rewriter.blankMacroUse(index, end);
  } else if (lacksSemicolon && !isInBlock && isMacroName(word) && rewriter.tokens[end]!.startsLine)
    rewriter.blankMacroUse(index, end);
  if (hasArguments) simplifyArguments(rewriter, index + 1);
}

/** Rewrites the macros in a function body or initializer. `openIndex` is the token index of its `{`. */
export function rewriteBody(rewriter: MacroRewriter, openIndex: number, isBlock: boolean): void {
  const isBlockStack = [isBlock];
  for (let index = openIndex + 1, end = rewriter.skipToken(openIndex) - 1; index < end; index++) {
    const text = rewriter.getText(index);
    if (text === '{') {
      const previous = rewriter.getText(index - 1);
      isBlockStack.push(previous === ')' || (isBlockStack.at(-1)! && BEFORE_STATEMENT.test(previous)));
    } else if (text === '}') isBlockStack.pop();
    else if ((rewriter.tokens[index]!.startsLine || rewriter.getText(index + 1) === '(') && isWord(text))
      rewriteWord(rewriter, index, isBlockStack.at(-1)!);
  }
}

/**
 * Replaces two kinds of macro with spaces: macros that expand to enumerators, and attribute macros that follow an
 * enumerator.
 */
export function rewriteEnumerators(rewriter: MacroRewriter, openIndex: number): void {
  for (let index = openIndex + 1, end = rewriter.skipToken(openIndex) - 1; index < end; ) {
    let next = rewriter.skipCall(index);
    const isMacro =
      isMacroName(rewriter.getText(index)) && isWord(rewriter.getText(next)) && rewriter.tokens[next]!.startsLine;
    if (next > index + 1 || isMacro) rewriter.blankMacroUse(index, rewriter.getText(next) === ',' ? ++next : next);
    else {
      if (isWord(rewriter.getText(next))) rewriter.blankMacroUse(next, rewriter.skipCall(next));
      while (next < end && rewriter.getText(next - 1) !== ',') next = rewriter.skipToken(next);
    }
    index = next;
  }
}
