/** Approximates the preprocessor: replaces directives and macros with spaces, and records them for the extractor. */
import { ConditionalBranches, type OffsetRange } from './conditional-compilation.js';
import { applyGrammarWorkarounds } from './grammar-workarounds.js';
import { type MacroFunction, MacroRewriter } from './rewriter.js';
import { rewriteScope } from './scopes.js';
import { type PreprocessorDirective, pairBrackets, SourceEdits, tokenizeSource } from './tokens.js';

export interface PreprocessedSource {
  /** The rewritten text. Offsets and line numbers match the original. */
  code: string;
  directives: PreprocessorDirective[];
  macroUses: OffsetRange[];
  macroFunctions: Map<number, MacroFunction>;
  /** Whether `offset` is in an `#if` branch that is excluded when building for Linux with GCC. */
  isInactive(offset: number): boolean;
}

function createSpanPredicate(spans: OffsetRange[], length: number): (offset: number) => boolean {
  const mask = new Uint8Array(spans.length > 0 ? length : 0);
  for (const [start, end] of spans) mask.fill(1, start, end);
  return (offset) => mask[offset] === 1;
}

let cachedResult: [text: string, result: PreprocessedSource] | undefined;

/**
 * Preprocesses `text`. The last result is cached, because the parser and then the extractor call this function for each
 * file.
 */
export function preprocessCSource(text: string): PreprocessedSource {
  if (cachedResult?.[0] === text) return cachedResult[1];
  const { tokens, directives } = tokenizeSource(text);
  const conditions = new ConditionalBranches(tokens, directives);
  const edits = new SourceEdits(text);
  for (const [start, end] of conditions.droppedSpans) edits.blank(start, end);
  for (const { start, end } of directives) edits.blank(start, end);
  const rewriter = new MacroRewriter(conditions.retainedTokens, edits);
  pairBrackets(rewriter.tokens);
  rewriteScope(rewriter);
  applyGrammarWorkarounds(rewriter);
  const isDropped = createSpanPredicate(conditions.droppedSpans, text.length);
  const result = {
    code: edits.result,
    directives: directives.filter(({ start }) => !isDropped(start)),
    macroUses: rewriter.macroUses.sort((a, b) => a[0] - b[0]),
    macroFunctions: rewriter.macroFunctions,
    isInactive: createSpanPredicate(conditions.inactiveSpans, text.length),
  };
  cachedResult = [text, result];
  return result;
}
