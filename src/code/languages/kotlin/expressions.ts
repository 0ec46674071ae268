/** Handlers for identifiers, literals and operators. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import type { Node } from '../../syntax/syntax-tree.js';
import { applyCondition, applySmartCast } from './control-flow.js';
import type { KotlinExtraction } from './extraction.js';
import { findTypeChild } from './types.js';

const OPERATOR_METHODS = new Map(Object.entries({ '+': 'plus', '-': 'minus', '*': 'times', '/': 'div', '%': 'rem' }));
const VALUELESS_KEYWORDS = new Set(['null', 'break', 'continue']);

function visitIdentifier(extraction: KotlinExtraction, node: Node): Term {
  const name = extraction.getIdentifierText(node);
  if (VALUELESS_KEYWORDS.has(name)) return NOTHING;
  if (name === 'true' || name === 'false') return extraction.terms.stubInstance('Boolean');
  return extraction.scopes.findLocal(name)
    ? extraction.readIdentifier(node)
    : extraction.addReference('reference', extraction.resolveFreeName(name, false), node, name);
}

/** Records the implicit call of the operator function `method`. */
function addOperatorCall(
  extraction: KotlinExtraction,
  position: Node,
  receiver: Term,
  method: string,
  args: Term[],
): Term {
  return (
    receiver && extraction.addReference('reference', extraction.terms.invoke(receiver, method, args), position, method)
  );
}

function visitBinaryOperation(extraction: KotlinExtraction, left: Term, operation: Node): Term {
  const { tree, terms } = extraction;
  const token = tree.field(operation, 'operator');
  const operator = tree.text(token);
  if (operator === '&&' || operator === '||') {
    extraction.runInBlock(() => {
      const leftOperand = tree.first(operation);
      // Smart casts are skipped if `leftOperand` has 200 or more nodes, so that a long operator chain takes linear
      // time.
      if (tree.getSubtreeEnd(leftOperand) - leftOperand < 200)
        applyCondition(extraction, leftOperand, operator === '&&');
      extraction.visitField(operation, 'right');
    });
    return terms.stubInstance('Boolean');
  }
  const [right, method] = [
    extraction.visitExpecting(tree.field(operation, 'right'), operator === '?:' ? left : UNKNOWN),
    OPERATOR_METHODS.get(operator),
  ];
  if (operator === '?:') return terms.union([left, right]);
  if (!method) return terms.stubInstance('Boolean');
  return left === terms.stubInstance('String') ? left : addOperatorCall(extraction, token, left, method, [right]);
}

function visitStringTemplate(extraction: KotlinExtraction, node: Node): Term {
  const { tree } = extraction;
  extraction.visitChildren(node);
  // The grammar has no node for `$name`.
  for (const match of tree.text(node).matchAll(/(?<!\\)\$([A-Za-z_]\w*)/g)) {
    const name = match[1]!;
    if (!extraction.scopes.findLocal(name))
      extraction.addReferenceAtOffset(
        'reference',
        extraction.resolveFreeName(name, false),
        name,
        tree.start(node) + match.index + 1,
      );
  }
  return extraction.terms.stubInstance('String');
}

const visitBooleanExpression = (extraction: KotlinExtraction, node: Node) => {
  extraction.visitChildren(node);
  return extraction.terms.stubInstance('Boolean');
};
const visitLastChild = (extraction: KotlinExtraction, node: Node) => extraction.visitEach(node).at(-1);

export const expressionHandlers: NodeHandlers<KotlinExtraction> = {
  identifier: visitIdentifier,
  this_expression: (extraction, node) => extraction.resolveThis(extraction.tree.text(extraction.tree.first(node))),
  super_expression: (extraction, node) =>
    extraction.visit(findTypeChild(extraction, node)) || extraction.terms.super(extraction.self),
  parenthesized_expression: (extraction, node) =>
    extraction.visitExpecting(extraction.tree.first(node), extraction.getExpectedType(node)),
  annotated_expression: visitLastChild,
  labeled_expression: visitLastChild,
  spread_expression: visitLastChild,
  unary_expression: (extraction, node) => extraction.visitField(node, 'argument'),
  binary_expression: (extraction, node) =>
    extraction.foldChain(node, (left, operation) => visitBinaryOperation(extraction, left, operation)),
  is_expression: visitBooleanExpression,
  in_expression: visitBooleanExpression,
  as_expression(extraction, node) {
    const { tree } = extraction;
    const type = extraction.visitField(node, 'right');
    extraction.visitField(node, 'left');
    if (tree.kind(tree.parent(node)) === 'block' && !tree.tokens(node).includes('?'))
      applySmartCast(extraction, tree.first(node), type);
    return type;
  },
  range_expression: (extraction, node) =>
    extraction.terms.stubInstance('ClosedRange', extraction.visitEach(node).slice(0, 1)),
  index_expression(extraction, node) {
    const [receiver = UNKNOWN, ...args] = extraction.visitEach(node);
    const parent = extraction.tree.parent(node);
    const isSet = extraction.tree.fieldName(node) === 'left' && extraction.tree.kind(parent) === 'assignment';
    const position = extraction.tree.next(extraction.tree.first(node)) || node;
    if (!isSet) return addOperatorCall(extraction, position, receiver, 'get', args);
    addOperatorCall(extraction, position, receiver, 'set', [...args, UNKNOWN]);
    return UNKNOWN;
  },
  assignment(extraction, node) {
    extraction.visitExpecting(extraction.tree.field(node, 'right'), extraction.visitField(node, 'left'));
    return extraction.terms.stubInstance('Unit');
  },
  string_literal: visitStringTemplate,
  multiline_string_literal: visitStringTemplate,
  character_literal: (extraction) => extraction.terms.stubInstance('Char'),
  number_literal: (extraction, node) =>
    extraction.terms.stubInstance(extraction.tree.text(node).endsWith('L') ? 'Long' : 'Int'),
  float_literal: (extraction, node) =>
    extraction.terms.stubInstance(/f$/i.test(extraction.tree.text(node)) ? 'Float' : 'Double'),
};
