/** Reads Vue single-file components. */
import {
  findOffset,
  findRawContentEnd,
  getAttributeValue,
  type HtmlAttribute,
  type HtmlTag,
  matchAtOffset,
  readScript,
  readTag,
} from './html.js';
import type { ComponentMarkup } from './markup.js';

const NEXT_DELIMITER = /<|\{\{/g;
const LOOP = /^([\s\S]*?)\s(?:in|of)\s/;
const SLOT = /^(#|v-slot\b|(slot-)?scope$)/;

/** Converts `my-button` to `MyButton`. */
export function toPascalCase(name: string): string {
  return name.replace(/(?:^|[-_.])+(\w)/g, (_, letter) => letter.toUpperCase());
}

function readAttribute(markup: ComponentMarkup, { name, offset, open, close, value }: HtmlAttribute): void {
  const { operations } = markup;
  const directive = /^v-([\w-]+)/.exec(name)?.[1];
  const shorthand = open === undefined ? /^(?:v-bind)?:([\w-]+)$/.exec(name)?.[1] : undefined;
  if (directive) operations.push({ kind: 'mention', name: `v${toPascalCase(directive)}`, offset });
  if (shorthand) operations.push({ kind: 'mention', name: shorthand.replace(/-\w/g, toPascalCase), offset });
  if (open === undefined || close === undefined) return;
  const loop = name === 'v-for' && LOOP.exec(value);
  if (loop) markup.addExpression(open, close, open + 1 + loop[0].length);
  else if (SLOT.test(name)) operations.push({ kind: 'declare', pattern: value });
  else if (directive || /^[:@.]/.test(name)) markup.addExpression(open, close);
  else if (name === 'ref') operations.push({ kind: 'mention', name: value, offset: open + 1 });
}

/** Reads the element `tag`, and returns whether it opens a scope. */
function readElement(markup: ComponentMarkup, tag: HtmlTag): boolean {
  const { operations } = markup;
  const loop = tag.attributes.find(({ name }) => name === 'v-for');
  const hasScope = !!loop || tag.attributes.some(({ name }) => SLOT.test(name));
  if (/[A-Z-]/.test(tag.name)) operations.push({ kind: 'tag', name: tag.name, offset: tag.start + 1 });
  if (hasScope) operations.push({ kind: 'open' });
  const startIndex = operations.length;
  for (const attribute of tag.attributes) readAttribute(markup, attribute);
  // The variables of `v-for` are also in scope for the attributes that precede it.
  const iterableIndex = operations.findLastIndex(
    (operation) => operation.kind === 'expression' && operation.offset <= (loop?.open ?? -1),
  );
  if (loop && iterableIndex >= startIndex) {
    const pattern = LOOP.exec(loop.value)?.[1] ?? '';
    operations.splice(startIndex, 0, ...operations.splice(iterableIndex, 1), {
      kind: 'declare',
      pattern,
      binding: 'item',
    });
  }
  return hasScope;
}

function readTemplate(markup: ComponentMarkup, template: HtmlTag): number {
  const { text, operations } = markup;
  const openElements = [{ name: template.name, hasScope: false }];
  let position = template.end;
  while (openElements.length > 0) {
    const delimiter = matchAtOffset(NEXT_DELIMITER, text, position);
    if (!delimiter) return text.length;
    const tag = readTag(text, delimiter.index);
    position = tag?.end ?? delimiter.index + 1;
    if (delimiter[0] === '{{') {
      position = findOffset(text, '}}', position);
      while (text[position + 2] === '}') position++;
      markup.addExpression(delimiter.index, position + 1, delimiter.index + 2, position);
    } else if (tag?.isClosing) {
      const index = openElements.findLastIndex(({ name }) => name === tag.name);
      for (const { hasScope } of index < 0 ? [] : openElements.splice(index))
        if (hasScope) operations.push({ kind: 'close' });
    } else if (tag && getAttributeValue(tag, 'v-pre') !== undefined) position = findRawContentEnd(text, tag);
    else if (tag) {
      const hasScope = readElement(markup, tag);
      if (!tag.isEmpty) openElements.push({ name: tag.name, hasScope });
      else if (hasScope) operations.push({ kind: 'close' });
    }
  }
  return position;
}

export function readVue(markup: ComponentMarkup): void {
  const { text } = markup;
  for (let position = findOffset(text, '<', 0); position < text.length; position = findOffset(text, '<', position)) {
    const tag = readTag(text, position);
    if (!tag || tag.isClosing) position++;
    else if (tag.name === 'script') position = readScript(markup, tag);
    else if (tag.name === 'template' && !tag.isEmpty && (getAttributeValue(tag, 'lang') ?? 'html') === 'html')
      position = readTemplate(markup, tag);
    else position = findRawContentEnd(text, tag);
  }
}
