/** Serializes new records to Markdown and YAML. */
import matter from 'gray-matter';
import type { RootContent } from 'mdast';
import remarkStringify from 'remark-stringify';
import { unified } from 'unified';
import { Document, visit } from 'yaml';
import { type BodyBlock, createHeading } from './body.js';
import type { FrontMatterFields } from './document.js';
import { parseYaml } from './front-matter.js';

const markdown = unified().use(remarkStringify, { bullet: '-' }).freeze();

/** Serializes `value` so that all YAML parsers read it identically. Short lists of scalars use flow style. */
export function toYaml(value: unknown, { inline = false } = {}): string {
  const document = new Document(value, { aliasDuplicateObjects: false, flow: inline });
  visit(document, {
    Seq(_, list) {
      const isShort = JSON.stringify(list).length <= 100 && list.toJSON().every((item) => typeof item !== 'object');
      list.flow ||= isShort;
    },
    Scalar(_, scalar) {
      if (/[\p{Cc}\p{Zl}\p{Zp}\ufeff]|^(---|\.\.\.)/u.test(`${scalar.value}`)) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true }).trimEnd();
}

/**
 * Serializes `blocks` to Markdown, omitting blank strings. A string becomes a raw node, because a parse round trip
 * would alter it: `__init__.py` would become bold text, and task list checkboxes would be escaped.
 */
export function formatBlocks(blocks: BodyBlock[]): string {
  const children = blocks.flatMap((block): RootContent | [] => {
    if (typeof block !== 'string') return block;
    return block.trim() ? { type: 'html', value: block.replace(/^\s*\n/, '').trimEnd() } : [];
  });
  return markdown.stringify({ type: 'root', children });
}

/** Serializes a record from `fields`, `title` and `body`. Undefined fields and empty lists are omitted. */
export function composeRecord(fields: FrontMatterFields, title: string, body: string | BodyBlock[] = []): string {
  const entries = Object.entries(fields).filter(([, value]) => [value ?? []].flat().length > 0);
  const content = formatBlocks([createHeading(1, title), body].flat());
  const engines = { yaml: { parse: parseYaml, stringify: (data: object) => toYaml(data) } };
  return matter.stringify({ content }, Object.fromEntries(entries), { engines });
}
