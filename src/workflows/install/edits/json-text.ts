/** Adds and removes one entry of a JSON object or array in place, preserving comments and formatting. */
import { createScanner, type Node } from 'jsonc-parser';
import { matchLineEndings } from './edit.js';

const getEndOffset = ({ offset, length }: Node) => offset + length;

/** Returns the offset of the comma after `node`, if there is one. */
function findTrailingComma(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(getEndOffset(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function getLineIndent(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))![0];
}

/** Serializes `value` with `indentUnit`. Arrays of strings stay on one line, as formatters print them. */
export function formatJson(value: unknown, indentUnit = '  '): string {
  return JSON.stringify(value, null, indentUnit).replace(/\[\n(\s*"(?:[^"\\]|\\.)*",?\n)+\s*\]/g, (list) => {
    return `[${(JSON.parse(list) as string[]).map((item) => JSON.stringify(item)).join(', ')}]`;
  });
}

/** Appends `value` to `container`: as a property if `key` is defined, or else as an array item. */
export function appendEntry(text: string, container: Node, key: string | undefined, value: unknown): string {
  const indentUnit = /^([ \t]+)"/m.exec(text)?.[1] ?? '  ';
  const last = container.children!.at(-1);
  const insertOffset = text.slice(0, getEndOffset(container) - 1).trimEnd().length;
  const isInline = !text.slice(insertOffset, getEndOffset(container)).includes('\n');
  const indent = last
    ? getLineIndent(text, last.offset)
    : getLineIndent(text, container.offset) + (isInline ? '' : indentUnit);
  const entry = `${key === undefined ? '' : `${JSON.stringify(key)}: `}${formatJson(value, indentUnit)}`;
  const separator = isInline ? (last ? ' ' : '') : '\n';
  const insertedText = matchLineEndings(text, (separator + entry).replaceAll('\n', `\n${indent}`));
  if (!last) return text.slice(0, insertOffset) + insertedText + text.slice(insertOffset);
  if (findTrailingComma(text, last) !== undefined)
    return `${text.slice(0, insertOffset)}${insertedText},${text.slice(insertOffset)}`;
  return `${text.slice(0, getEndOffset(last))},${text.slice(getEndOffset(last), insertOffset)}${insertedText}${text.slice(insertOffset)}`;
}

/** Removes a property or an array item, with its comma and the preceding whitespace. */
export function removeEntry(text: string, entry: Node): string {
  const siblings = entry.parent!.children!;
  const previous = siblings[siblings.indexOf(entry) - 1];
  const comma = findTrailingComma(text, entry) ?? (previous && findTrailingComma(text, previous));
  const markedText = comma === undefined ? text : `${text.slice(0, comma)}\0${text.slice(comma + 1)}`;
  const [before, after] = [markedText.slice(0, entry.offset), markedText.slice(getEndOffset(entry))];
  // A line comment before the entry must keep its terminating line break.
  const needsLineBreak = /\/\/.*\s+$/.test(before) && !/^\0?[ \t]*\r?\n/.test(after);
  return ((needsLineBreak ? before : before.trimEnd()) + after).replace('\0', '');
}

export function replaceValue(text: string, node: Node, value: unknown): string {
  const indentUnit = /^([ \t]+)"/m.exec(text)?.[1];
  const valueText = formatJson(value, indentUnit).replaceAll('\n', `\n${getLineIndent(text, node.offset)}`);
  return text.slice(0, node.offset) + matchLineEndings(text, valueText) + text.slice(getEndOffset(node));
}
