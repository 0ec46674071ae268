/** Handlers for identifiers, selectors, operators and literals. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { EXTERNAL, NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import type { Node } from '../../syntax/syntax-tree.js';
import type { GoExtraction } from './extraction.js';
import { visitNamedType } from './types.js';

const MAX_NESTING = 8;
const COMPARISON = /^"(?:[=!]=|[<>]=?|&&|\|\|)"$/;

/**
 * Visits the elements of a composite literal. `typeNode` is the literal's type syntax, if known, and distinguishes map
 * keys from struct field names.
 */
function visitElements(extraction: GoExtraction, body: Node, type: Term, typeNode: Node, depth = 0): void {
  const { tree, terms } = extraction;
  const elementType = tree.field(typeNode, 'element') || tree.field(typeNode, 'value');
  const visitPart = (element: Node, method: string, partTypeNode: Node) => {
    const part = tree.first(element);
    if (tree.kind(part) === 'literal_value' && depth < MAX_NESTING)
      visitElements(extraction, part, terms.invoke(type, method), partTypeNode, depth + 1);
    else extraction.visit(part);
  };
  for (const element of tree.children(body)) {
    const isKeyed = tree.kind(element) === 'keyed_element';
    const key = tree.first(tree.first(element));
    if (isKeyed && !elementType && tree.kind(key) === 'identifier') {
      if (type !== UNKNOWN) extraction.addReference('reference', terms.member(type, tree.text(key)), key);
    } else if (isKeyed) visitPart(tree.first(element), 'key__', tree.field(typeNode, 'key'));
    visitPart(isKeyed ? tree.field(element, 'value') : element, 'value__', elementType);
  }
}

function visitBinaryExpression(extraction: GoExtraction, node: Node): Term {
  return extraction.foldChain(node, (left, operation) => {
    const right = extraction.visitField(operation, 'right');
    if (COMPARISON.test(extraction.tree.kind(extraction.tree.field(operation, 'operator')))) return EXTERNAL;
    return left === EXTERNAL ? right : left;
  });
}

const visitBasicLiteral = () => EXTERNAL;

export const expressionHandlers: NodeHandlers<GoExtraction> = {
  identifier: (extraction, node) => extraction.readIdentifier(node),
  selector_expression(extraction, node) {
    const receiver = extraction.visit(extraction.tree.first(node));
    const name = extraction.tree.field(node, 'field');
    return (
      receiver &&
      extraction.addReference('reference', extraction.terms.member(receiver, extraction.tree.text(name)), name)
    );
  },
  index_expression(extraction, node) {
    const [container = UNKNOWN] = extraction.visitEach(node);
    return extraction.terms.invoke(container, 'value__');
  },
  slice_expression: (extraction, node) => extraction.visitEach(node)[0],
  type_assertion_expression: (extraction, node) => extraction.visitEach(node)[1],
  parenthesized_expression: (extraction, node) => extraction.visit(extraction.tree.first(node)),
  unary_expression(extraction, node) {
    const operand = extraction.visitField(node, 'operand');
    return extraction.tree.kind(extraction.tree.first(node)) === '"<-"'
      ? extraction.terms.invoke(operand, 'value__')
      : operand;
  },
  binary_expression: visitBinaryExpression,
  composite_literal(extraction, node) {
    const typeNode = extraction.tree.first(node);
    const type = /^(?:type_identifier|qualified_type|generic_type)$/.test(extraction.tree.kind(typeNode))
      ? visitNamedType(extraction, typeNode, 'reference')
      : extraction.visit(typeNode);
    visitElements(extraction, extraction.tree.field(node, 'body'), type, typeNode);
    return type;
  },
  nil: () => NOTHING,
  interpreted_string_literal: visitBasicLiteral,
  raw_string_literal: visitBasicLiteral,
  rune_literal: visitBasicLiteral,
  int_literal: visitBasicLiteral,
  float_literal: visitBasicLiteral,
  true: visitBasicLiteral,
  false: visitBasicLiteral,
  iota: visitBasicLiteral,
};
