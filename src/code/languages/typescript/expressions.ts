/** Handlers for expressions other than calls, functions, and object and array literals. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { EXTERNAL, NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { isExportsObject } from './commonjs.js';
import { visitGuardedBranch } from './control-flow.js';
import { getSelfModule } from './exports.js';
import { INDEX_SIGNATURE, type TypeScriptExtraction } from './extraction.js';
import { visitName } from './types.js';

const GLOBAL_CLASS = /^[A-Z][a-z]/;

function visitMemberExpression(extraction: TypeScriptExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  if (isExportsObject(extraction, node)) return getSelfModule(extraction, node);
  const object = extraction.visit(tree.first(node));
  const property = tree.field(node, 'property');
  const name = tree.text(property);
  if (name === 'prototype') return terms.instance(object);
  if (name === 'constructor') return terms.classOf(object);
  if (GLOBAL_CLASS.test(name) && tree.text(tree.first(node)) === 'globalThis') return EXTERNAL;
  const member = terms.member(object, name);
  return object === UNKNOWN ? member : extraction.addReference('reference', member, property, name);
}

function visitIdentifier(extraction: TypeScriptExtraction, node: Node): Term {
  if (isExportsObject(extraction, node)) return getSelfModule(extraction, node);
  // In Svelte, `$name` is the value of the store `name`.
  const store = extraction.file.extension === '.svelte' ? /^\$(\w+)$/.exec(extraction.tree.text(node))?.[1] : undefined;
  if (store === undefined || !extraction.findVariable(store)) return extraction.readIdentifier(node);
  return extraction.terms.typeArgument(extraction.addReference('reference', extraction.lookup(store), node), 0);
}

function visitSubscript(extraction: TypeScriptExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const object = extraction.visit(tree.first(node));
  const index = tree.field(node, 'index');
  extraction.visit(index);
  if (object === UNKNOWN) return UNKNOWN;
  const key = extraction.getStringValue(index);
  const exact =
    key !== undefined
      ? extraction.addReference('reference', terms.member(object, key), index, key)
      : tree.kind(index) === 'number'
        ? terms.item(object, Number(tree.text(index)) | 0)
        : UNKNOWN;
  return terms.prefer(exact, terms.member(object, INDEX_SIGNATURE));
}

function visitBinaryExpression(extraction: TypeScriptExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  return extraction.foldChain(node, (left, operation) => {
    const operator = tree.text(tree.field(operation, 'operator'));
    const right = tree.field(operation, 'right');
    if (operator === '&&') return visitGuardedBranch(extraction, right, tree.first(operation), true);
    if (operator === '||' || operator === '??')
      return terms.union([left, visitGuardedBranch(extraction, right, tree.first(operation), false)]);
    extraction.visit(right);
    return terms.stubInstance(operator === '+' ? 'String' : 'Number');
  });
}

/**
 * Visits a non-null assertion. The grammar applies `!` to the entire expression in `a + b!` and `-b!`, although it
 * binds to the last operand.
 */
function visitNonNull(extraction: TypeScriptExtraction, node: Node): Term {
  const { tree } = extraction;
  const expected = extraction.getExpectedType(node);
  let value = tree.first(node);
  while (/^(unary|binary)_expression$/.test(tree.kind(value))) {
    extraction.visitField(value, 'left');
    value = tree.field(value, 'right') || tree.field(value, 'argument');
  }
  return extraction.visitExpecting(value, expected);
}

function visitTypeAssertion(extraction: TypeScriptExtraction, node: Node): Term {
  const value = extraction.tree.first(node);
  const typeNode = extraction.tree.next(value);
  const type = extraction.visit(typeNode);
  const valueTerm = extraction.visitExpecting(value, type);
  const keepsValue = typeNode === NONE || extraction.tree.kind(node) === 'satisfies_expression';
  return keepsValue
    ? valueTerm
    : extraction.tree.kind(typeNode) === 'function_type'
      ? extraction.terms.prefer(valueTerm, type)
      : type;
}

function visitJsxElement(extraction: TypeScriptExtraction, node: Node): void {
  const name = extraction.tree.field(node, 'name');
  if (name !== NONE && !/^[a-z][^.]*$/.test(extraction.tree.text(name))) visitName(extraction, name, 'jsx');
  for (const attribute of extraction.tree.children(node)) if (attribute !== name) extraction.visit(attribute);
}

const visitParenthesizedExpression = (extraction: TypeScriptExtraction, node: Node) =>
  extraction.visitExpecting(extraction.tree.first(node), extraction.getExpectedType(node));
const createLiteralHandler = (type: string) => (extraction: TypeScriptExtraction, node: Node) =>
  extraction.visitChildren(node) || extraction.terms.stubInstance(type);

export const expressionHandlers: NodeHandlers<TypeScriptExtraction> = {
  identifier: visitIdentifier,
  this: (extraction) => extraction.receiver.value,
  super: (extraction) => extraction.terms.super(extraction.terms.instance(extraction.receiver.value)),
  member_expression: visitMemberExpression,
  subscript_expression: visitSubscript,
  binary_expression: visitBinaryExpression,
  ternary_expression(extraction, node) {
    const expected = extraction.getExpectedType(node);
    const condition = extraction.tree.first(node);
    extraction.visit(condition);
    const visitBranch = (field: string, isTruthy: boolean) =>
      visitGuardedBranch(extraction, extraction.tree.field(node, field), condition, isTruthy, expected);
    return extraction.terms.union([visitBranch('consequence', true), visitBranch('alternative', false)]);
  },
  parenthesized_expression: visitParenthesizedExpression,
  non_null_expression: visitNonNull,
  instantiation_expression: (extraction, node) => extraction.visitEach(node)[0],
  sequence_expression: (extraction, node) => extraction.visitEach(node).at(-1),
  await_expression: (extraction, node) => extraction.terms.awaited(extraction.visit(extraction.tree.first(node))),
  as_expression: visitTypeAssertion,
  satisfies_expression: visitTypeAssertion,
  type_assertion(extraction, node) {
    const [type] = extraction.visitEach(extraction.tree.first(node));
    extraction.visit(extraction.tree.next(extraction.tree.first(node)));
    return type;
  },
  unary_expression: createLiteralHandler('Number'),
  string: (extraction) => extraction.terms.stubInstance('String'),
  template_string: createLiteralHandler('String'),
  number: createLiteralHandler('Number'),
  true: createLiteralHandler('Boolean'),
  false: createLiteralHandler('Boolean'),
  regex: (extraction) => extraction.terms.stubInstance('RegExp'),
  null: () => NOTHING,
  undefined: () => NOTHING,
  jsx_opening_element: visitJsxElement,
  jsx_self_closing_element: visitJsxElement,
  jsx_closing_element: () => UNKNOWN,
};
