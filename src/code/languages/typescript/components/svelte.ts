/** Reads Svelte components. */
import { findClosingBrace } from './braces.js';
import { findRawContentEnd, matchAtOffset, readScript, readTag, type TagReader } from './html.js';
import type { ComponentMarkup, TemplateOperation } from './markup.js';

const NEXT_DELIMITER = /[<{]/g;
const KEYWORD = /\{\s*(?:\.\.\.|([#:/@])(else\s+if|\w+))?/y;
/**
 * Matches a directive that refers to a function, or a shorthand directive without a value, which refers to a variable.
 */
const DIRECTIVE = /^(?:(?:use|transition|in|out|animate):(?=\w)|(?:bind|class|style):(?!.*=))([\w$]+)/;

/** For each block keyword: the regular expression that splits the expression from the pattern, and the binding kind. */
const BINDING_BLOCKS: Record<string, [RegExp, Extract<TemplateOperation, { kind: 'declare' }>['binding']]> = {
  each: [/^([\s\S]*)\sas\s([\s\S]*?)(?:\s\([\s\S]*\))?\s*$|^([\s\S]*),\s*\w+\s*$/, 'item'],
  await: [/^([\s\S]*)\s(?:then|catch)\b((?!\s*\()[\s\S]*)$/, 'awaited'],
};

/** Reads `{…}`, and returns its end offset. */
function readBrace(markup: ComponentMarkup, open: number): number {
  const { text, operations } = markup;
  const [opening, sigil, keyword = ''] = matchAtOffset(KEYWORD, text, open)!;
  const start = open + opening.length;
  const close = findClosingBrace(text, start - 1);
  const content = text.slice(start, close);
  if (sigil === '/' || sigil === ':') operations.push({ kind: 'close' });
  const [separator, binding] =
    (sigil === '#' && Object.hasOwn(BINDING_BLOCKS, keyword) && BINDING_BLOCKS[keyword]) || [];
  const bindingMatch = separator?.exec(content);
  if (keyword === 'snippet') operations.push({ kind: 'declare', pattern: content.split(/[(<]/)[0]! });
  if (sigil === '#' || sigil === ':') operations.push({ kind: 'open' });
  if (bindingMatch) {
    markup.addExpression(open, close, start, start + (bindingMatch[1] ?? bindingMatch[3]!).length);
    operations.push({ kind: 'declare', pattern: bindingMatch[2] ?? '', binding });
  } else if (keyword === 'const') {
    const pattern = /^(?:\s*(?:\{[\s\S]*?\}|\[[\s\S]*?\]))?[^=]*/.exec(content)![0];
    markup.addExpression(open, close, Math.min(start + pattern.length + 1, close));
    operations.push({ kind: 'declare', pattern, binding: 'value' });
  } else if (/^(snippet|then|catch)$/.test(keyword)) operations.push({ kind: 'declare', pattern: content });
  else if (sigil !== '/') markup.addExpression(open, close, start);
  return close + 1;
}

export function readSvelte(markup: ComponentMarkup): void {
  const { text, operations } = markup;
  const reader: TagReader = {
    bracesInQuotes: true,
    onBrace: (offset) => readBrace(markup, offset),
    onName(name, offset, isTag) {
      const directive = DIRECTIVE.exec(name)?.[1];
      if (isTag && /^[A-Z]|\./.test(name)) operations.push({ kind: 'tag', name, offset });
      else if (directive) operations.push({ kind: 'mention', name: directive, offset: offset + name.indexOf(':') + 1 });
      else if (/^let:[\w$]+$/.test(name)) operations.push({ kind: 'declare', pattern: name.slice('let:'.length) });
    },
  };
  for (
    let position = 0, delimiter = matchAtOffset(NEXT_DELIMITER, text, position);
    delimiter;
    delimiter = matchAtOffset(NEXT_DELIMITER, text, position)
  ) {
    const isRaw = /^<(script|style)[\s>]/.test(text.slice(delimiter.index, delimiter.index + 8));
    const tag = readTag(text, delimiter.index, isRaw ? {} : reader);
    if (!tag) position = delimiter[0] === '{' ? readBrace(markup, delimiter.index) : delimiter.index + 1;
    else if (isRaw) position = tag.name === 'script' ? readScript(markup, tag) : findRawContentEnd(text, tag);
    else position = tag.end;
  }
}
