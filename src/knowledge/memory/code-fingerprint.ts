/**
 * Format 2 fingerprints: digests of code without its comments and formatting. Records store them, so they depend on no
 * grammar, and any change to the tokens needs a new format.
 */
import type { Definition } from '../../code/graph/source-file.js';
import { memoizeWeak } from '../../util/collections.js';
import { computeDigest } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';
import { hashFileContent } from '../records/content-hash.js';
import { findSyntax, type LexicalSyntax } from './syntaxes.js';

/** The maximum size of a tokenized file. Larger files are compared by content hash, like binary files. */
const MAX_LEXED_BYTES = 1e6;
const OPENING_BRACKETS = new Set(['(', '[', '{']);
const CLOSING_BRACKETS = new Set([')', ']', '}']);
const CALLEE_END = /^(?!(?:return|yield|in|and|or|not|if|else|for|case|let)$)[\p{L}\p{N}_)\]>!]+$/u;

interface FingerprintToken {
  text: string;
  /** The whitespace before the first token of a line. */
  indentation?: string;
  /** Whether no whitespace precedes the token, after line continuations are removed. */
  isAdjacent: boolean;
}

interface OpenBracket {
  text: string;
  isCall: boolean;
  commaCount: number;
}

const getLexer = memoizeWeak(({ comment = '(?!)', literals, word = String.raw`[\p{L}\p{N}_$]+` }: LexicalSyntax) => {
  return new RegExp([`(${comment})`, ...literals, word, String.raw`\S`].join('|'), 'gmu');
});

function listFingerprintTokens(code: string, syntax: LexicalSyntax): FingerprintToken[] {
  const tokens: FingerprintToken[] = [];
  let previousEnd = 0;
  for (const match of code.matchAll(getLexer(syntax))) {
    if (match[1] !== undefined) continue;
    const gap = code.slice(previousEnd, match.index);
    const isLineStart = previousEnd === 0 || gap.includes('\n');
    const indentation = isLineStart ? /^[ \t]*/.exec(gap.slice(gap.lastIndexOf('\n') + 1))![0] : undefined;
    const isContinuation = isLineStart && syntax.layout && tokens.at(-1)?.text === '\\';
    const isAdjacent = isContinuation ? tokens.pop()!.isAdjacent && /^\r?\n$/.test(gap) : !isLineStart && gap === '';
    tokens.push({ text: match[0], indentation: isContinuation ? undefined : indentation, isAdjacent });
    previousEnd = match.index + match[0].length;
  }
  return tokens;
}

/** Updates the stack of open `widths` and returns its depth, so that reindenting a whole file changes no level. */
function updateIndentLevel(widths: number[], width: number): number {
  while (widths.length > 0 && widths.at(-1)! > width) widths.pop();
  if (widths.at(-1) !== width) widths.push(width);
  return widths.length;
}

/** Whether `text` is a comma or semicolon that a formatter may add or remove. */
function isOptionalSeparator(
  text: string,
  next: FingerprintToken | undefined,
  bracket: OpenBracket | undefined,
  syntax: LexicalSyntax,
) {
  if (text === ';') return !!syntax.hasOptionalSemicolons && bracket?.text !== '(';
  if (text !== ',' || !next || !(CLOSING_BRACKETS.has(next.text) || next.text === '>')) return false;
  return !(syntax.hasTuples && bracket?.text === '(' && !bracket.isCall && bracket.commaCount === 1);
}

/** Returns the significant tokens of `code`, which is all or part of the file at `path`. */
export function normalizeCode(code: string, path: string): string {
  const syntax = findSyntax(path);
  const tokens = listFingerprintTokens(code, syntax);
  const output: string[] = [];
  const brackets: OpenBracket[] = [];
  const widths: number[] = [];
  let previousLevel = 0;
  for (const [index, { text, indentation, isAdjacent }] of tokens.entries()) {
    const [next, bracket] = [tokens[index + 1], brackets.at(-1)];
    const isLineEnd = !next || next.indentation !== undefined;
    if (syntax.layout && indentation !== undefined && !(bracket && syntax.hasDocstrings)) {
      if (syntax.hasDocstrings && isLineEnd && /^r?(?:"""|''')/i.test(text)) continue;
      const level = updateIndentLevel(widths, indentation.length);
      if (syntax.layout === 'lines' || level !== previousLevel) output.push(`\n${level}`);
      previousLevel = level;
    }
    if (isAdjacent && syntax.isSpaceSignificant?.(tokens[index - 1]?.text ?? '', text)) output.push('');
    if (text === ',' && bracket) bracket.commaCount++;
    if (isOptionalSeparator(text, next, bracket, syntax)) continue;
    if (OPENING_BRACKETS.has(text))
      brackets.push({ text, isCall: CALLEE_END.test(output.at(-1) ?? ''), commaCount: 0 });
    else if (CLOSING_BRACKETS.has(text)) brackets.pop();
    const isBareReturn =
      text === 'return' && syntax.hasOptionalSemicolons && (isLineEnd || next.text === ';' || next.text === '}');
    if (isBareReturn) output.push('return;');
    else if (syntax.interchangeableQuotes?.test(text)) output.push(`"${text.slice(1, -1).replace(/\\(['"])/g, '$1')}"`);
    else output.push(text);
  }
  // The parentheses around an arrow function's only parameter are optional.
  return output.join('\0').replace(/\(\0([\w$]+)\0\)(?=\0=\0>)/g, '$1');
}

/** Returns the fingerprint of the file at `path`, or only of the lines of `definition` if provided. */
export function computeFingerprint({ snapshot }: Repo, path: string, definition?: Definition): string {
  if (!definition && (snapshot.getSize(path) > MAX_LEXED_BYTES || snapshot.readBytes(path).includes(0)))
    return hashFileContent(snapshot, path);
  const lines = snapshot.readText(path).split('\n');
  const selectedLines = definition ? lines.slice(definition.fact.startLine - 1, definition.fact.endLine) : lines;
  return computeDigest(normalizeCode(selectedLines.join('\n'), path));
}
