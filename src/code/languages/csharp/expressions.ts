/** Handlers for identifiers, literals, operators and LINQ queries. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { inferBinaryResult, inferFloatType, inferIntegerType } from '../shared/operators.js';
import type { StaticExtraction } from '../shared/static-extraction.js';
import { declareTarget } from './statements.js';
import { createTupleType, resolveDeclaredType, resolveType } from './types.js';

/** Visits an anonymous object creation expression, such as `new { A = 1, b.C }`. */
function visitAnonymousObject(extraction: StaticExtraction, node: Node): Term {
  const { tree } = extraction;
  const entries: [string, Term][] = [];
  for (let part = tree.first(node); part !== NONE; part = tree.next(part)) {
    const isLabel = tree.source.slice(tree.end(part), tree.start(tree.next(part))).trim() === '=';
    const name = tree.text(tree.field(part, 'name') || part);
    if (isLabel) part = tree.next(part);
    entries.push([name, extraction.visit(part)]);
  }
  return extraction.terms.record(entries);
}

function visitQuery(extraction: StaticExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  let selected = UNKNOWN;
  for (const clause of tree.children(node)) {
    const kind = tree.kind(clause);
    const [type, parts] = [
      resolveDeclaredType(extraction, clause),
      tree.children(clause).filter((part) => tree.fieldName(part) !== 'type'),
    ];
    if (kind === 'from_clause' || kind === 'join_clause' || kind === 'let_clause') {
      const source = extraction.visit(parts[1] ?? NONE);
      extraction.declareLocal(parts[0] ?? NONE, type || (kind === 'let_clause' ? source : terms.item(source)));
      for (const part of parts.slice(2)) extraction.visit(part);
    } else if (kind === 'identifier') extraction.declareLocal(clause, selected);
    else {
      const [first = UNKNOWN, key = UNKNOWN] = extraction.visitEach(clause);
      if (kind === 'select_clause') selected = first;
      if (kind === 'group_clause') selected = terms.stubInstance('IGrouping', [key, first]);
    }
  }
  return terms.stubInstance('IEnumerable', [selected]);
}

function visitBinaryOperation(extraction: StaticExtraction, left: Term, operation: Node): Term {
  const { tree } = extraction;
  const isNullCoalescing = tree.text(tree.field(operation, 'operator')) === '??';
  return isNullCoalescing
    ? extraction.terms.union([left, extraction.visitExpecting(tree.field(operation, 'right'), left)])
    : inferBinaryResult(extraction, left, operation);
}

const visitStringExpression = (extraction: StaticExtraction, node: Node) =>
  extraction.visitChildren(node) || extraction.terms.stubInstance('String');
const visitBooleanExpression = (extraction: StaticExtraction, node: Node) =>
  extraction.visitChildren(node) || extraction.terms.stubInstance('boolean_');
const visitOperand = (extraction: StaticExtraction, node: Node) =>
  extraction.visitExpecting(extraction.tree.first(node), extraction.getExpectedType(node));

export const expressionHandlers: NodeHandlers<StaticExtraction> = {
  identifier: (extraction, node) => extraction.readIdentifier(node),
  parenthesized_expression: visitOperand,
  prefix_unary_expression: visitOperand,
  postfix_unary_expression: visitOperand,
  checked_expression: visitOperand,
  ref_expression: visitOperand,
  expression_element: visitOperand,
  await_expression: (extraction, node) => extraction.terms.awaited(extraction.visit(extraction.tree.first(node))),
  binary_expression: (extraction, node) =>
    extraction.foldChain(node, (left, operation) => visitBinaryOperation(extraction, left, operation)),
  conditional_expression(extraction, node) {
    const expected = extraction.getExpectedType(node);
    extraction.visitField(node, 'condition');
    return extraction.terms.union(
      ['consequence', 'alternative'].map((arm) =>
        extraction.visitExpecting(extraction.tree.field(node, arm), expected),
      ),
    );
  },
  assignment_expression(extraction, node) {
    const [left, right] = [extraction.tree.field(node, 'left'), extraction.tree.field(node, 'right')];
    if (extraction.tree.kind(left) === 'tuple_expression')
      return declareTarget(extraction, left, extraction.visit(right));
    const target = extraction.visit(left);
    extraction.visitExpecting(right, target);
    return target;
  },
  cast_expression(extraction, node) {
    const type = resolveDeclaredType(extraction, node);
    extraction.visitExpecting(extraction.tree.field(node, 'value'), type);
    return type;
  },
  as_expression(extraction, node) {
    extraction.visitField(node, 'left');
    return resolveType(extraction, extraction.tree.field(node, 'right'));
  },
  is_expression: visitBooleanExpression,
  is_pattern_expression: visitBooleanExpression,
  typeof_expression(extraction, node) {
    resolveDeclaredType(extraction, node);
    return extraction.terms.stubInstance('Type');
  },
  default_expression: resolveDeclaredType,
  throw_expression: (extraction, node) => extraction.visitChildren(node) || NOTHING,
  tuple_expression: (extraction, node) =>
    createTupleType(
      extraction,
      extraction.tree
        .children(node)
        .map((item) => [
          extraction.tree.text(extraction.tree.field(item, 'name') || extraction.tree.childOfKind(item, 'identifier')),
          extraction.visit(item),
        ]),
    ),
  anonymous_object_creation_expression: visitAnonymousObject,
  implicit_array_creation_expression: (extraction, node) =>
    extraction.terms.stubInstance('Array_', [
      extraction.terms.union(extraction.visitEach(extraction.tree.first(node)).slice(0, 4)),
    ]),
  collection_expression(extraction, node) {
    const item = extraction.terms.item(extraction.getExpectedType(node));
    for (const element of extraction.tree.children(node))
      extraction.visitExpecting(extraction.tree.first(element), item);
  },
  query_expression: (extraction, node) => extraction.scopes.runInBlock(() => visitQuery(extraction, node)),
  string_literal: (extraction) => extraction.terms.stubInstance('String'),
  verbatim_string_literal: visitStringExpression,
  raw_string_literal: visitStringExpression,
  interpolated_string_expression: visitStringExpression,
  character_literal: (extraction) => extraction.terms.stubInstance('char_'),
  integer_literal: (extraction, node) => inferIntegerType(extraction, extraction.tree.text(node)),
  real_literal: (extraction, node) => inferFloatType(extraction, extraction.tree.text(node)),
  boolean_literal: visitBooleanExpression,
  null_literal: () => NOTHING,
};
