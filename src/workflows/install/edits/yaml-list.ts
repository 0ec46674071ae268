/** Edits one item of a top-level YAML key whose value is a sequence or a single scalar. */
import { isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import { createManagedBlockEdit } from './block.js';
import { type ReversibleEdit, UneditableFileError } from './edit.js';

/** Marks a sequence that ctx converted from a scalar, so that `revert` can restore the scalar. */
const WRAPPED_MARKER = ' # ctx:wrapped';

function getTopLevelNode(text: string, key: string): unknown {
  const { errors, contents } = parseDocument(text);
  if (errors[0])
    throw new UneditableFileError(`line ${errors[0].linePos?.[0].line} is not a single valid YAML document`);
  if (contents === null) return undefined;
  if (!isMap(contents) || contents.flow) throw new UneditableFileError('it is not a YAML block mapping');
  return contents.get(key, true);
}

/** Returns the scalar values of the top-level `key`. */
export function readYamlList(text: string, key: string): string[] {
  const node = parseDocument(text).get(key, true);
  return (isSeq(node) ? node.items.flatMap((item) => (isSeq(item) ? item.items : item)) : [node])
    .filter(isScalar)
    .map(({ value }) => String(value));
}

export function createYamlListEdit(path: string, key: string, item: string): ReversibleEdit {
  const keyBlockEdit = createManagedBlockEdit(path, `${key}:\n  - ${item}`);

  function appendItem(text: string): string {
    const node = getTopLevelNode(text, key);
    if (node === undefined) return keyBlockEdit.apply(text)!;
    const lastItem = isSeq(node) ? node.items.at(-1) : node;
    if (!isNode(lastItem) || isMap(node) || (isScalar(node) && node.value === null)) {
      throw new UneditableFileError(`its "${key}" is empty or is not a list`);
    }
    const [start, end] = [lastItem.range![0], text.slice(0, lastItem.range![1]).trimEnd().length];
    if (!isSeq(node))
      return `${text.slice(0, start)}[${text.slice(start, end)}, ${item}]${WRAPPED_MARKER}${text.slice(end)}`;
    if (node.flow) return `${text.slice(0, end)}, ${item}${text.slice(end)}`;
    const indent = ' '.repeat(node.range![0] - text.lastIndexOf('\n', node.range![0]) - 1);
    const findInsertOffset = () => end + text.slice(end).search(/\r?\n|$/);
    return createManagedBlockEdit(path, `${indent}- ${item}`, { findInsertOffset }).apply(text)!;
  }

  return {
    path,
    snippet: `${key}:\n  - ${item}`,
    apply(text = '') {
      if (readYamlList(text, key).includes(item)) return text;
      const result = appendItem(text);
      const isValid = parseDocument(result).errors.length === 0 && readYamlList(result, key).includes(item);
      if (!isValid) throw new UneditableFileError(`its "${key}" uses YAML syntax that ctx cannot append to`);
      return result;
    },
    revert(text) {
      const wrappedOffset = text.indexOf(`, ${item}]${WRAPPED_MARKER}`);
      // The key is kept if its list has other items, even if ctx added the key.
      const list = parseDocument(text).get(key, true);
      const block = isSeq(list) && list.items.length > 1 ? createManagedBlockEdit(path, `- ${item}`) : keyBlockEdit;
      if (wrappedOffset < 0) return block.revert(text)?.replace(new RegExp(`, ${item}(?=\\s*,?\\s*\\])`), '');
      const bracketOffset = text.lastIndexOf('[', wrappedOffset);
      return text.slice(0, bracketOffset) + text.slice(bracketOffset + 1).replace(`, ${item}]${WRAPPED_MARKER}`, '');
    },
  };
}
