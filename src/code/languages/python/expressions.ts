/** Handlers for identifiers, attributes, operators and literals. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { PythonExtraction } from './extraction.js';
import { visitGuardedBranch } from './narrowing.js';

const OPERATOR_METHODS = new Map(
  Object.entries({
    '+': 'add',
    '-': 'sub',
    '*': 'mul',
    '/': 'truediv',
    '//': 'floordiv',
    '%': 'mod',
    '**': 'pow',
    '@': 'matmul',
    '|': 'or',
    '&': 'and',
    '^': 'xor',
    '<<': 'lshift',
    '>>': 'rshift',
  }).map(([operator, name]) => [`"${operator}"`, { forward: `__${name}__`, reflected: `__r${name}__` }]),
);

function visitAttribute(extraction: PythonExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const receiver = extraction.visit(tree.first(node));
  const token = tree.field(node, 'attribute');
  const name = tree.text(token);
  if (name === '__class__') return terms.classOf(receiver);
  const member = receiver && extraction.addReference('reference', terms.member(receiver, name), token, name);
  const narrowed = extraction.narrowedAttributes.has(name) ? extraction.scopes.findLocal(tree.text(node)) : undefined;
  const value = narrowed && extraction.scopes.getValue(narrowed);
  return value && value !== narrowed.declaredType ? value : member;
}

/** The maximum tuple index, because a term's operand is a 32-bit signed integer. */
const MAX_TUPLE_INDEX = 2 ** 31 - 1;

function visitSubscript(extraction: PythonExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const container = extraction.visit(tree.first(node));
  const index = tree.field(node, 'subscript');
  for (let child = index; child !== NONE; child = tree.next(child)) extraction.visit(child);
  if (tree.kind(index) === 'slice' && tree.next(index) === NONE) return container;
  const getItemResult = terms.invoke(container, '__getitem__', [UNKNOWN]);
  const position = tree.kind(index) === 'integer' ? Number(tree.text(index).replaceAll('_', '')) : Number.NaN;
  return position <= MAX_TUPLE_INDEX ? terms.prefer(terms.item(container, position), getItemResult) : getItemResult;
}

function visitBinaryOperator(extraction: PythonExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  return extraction.foldChain(node, (left, operation) => {
    const right = extraction.visitField(operation, 'right');
    const methods = OPERATOR_METHODS.get(tree.kind(tree.field(operation, 'operator')));
    if (!methods || left === extraction.getBuiltinType('str')) return left;
    if (left !== extraction.getBuiltinType('int')) return terms.invoke(left, methods.forward, [UNKNOWN]);
    return right === left ? left : terms.invoke(right, methods.reflected, [left]);
  });
}

function visitBooleanOperator(extraction: PythonExtraction, node: Node): Term {
  const { tree } = extraction;
  return extraction.foldChain(node, (left, operation) => {
    const isAnd = tree.kind(tree.field(operation, 'operator')) === '"and"';
    const right = visitGuardedBranch(extraction, tree.field(operation, 'right'), tree.first(operation), isAnd);
    return isAnd ? right : extraction.mergeValues([left, right]);
  });
}

function createLiteralHandler(type: string): (extraction: PythonExtraction, node: Node) => Term {
  return (extraction, node) => {
    extraction.visitChildren(node);
    return extraction.getBuiltinType(type);
  };
}

export const expressionHandlers: NodeHandlers<PythonExtraction> = {
  identifier: (extraction, node) => extraction.readIdentifier(node),
  attribute: visitAttribute,
  subscript: visitSubscript,
  binary_operator: visitBinaryOperator,
  boolean_operator: visitBooleanOperator,
  unary_operator: (extraction, node) => extraction.visitField(node, 'argument'),
  parenthesized_expression: (extraction, node) => extraction.visit(extraction.unwrapParentheses(node)),
  await: (extraction, node) => extraction.terms.awaited(extraction.visit(extraction.tree.first(node))),
  conditional_expression(extraction, node) {
    const [first, condition, second] = extraction.tree.children(node) as [Node, Node?, Node?];
    extraction.visit(condition ?? NONE);
    return extraction.mergeValues([
      visitGuardedBranch(extraction, first, condition ?? NONE, true),
      visitGuardedBranch(extraction, second ?? NONE, condition ?? NONE, false),
    ]);
  },
  none: () => NOTHING,
  ellipsis: () => NOTHING,
  string: createLiteralHandler('str'),
  concatenated_string: createLiteralHandler('str'),
  integer: createLiteralHandler('int'),
  float: createLiteralHandler('int'),
  true: createLiteralHandler('bool'),
  false: createLiteralHandler('bool'),
  not_operator: createLiteralHandler('bool'),
};
