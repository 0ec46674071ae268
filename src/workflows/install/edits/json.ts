/** Edits one property or array item in a JSON settings file that may have comments and trailing commas. */
import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { getLineNumber } from '../../../util/text.js';
import { matchLineEndings, type ReversibleEdit, UneditableFileError } from './edit.js';
import { appendEntry, formatJson, removeEntry, replaceValue } from './json-text.js';

interface JsonEntry {
  /** Alternative key paths to the containing object or array. The path with the longest existing prefix is used. */
  keyPaths: string[][];
  /** The property name. If undefined, `value` is an array item. */
  key?: string;
  value: unknown;
  /** Other values that ctx may have written, which `value` replaces. A value that the user customized is kept. */
  formerValues?: unknown[];
  /** Matches the JSON of ctx's value, even if the user customized it. */
  valuePattern: RegExp;
  /** Matches the text of a file that may contain the value. Defaults to `valuePattern`. */
  filePattern?: RegExp;
  /** Matches the JSON of a value that `revert` may delete. Defaults to `valuePattern`. */
  removablePattern?: RegExp;
  /** The key of a list inside the value to which other programs may add items. */
  sharedListKey?: string;
  initialText?: string;
}

function parseJsonTree(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (errors[0]) throw new UneditableFileError(`line ${getLineNumber(text, errors[0].offset)} is not valid JSON`);
  return tree!;
}

/** Returns the key path with the longest existing prefix, and the nodes along that prefix, starting with the root. */
function findDeepestKeyPath(tree: Node, keyPaths: string[][]): { keys: string[]; nodes: Node[] } {
  const matches = keyPaths.map((keys) => {
    const nodes = keys.map((_, index) => findNodeAtLocation(tree, keys.slice(0, index + 1)));
    return { keys, nodes: [tree, ...nodes.filter((node) => node !== undefined)] };
  });
  return matches.sort((a, b) => b.nodes.length - a.nodes.length)[0]!;
}

const serializeNode = (node: Node) => JSON.stringify(getNodeValue(node));
const getEntryNode = (node: Node) => (node.parent?.type === 'property' ? node.parent : node);

export function createJsonEdit(path: string, entry: JsonEntry): ReversibleEdit {
  const {
    keyPaths,
    key,
    value,
    formerValues = [],
    valuePattern,
    filePattern = valuePattern,
    removablePattern = valuePattern,
    sharedListKey,
    initialText = '{\n}\n',
  } = entry;
  const nestValue = (keys: string[]) =>
    keys.reduceRight<unknown>(
      (nestedValue, name) => ({ [name]: nestedValue }),
      key === undefined ? [value] : { [key]: value },
    );
  const findValueNode = (container: Node) =>
    key === undefined
      ? container.children?.find((item) => valuePattern.test(serializeNode(item)))
      : findNodeAtLocation(container, [key]);

  function applyJsonEdit(existingText = initialText): string {
    const text = existingText.trim() ? existingText : initialText;
    const { keys, nodes } = findDeepestKeyPath(parseJsonTree(text), keyPaths);
    const [container, missingKeys] = [nodes.at(-1)!, keys.slice(nodes.length - 1)];
    const type = missingKeys.length === 0 && key === undefined ? 'array' : 'object';
    if (container.type !== type)
      throw new UneditableFileError(`expected an ${type} at line ${getLineNumber(text, container.offset)}`);
    if (missingKeys.length > 0) return appendEntry(text, container, missingKeys[0], nestValue(missingKeys.slice(1)));
    const valueNode = findValueNode(container);
    if (!valueNode) return appendEntry(text, container, key, value);
    if (!valuePattern.test(serializeNode(valueNode)))
      throw new UneditableFileError(`its "${key}" entry has a conflicting value`);
    const isOutdated =
      JSON.stringify(value) !== serializeNode(valueNode) &&
      formerValues.some((formerValue) => JSON.stringify(formerValue) === serializeNode(valueNode));
    return isOutdated ? replaceValue(text, valueNode, value) : text;
  }

  function revertJsonEdit(text: string): string | undefined {
    // An invalid file is reported only if its text matches `filePattern`.
    if (!filePattern.test(text.replace(/\s+/g, ' '))) return text;
    const { keys, nodes } = findDeepestKeyPath(parseJsonTree(text), keyPaths);
    const valueNode = nodes.length > keys.length ? findValueNode(nodes.at(-1)!) : undefined;
    if (!valueNode || !valuePattern.test(serializeNode(valueNode))) return text;
    const sharedItems = (sharedListKey && findNodeAtLocation(valueNode, [sharedListKey])?.children) || [];
    const target =
      sharedItems.length > 1 ? sharedItems.find((item) => valuePattern.test(serializeNode(item))) : valueNode;
    if (!target || !removablePattern.test(serializeNode(target))) return text;
    // A container that ctx created starts with a line break and has no comment. ctx adds no line break when it appends
    // to an existing inline container.
    const isManagedContainer = ({ parent, children = [], offset, length }: Node) =>
      parent &&
      children.length === 1 &&
      /^.\r?\n\s*["{]/.test(text.slice(offset)) &&
      /^[\s,]*$/.test(text.slice(children[0]!.offset + children[0]!.length, offset + length - 1));
    let nodeToRemove = getEntryNode(target);
    while (isManagedContainer(nodeToRemove.parent!)) nodeToRemove = getEntryNode(nodeToRemove.parent!);
    const remainingText = removeEntry(text, nodeToRemove);
    return remainingText === matchLineEndings(text, initialText) ? undefined : remainingText;
  }

  return { path, apply: applyJsonEdit, revert: revertJsonEdit, snippet: formatJson(nestValue(keyPaths[0]!)) };
}
