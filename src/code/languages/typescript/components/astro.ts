/**
 * Reads Astro components. Elements nested in an expression are rewritten as an array of the expressions that they
 * contain.
 */
import { findClosingBrace } from './braces.js';
import { findRawContentEnd, getAttributeValue, type HtmlTag, matchAtOffset, readScript, readTag } from './html.js';
import type { ComponentMarkup } from './markup.js';

const FRONT_MATTER = /^(\s*(?:<!--[\s\S]*?-->\s*)?---)([\s\S]*?)\n[ \t]*---/;
const NEXT_DELIMITER = /[<{]/g;
const NEXT_ELEMENT = /\s*(?=<[A-Za-z!>])/y;
const SPREAD = /\{\s*\.\.\./y;
/** The maximum markup nesting depth. Deeper markup is not rewritten, and is therefore reported as a syntax error. */
const MAX_NESTING = 100;

function readExpression(markup: ComponentMarkup, open: number, depth: number): number {
  if (depth === 0) markup.openBlock(open);
  let copyStart = open + (matchAtOffset(SPREAD, markup.text, open)?.[0].length ?? 1);
  const close = findClosingBrace(markup.text, open, (offset) => {
    if (depth === MAX_NESTING || !matchAtOffset(NEXT_ELEMENT, markup.text, offset)) return offset;
    markup.copyRange(copyStart, offset);
    markup.writeCharacter(offset, '[');
    copyStart = readElements(markup, offset, depth + 1);
    markup.writeCharacter(copyStart - 1, ']');
    return copyStart;
  });
  markup.copyRange(copyStart, close);
  markup.writeCharacter(close, depth === 0 ? '}' : ',');
  return close + 1;
}

function readAstroTag(markup: ComponentMarkup, start: number, depth: number): HtmlTag | undefined {
  return readTag(markup.text, start, {
    onBrace: (offset) => readExpression(markup, offset, depth),
    onName(name, offset, isTag) {
      if (isTag && /^[A-Z]|\./.test(name)) markup.operations.push({ kind: 'tag', name, offset });
    },
  });
}

/** Reads to the end of the file or, inside an expression, to the end of a sequence of sibling elements. */
function readElements(markup: ComponentMarkup, start: number, depth: number): number {
  const { text } = markup;
  const openTags: string[] = [];
  for (
    let position = start, delimiter = matchAtOffset(NEXT_DELIMITER, text, position);
    delimiter;
    delimiter = matchAtOffset(NEXT_DELIMITER, text, position)
  ) {
    const tag = delimiter[0] === '<' ? readAstroTag(markup, delimiter.index, depth) : undefined;
    position =
      tag?.end ?? (delimiter[0] === '{' ? readExpression(markup, delimiter.index, depth) : delimiter.index + 1);
    if (!tag) continue;
    if (tag.isClosing) openTags.length = openTags.includes(tag.name) ? openTags.lastIndexOf(tag.name) : openTags.length;
    else if (!tag.isEmpty) {
      if (depth > 0) openTags.push(tag.name);
      if (tag.name === 'script' && depth === 0) position = readScript(markup, tag, true);
      else if (/^(script|style)$/.test(tag.name) || getAttributeValue(tag, 'is:raw') !== undefined)
        position = findRawContentEnd(text, tag);
    }
    if (depth > 0 && openTags.length === 0 && !matchAtOffset(NEXT_ELEMENT, text, position)) return position;
  }
  return text.length;
}

export function readAstro(markup: ComponentMarkup): void {
  const [frontMatter = '', fence, script] = FRONT_MATTER.exec(markup.text) ?? [];
  if (fence) {
    markup.copyRange(fence.length, fence.length + script!.length);
    markup.writeCharacter(frontMatter.length - 1, ';');
  }
  readElements(markup, frontMatter.length, 0);
}
