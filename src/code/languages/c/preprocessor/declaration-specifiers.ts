/**
 * Removes macros from declaration heads. A head has one type and one name. Any other identifiers are macros, such as
 * `API` in `API int f()` and `GUARDED_BY(m)` in `int n GUARDED_BY(m);`, and are replaced with spaces.
 */
import { isMacroName, isWord, type MacroRewriter } from './rewriter.js';

const QUALIFIER = /^([*&]|const|volatile|_*restrict_*|typename|final|_Atomic|".*)$/;
const SPECIFIER =
  /^(static|extern|_*inline_*|virtual|explicit|const(expr|eval|init)|typedef|friend|mutable|thread_local|register)$/;
export const BUILT_IN_TYPE = /^(void|char|short|int|long|float|double|signed|unsigned|bool|auto)$/;
const RECORD_KEYWORD = /^(struct|class|union|enum)$/;
const NON_DECLARATION_START =
  /^(namespace|using|template|public|private|protected|static_assert|concept|requires|\}|)$/;
const ATTRIBUTE = /^(__attribute(__)?|__declspec|_?[Aa]lignas|_*asm_*|_Pragma|__pragma)$/;
const ATTRIBUTE_MACRO =
  /API|EXPORT|EXTERN|INLINE|CALL|DECL|UNUSED|ATTR|DEPRECATED|CONSTEXPR|STATIC|PUBLIC|^(IN|OUT|FAR)$/;
/** C++ keywords that a C header may use as identifiers. */
const CPP_ONLY_KEYWORD = /^(new|class|template|namespace|private|public|delete|this)$/;
export const AFTER_PARAMETERS = /^(const|volatile|noexcept|override|final|throw|try|requires)$/;

interface SpecifierToken {
  from: number;
  to: number;
  text: string;
  hasArguments: boolean;
}

export interface DeclarationHead {
  /** The index of the first token after the declaration head. */
  end: number;
  words: SpecifierToken[];
  /** The record keyword in the declaration head: `struct`, `class`, `union` or `enum`. */
  record?: string;
}

/** Whether the `::` at `index` starts a new, globally qualified name, as in `API ::std::string`. */
function isGlobalQualifier({ tokens }: MacroRewriter, index: number): boolean {
  return tokens[index - 1]!.end < tokens[index]!.start && tokens[index]!.end === tokens[index + 1]?.start;
}

function readWord(rewriter: MacroRewriter, from: number, isFirst: boolean): SpecifierToken {
  let to = from;
  do {
    while (rewriter.getText(to) === '::' || rewriter.getText(to) === '~') to++;
    if (rewriter.getText(to) === 'operator') return { from, to, text: 'operator', hasArguments: false };
    to = rewriter.getText(to + 1) === '<' ? rewriter.skipAngleBrackets(to + 1) : to + 1;
  } while (rewriter.getText(to) === '::' && !isGlobalQualifier(rewriter, to));
  const text = to === from + 1 ? rewriter.getText(from) : `::${rewriter.getText(to - 1)}`;
  const next = rewriter.getText(rewriter.skipToken(to));
  const continuesHead = isWord(next) ? !AFTER_PARAMETERS.test(next) : /^[*&~}]?$/.test(next);
  const mayTakeArguments =
    /^[A-Z\d_]+$|^decltype$|typeof/.test(text) || (isFirst && text[0] !== ':') || /^\d/.test(rewriter.getText(to + 1));
  const hasArguments =
    rewriter.getText(to) === '(' && rewriter.getText(to + 1) !== '*' && continuesHead && mayTakeArguments;
  return { from, to: hasArguments ? rewriter.skipToken(to) : to, text, hasArguments };
}

/** Replaces the macros in `head` with spaces. Called at a keyword that a type cannot precede. */
function dropMacros(rewriter: MacroRewriter, head: DeclarationHead): void {
  const isMacro = ({ text, hasArguments }: SpecifierToken) => hasArguments || isMacroName(text);
  for (const word of head.words) if (isMacro(word)) rewriter.blankMacroUse(word.from, word.to);
  head.words = head.words.filter((word) => !isMacro(word));
}

