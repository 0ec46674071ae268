/**
 * Edits a managed block between two marker comments. Lines that ctx did not write are preserved, even between the
 * markers.
 */
import { getLineNumber } from '../../../util/text.js';
import { type LineOwnership, markManagedLines, normalizeText } from './block-lines.js';
import { matchLineEndings, type ReversibleEdit, UneditableFileError } from './edit.js';

interface BlockOptions extends LineOwnership {
  /** The initial content of a new or empty file. `revert` deletes a file that has only this content left. */
  initialText?: string;
  /** Returns the insertion offset, which must be at the end of a line. Defaults to the end of the last line. */
  findInsertOffset?(text: string): number;
  /** Whether `text` already has equivalent user-written content, so that no block is needed. */
  isCovered?(text: string): boolean;
}

const MARKER = /^[ \t]*(?:<!--|#) ctx:(start|end)\b.*$/gm;

/** Returns the offset range of the block, including its markers. */
export function findBlock(text: string): { start: number; end: number } | undefined {
  const markers = [...text.matchAll(MARKER)];
  if (markers.length === 0) return undefined;
  const [first, last] = markers;
  if (markers.length === 2 && first![1] === 'start' && last![1] === 'end') {
    return { start: first!.index, end: last!.index + last![0].length };
  }
  const lines = markers.map(({ index }) => getLineNumber(text, index)).join(', ');
  throw new UneditableFileError(`its ctx:start and ctx:end markers (line ${lines}) are not a single matching pair`);
}

function joinLines(lines: string[]): string {
  return lines
    .slice(
      lines.findIndex((line) => line.trim()),
      lines.findLastIndex((line) => line.trim()) + 1,
    )
    .join('\n');
}

/** Splits `text` around its block, and splits the block's content into managed and user-written text. */
function splitBlock(text: string, body: string, ownership: LineOwnership) {
  const range = findBlock(text);
  if (!range) return undefined;
  const lines = text.slice(range.start, range.end).split(/\r?\n/).slice(1, -1);
  const isManaged = markManagedLines(lines, body, ownership);
  const firstManagedIndex = Math.max(isManaged.indexOf(true), 0);
  return {
    before: text.slice(0, range.start),
    after: text.slice(range.end),
    managedText: joinLines(lines.filter((_, index) => isManaged[index])),
    leadingText: joinLines(lines.slice(0, firstManagedIndex)),
    trailingText: joinLines(lines.filter((_, index) => index >= firstManagedIndex && !isManaged[index])),
  };
}

function findLastLineEnd(text: string): number {
  return text.replace(/\r?\n$/, '').length;
}

export function createManagedBlockEdit(path: string, body: string, options: BlockOptions = {}): ReversibleEdit {
  const {
    initialText = '',
    findInsertOffset = findLastLineEnd,
    isCovered,
    isMarkdown = path.endsWith('.md'),
  } = options;
  const ownership = { ...options, isMarkdown };
  const indent = /^ */.exec(body)![0];
  const joinParts = (...parts: string[]) => parts.filter(Boolean).join(isMarkdown ? '\n\n' : '\n');
  const formatBlock = (leadingText = '', trailingText = '') =>
    isMarkdown
      ? joinParts('<!-- ctx:start -->', leadingText, body.trim(), trailingText, '<!-- ctx:end -->')
      : joinParts(`${indent}# ctx:start`, leadingText, body.trimEnd(), trailingText, `${indent}# ctx:end`);

  function applyBlockEdit(existingText: string | undefined): string {
    const text = existingText || initialText;
    const parts = splitBlock(text, body, ownership);
    if (parts) {
      if (normalizeText(parts.managedText, isMarkdown) === normalizeText(body, isMarkdown)) return text;
      return parts.before + matchLineEndings(text, formatBlock(parts.leadingText, parts.trailingText)) + parts.after;
    }
    if (isCovered?.(text)) return text;
    const offset = findInsertOffset(text);
    const insertedText = offset > 0 ? `\n\n${formatBlock()}` : `${formatBlock()}\n${text && '\n'}`;
    return text.slice(0, offset) + matchLineEndings(text, insertedText) + text.slice(offset);
  }

  function revertBlockEdit(text: string): string | undefined {
    const parts = splitBlock(text, body, ownership);
    if (!parts) return text;
    const { before, after } = parts;
    const foreignText = joinParts(parts.leadingText, parts.trailingText);
    if (foreignText) return before + matchLineEndings(text, foreignText) + after;
    const remainingText = before ? before.replace(/(\r?\n){1,2}$/, '') + after : after.replace(/^(\r?\n){1,2}/, '');
    return remainingText === matchLineEndings(text, initialText) ? undefined : remainingText;
  }

  return { path, snippet: formatBlock(), apply: applyBlockEdit, revert: revertBlockEdit };
}
