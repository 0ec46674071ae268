/** HTML scanning shared by Vue, Svelte and Astro. */
import type { ComponentMarkup } from './markup.js';

const VOID_ELEMENT = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr|!doctype|!DOCTYPE)$/;
const TAG_NAME = /<(\/?)([A-Za-z!][^\s/>{]*|(?=>))/y;
const ATTRIBUTE_NAME = /([^\s=>/{"']+)(\s*=\s*)?/y;

export interface HtmlAttribute {
  name: string;
  offset: number;
  /** The offsets of the opening and closing quotes. */
  open?: number;
  close?: number;
  value: string;
}

export interface HtmlTag {
  name: string;
  start: number;
  end: number;
  isClosing: boolean;
  /** True for a void or self-closing element. */
  isEmpty: boolean;
  attributes: HtmlAttribute[];
}

export function matchAtOffset(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** Returns the offset of the next `searchText` at or after `offset`, or `text.length` if there is none. */
export function findOffset(text: string, searchText: string, offset: number): number {
  const index = text.indexOf(searchText, offset);
  return index < 0 ? text.length : index;
}

export interface TagReader {
  /** Called for each tag name and attribute name, before the text that follows it is read. */
  onName?(name: string, offset: number, isTag: boolean): void;
  /** Reads the expression whose opening brace is at `offset`, and returns its end offset. */
  onBrace?(offset: number): number;
  bracesInQuotes?: boolean;
}

function findClosingQuote(text: string, open: number, { onBrace, bracesInQuotes }: TagReader): number {
  let position = open + 1;
  while (position < text.length && text[position] !== text[open])
    position = bracesInQuotes && text[position] === '{' ? onBrace!(position) : position + 1;
  return position;
}

/**
 * Parses the tag at offset `start`, or returns undefined if no tag starts there. A comment is returned as an empty tag.
 */
export function readTag(text: string, start: number, reader: TagReader = {}): HtmlTag | undefined {
  const attributes: HtmlAttribute[] = [];
  if (text.startsWith('<!--', start))
    return { name: '!', start, end: findOffset(text, '-->', start) + 3, isClosing: false, isEmpty: true, attributes };
  const [opening, slash, name = ''] = matchAtOffset(TAG_NAME, text, start) ?? [];
  if (opening === undefined) return undefined;
  if (!slash) reader.onName?.(name, start + 1, true);
  let position = start + opening.length;
  while (position < text.length && text[position] !== '>') {
    const match = matchAtOffset(ATTRIBUTE_NAME, text, position);
    if (!match) {
      position = text[position] === '{' && reader.onBrace ? reader.onBrace(position) : position + 1;
      continue;
    }
    const attribute: HtmlAttribute = { name: match[1]!, offset: position, value: '' };
    attributes.push(attribute);
    reader.onName?.(attribute.name + (match[2] ? '=' : ''), position, false);
    position += match[0].length;
    if (!match[2] || !/["'`]/.test(text[position] ?? '')) continue;
    const close = findClosingQuote(text, position, reader);
    Object.assign(attribute, { open: position, close, value: text.slice(position + 1, close) });
    position = close + 1;
  }
  const isEmpty = text[position - 1] === '/' || VOID_ELEMENT.test(name);
  return { name, start, end: position + 1, isClosing: slash === '/', isEmpty, attributes };
}

export function getAttributeValue({ attributes }: HtmlTag, name: string): string | undefined {
  return attributes.find((attribute) => attribute.name === name)?.value;
}

/** Returns the offset of the closing tag of a raw text element. */
export function findRawContentEnd(text: string, { name, end, isEmpty }: HtmlTag): number {
  return isEmpty ? end : findOffset(text, `</${name}`, end);
}

/** Copies the code of a `<script>` element, and returns its end offset. `hasOwnScope` wraps the code in a block. */
export function readScript(markup: ComponentMarkup, tag: HtmlTag, hasOwnScope = false): number {
  const end = findRawContentEnd(markup.text, tag);
  const source = getAttributeValue(tag, 'src');
  if (source?.startsWith('.')) markup.operations.push({ kind: 'import', specifier: source, offset: tag.start });
  if (tag.isEmpty || !/^module$|script$/.test(getAttributeValue(tag, 'type') ?? 'module')) return end;
  if (hasOwnScope) markup.addExpression(tag.end - 1, end);
  else {
    if (markup.operations.length > 0) markup.writeCharacter(tag.end - 1, ';');
    markup.copyRange(tag.end, end);
    markup.writeCharacter(end, ';');
  }
  return end;
}