export function readHead(rewriter: MacroRewriter, start: number, className = ''): DeclarationHead {
  const head: DeclarationHead = { end: start, words: [] };
  for (;;) {
    const index = head.end++;
    const text = rewriter.getText(index);
    if (CPP_ONLY_KEYWORD.test(text) && head.words.length > 0 && /^[,;)[]$/.test(rewriter.getText(index + 1))) {
      rewriter.edits.overwrite(rewriter.tokens[index]!.start, '_');
      head.words.push({ from: index, to: index + 1, text, hasArguments: false });
    } else if (ATTRIBUTE.test(text) || (text === '[' && rewriter.getText(index + 1) === '[')) {
      head.end = text === '[' ? rewriter.skipToken(index) : rewriter.skipCall(index);
      rewriter.blank(index, head.end);
    } else if (SPECIFIER.test(text) || RECORD_KEYWORD.test(text)) {
      if (!head.record) dropMacros(rewriter, head);
      if (RECORD_KEYWORD.test(text)) head.record ??= text;
    } else if (
      QUALIFIER.test(text) ||
      (BUILT_IN_TYPE.test(text) && head.words.some((word) => BUILT_IN_TYPE.test(word.text)))
    )
      continue;
    else if (!NON_DECLARATION_START.test(text) && (isWord(text) || text === '::' || text === '~')) {
      const word = readWord(rewriter, index, head.words.length === 0 && text !== className);
      head.words.push(word);
      head.end = word.to;
      if (word.text === 'operator') return head;
    } else {
      if (NON_DECLARATION_START.test(text)) dropMacros(rewriter, head);
      return { ...head, end: index };
    }
  }
}

function scoreMacroLikelihood({ text, hasArguments }: SpecifierToken): number {
  if (hasArguments) return /^decltype$|typeof/.test(text) ? 0 : 3;
  return isMacroName(text) ? 1 + Number(/^[A-Z\d_]+$/.test(text)) + 2 * Number(ATTRIBUTE_MACRO.test(text)) : 0;
}

/**
 * Replaces probable macros with spaces until `expectedWordCount` words remain. Returns the token index after the
 * declaration head.
 */
export function trimHead(rewriter: MacroRewriter, { words, end }: DeclarationHead, expectedWordCount: number): number {
  const macros = words.filter(scoreMacroLikelihood).sort((a, b) => scoreMacroLikelihood(b) - scoreMacroLikelihood(a));
  const excessWords = macros.slice(0, Math.max(words.length - expectedWordCount, 0));
  const isLastCalled =
    excessWords.includes(words.at(-1)!) && rewriter.getText(end) === '(' && rewriter.getText(end + 1) !== '*';
  for (const word of excessWords)
    rewriter.blankMacroUse(word.from, word.to === end && isLastCalled ? rewriter.skipToken(end) : word.to);
  for (const word of macros.slice(excessWords.length)) {
    if (!word.hasArguments) continue;
    // A remaining macro call is the type, as in `PUBLIC(char *) f()` and `LIST_HEAD(a, b) list;`.
    const argumentTokens = rewriter.tokens.slice(word.from + 2, word.to - 1);
    if (argumentTokens.length === 0 || argumentTokens.some(({ text }) => /^[,"\d]/.test(text)))
      rewriter.blank(word.from + 1, word.to);
    else for (const index of [word.from, word.from + 1, word.to - 1]) rewriter.blank(index);
  }
  return isLastCalled ? rewriter.skipToken(end) : end;
}

/** Removes the macros from a parameter list or from `(CALL *name)`. `openIndex` is the token index of the `(`. */
export function trimParameters(rewriter: MacroRewriter, openIndex: number): void {
  const closeIndex = rewriter.skipToken(openIndex) - 1;
  if (
    rewriter.getText(closeIndex + 1) === '(' &&
    rewriter.getText(openIndex + 2) === '*' &&
    isMacroName(rewriter.getText(openIndex + 1))
  )
    rewriter.blank(openIndex + 1);
  else
    for (let index = openIndex + 1; index < closeIndex; index = rewriter.skipToken(index)) {
      if (index > openIndex + 1 && rewriter.getText(index - 1) !== ',') continue;
      const head = readHead(rewriter, index);
      if (head.words.length > 1) trimHead(rewriter, head, BUILT_IN_TYPE.test(head.words.at(-1)!.text) ? 1 : 2);
      index = Math.max(head.end - 1, index);
    }
}
