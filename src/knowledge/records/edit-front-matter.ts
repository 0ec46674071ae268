/** Edits a record's text in place, preserving all other bytes: comments, quoting, CRLF and a byte-order mark. */
import { isDeepStrictEqual } from 'node:util';
import { isMap, isScalar, isSeq, type Pair, type ParsedNode } from 'yaml';
import { Failure } from '../../util/errors.js';
import { decodeText } from '../../util/text.js';
import type { FrontMatterFields } from './document.js';
import { normalizeFieldName, parseYaml, readFrontMatter } from './front-matter.js';
import { toYaml } from './serialize.js';
import { splitFrontMatter } from './split-front-matter.js';

type TextSplice = [start: number, end: number, text: string];

export function detectLineEnding(raw: string): string {
  return /\r*\n/.exec(raw)?.[0] ?? '\n';
}

const findLineStart = (yaml: string, offset: number) => yaml.slice(0, offset).lastIndexOf('\n') + 1;
const findLineEnd = (yaml: string, offset: number) => yaml.indexOf('\n', offset - 1) + 1;

/** If `value` only appends to `list`, returns a splice that preserves the existing items. */
function extendList(yaml: string, list: ParsedNode | null, value: unknown): TextSplice | undefined {
  if (!isSeq<ParsedNode>(list) || !Array.isArray(value) || list.items.length === 0) return undefined;
  if (!isDeepStrictEqual(list.toJSON(), value.slice(0, list.items.length))) return undefined;
  const added = value.slice(list.items.length);
  const end = list.items.at(-1)!.range[1];
  if (list.flow) return [end, end, `, ${toYaml(added, { inline: true }).slice(1, -1)}`];
  const indent = ' '.repeat(list.range[0] - findLineStart(yaml, list.range[0]));
  const items = added.map((item) => `${indent}- ${toYaml(item).replaceAll('\n', `\n${indent}  `)}\n`);
  return [findLineEnd(yaml, end), findLineEnd(yaml, end), items.join('')];
}

function computeSplice(yaml: string, name: string, value: unknown): TextSplice {
  const { contents } = parseYaml(yaml);
  const pairs: Pair<ParsedNode, ParsedNode | null>[] = isMap(contents) ? contents.items : [];
  const pair = pairs.find(({ key }) => normalizeFieldName(`${key}`) === normalizeFieldName(name));
  const indent = pairs[0] ? yaml.slice(findLineStart(yaml, pairs[0].key.range[0]), pairs[0].key.range[0]) : '';
  const entry =
    value === undefined ? '' : `${toYaml({ [pair ? `${pair.key}` : name]: value }).replace(/^/gm, indent)}\n`;
  if (!pair) return [yaml.length, yaml.length, entry];
  const oldValue = pair.value;
  if (isDeepStrictEqual(oldValue?.toJSON(), value)) return [0, 0, ''];
  const isOnOneLine =
    (isScalar(oldValue) && oldValue.value !== null && !oldValue.type?.startsWith('BLOCK')) ||
    (isSeq(oldValue) && oldValue.flow);
  const extension = extendList(yaml, oldValue, value);
  if (extension) return extension;
  if (
    isOnOneLine &&
    value !== undefined &&
    (typeof value !== 'object' || Array.isArray(value)) &&
    !entry.trimEnd().includes('\n')
  ) {
    return [oldValue.range[0], oldValue.range[1], toYaml(value)];
  }
  return [findLineStart(yaml, pair.key.range[0]), findLineEnd(yaml, (oldValue ?? pair.key).range[1]), entry];
}

function setField(raw: string, name: string, value: unknown): string {
  const lineEnding = detectLineEnding(raw);
  const block = splitFrontMatter(raw);
  if (!block) {
    if (value === undefined) return raw;
    return setField(raw.replace(/^\ufeff?/, `$&---${lineEnding}---${lineEnding}`), name, value);
  }
  const offset = block.start;
  const [start, end, text] = computeSplice(raw.slice(block.start, block.end), name, value);
  return raw.slice(0, offset + start) + text.replaceAll('\n', lineEnding) + raw.slice(offset + end);
}

/**
 * Applies `changes` to the front matter in `raw`. An undefined value removes the field. `file` is used in error
 * messages.
 */
export function editFrontMatter(raw: string, changes: FrontMatterFields, file: string): string {
  const parseRawText = (text: string) => readFrontMatter(decodeText(Buffer.from(text)));
  const before = parseRawText(raw);
  if (before.problems.length > 0) throw new Failure(before.problems.map((problem) => ({ file, ...problem })));
  const edited = Object.entries(changes).reduce((text, [name, value]) => setField(text, name, value), raw);
  const listUnchangedFields = (fields: FrontMatterFields) =>
    Object.entries(fields).filter(([key]) => !Object.keys(changes).some((name) => normalizeFieldName(name) === key));
  const after = parseRawText(edited);
  if (
    after.problems.length === 0 &&
    isDeepStrictEqual(listUnchangedFields(after.fields), listUnchangedFields(before.fields))
  )
    return edited;
  throw new Failure({
    file,
    line: 1,
    message: 'Cannot edit the front matter without changing its other fields.',
    remedy: 'Write one `key: value` per line, without enclosing braces or YAML anchors.',
  });
}

/** Adds Markdown at the end of a file's raw text, after a blank line. */
export function appendText(raw: string, markdown: string): string {
  const newlineCount = /(\r*\n){0,2}$/.exec(raw.slice(-8))![0].split('\n').length - 1;
  return raw + `${'\n'.repeat(2 - newlineCount)}${markdown.trimEnd()}\n`.replace(/\r*\n/g, detectLineEnding(raw));
}
