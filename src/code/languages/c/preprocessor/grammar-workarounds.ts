/** Rewrites valid C++ that the grammar rejects, preserving the names required for linking. */
import { isMacroName, isWord, type MacroRewriter } from './rewriter.js';

function rewriteAsterisk(rewriter: MacroRewriter, index: number): void {
  const [previous, { start, end }, next] = [
    rewriter.getText(index - 1),
    rewriter.tokens[index]!,
    rewriter.tokens[index + 1],
  ];
  // A pointer to member: a dereference (`->*`, `.*`) or a declaration (`Class::*`).
  if (previous === '->' || previous === '.')
    rewriter.edits.overwrite(rewriter.tokens[index - 1]!.start, '+'.padEnd(previous.length));
  else if (previous === '::' && isWord(rewriter.getText(index - 2))) rewriter.blank(index - 2, index);
  // Matches `new Item *[count]`, or an unnamed parameter with a default value, as in `Enabled * = nullptr`.
  else if (
    (next?.text === '[' && (isWord(previous) || previous === '>') && rewriter.getText(index + 2) !== ']') ||
    (next?.text === '=' && next.start > end)
  )
    rewriter.edits.overwrite(start, ' ');
}

/** Replaces a macro in a string concatenation, as in `"%" PRIu64 " "`, with spaces. */
function rewriteAfterString(rewriter: MacroRewriter, index: number): void {
  const next = rewriter.getText(index + 1);
  const isMacro = isMacroName(next) || /^(PRI|SCN)/.test(next);
  if (isMacro && rewriter.getText(index - 1) !== 'extern')
    rewriter.blankMacroUse(index + 1, rewriter.skipCall(index + 1), true);
}

/** Replaces the default argument `{}` with `0`. */
function rewriteEmptyDefault(rewriter: MacroRewriter, index: number): void {
  if (
    rewriter.getText(index - 1) !== '=' ||
    rewriter.getText(index + 1) !== '}' ||
    !/^[,)]$/.test(rewriter.getText(index + 2))
  )
    return;
  rewriter.edits.overwrite(rewriter.tokens[index]!.start, '0');
  rewriter.blank(index + 1);
}

export function applyGrammarWorkarounds(rewriter: MacroRewriter): void {
  for (let index = 0; index < rewriter.tokens.length; index++) {
    const text = rewriter.getText(index);
    if (text === '*') rewriteAsterisk(rewriter, index);
    else if (text === 'new' && rewriter.getText(index + 1) === 'const') rewriter.blank(index + 1);
    else if (text === '{') rewriteEmptyDefault(rewriter, index);
    else if (text[0] === '"') rewriteAfterString(rewriter, index);
  }
}
