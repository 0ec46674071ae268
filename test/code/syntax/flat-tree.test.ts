import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { initializeParser, loadGrammar } from '../../../src/code/syntax/parser.js';
import { NodeColumns, ROOT, SyntaxTree } from '../../../src/code/syntax/syntax-tree.js';
import { getDistPath } from '../../../src/platform/runtime/assets.js';
import { SAMPLES } from '../facts/samples.js';

const GRAMMARS = readdirSync(getDistPath('grammars')).flatMap(
  (file) => /^tree-sitter-(\w+)\.wasm$/.exec(file)?.[1] ?? [],
);

function listFlatTreeRows(tree) {
  const rows = [];
  for (let node = ROOT, ancestors = []; node < tree.getSubtreeEnd(ROOT); node++) {
    while (ancestors.length > 0 && tree.getSubtreeEnd(ancestors.at(-1)) <= node) ancestors.pop();
    if (node > ROOT && tree.parent(node) !== ancestors.at(-1)) throw new Error(`Node ${node} has the wrong parent.`);
    const field = node > ROOT ? tree.fieldName(node) : '';
    rows.push(
      `${ancestors.length} ${field}:${tree.kind(node)} ${tree.start(node)}-${tree.end(node)} line ${tree.line(node)}`,
    );
    ancestors.push(node);
  }
  return rows;
}

function listCursorRows(cursor, depth = 0, rows = []) {
  const { nodeIsNamed, nodeType, currentFieldName, startIndex, endIndex, startPosition } = cursor;
  const kind = nodeIsNamed ? nodeType : `"${nodeType}"`;
  if (nodeIsNamed || currentFieldName)
    rows.push(`${depth} ${currentFieldName ?? ''}:${kind} ${startIndex}-${endIndex} line ${startPosition.row + 1}`);
  if (!cursor.gotoFirstChild()) return rows;
  do listCursorRows(cursor, depth + Number(nodeIsNamed || !!currentFieldName), rows);
  while (cursor.gotoNextSibling());
  cursor.gotoParent();
  return rows;
}

/**
 * Returns variants of `sample`, including copies with a range deleted, and with whitespace too long for tree-sitter to
 * store a node inline.
 */
function createVariants(sample) {
  const deletions = fc.sample(fc.tuple(fc.nat(sample.length), fc.nat(25)), { seed: 1, numRuns: 25 });
  const padded = sample.replaceAll('\n', `${' '.repeat(300)}${'\n'.repeat(20)}`);
  return [
    sample,
    padded,
    '',
    ...deletions.map(([offset, length]) => sample.slice(0, offset) + sample.slice(offset + length)),
  ];
}

test('every grammar that ships has a sample', () => {
  expect(Object.keys(SAMPLES).sort()).toEqual(GRAMMARS.sort());
});

test.each(Object.keys(SAMPLES))("the flat tree equals the cursor's for %s", async (name) => {
  await initializeParser();
  const grammar = loadGrammar(name);
  const sample = SAMPLES[name].trimStart();
  expect(grammar.parse(sample).errors).toEqual([]);
  for (const text of createVariants(sample)) {
    const { columns, errors } = grammar.parse(text);
    const flat = new SyntaxTree(text, grammar.symbols, NodeColumns.unpack(columns.pack()), errors);
    const tree = grammar.parser.parse(text);
    const [actual, expected] = [listFlatTreeRows(flat), listCursorRows(tree.walk())];
    // The flat tree may omit a token that only inherits its field name, such as a comma in a list.
    const actualRows = new Set(actual);
    expect(actual, text).toEqual(expected.filter((row) => actualRows.has(row) || !/:"[,.;()]"/.test(row)));
    expect(flat.errors.length > 0, text).toBe(tree.rootNode.hasError);
    tree.delete();
  }
});
