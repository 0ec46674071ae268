/** Handlers for variables, member access, operators and arrays. */

import { getOrAdd } from '../../../util/collections.js';
import type { NodeHandlers } from '../../facts/extractor.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { visitScope } from './calls.js';
import type { PhpExtraction } from './extraction.js';
import { visitGuardedBranch } from './statements.js';

/** The maximum number of leading elements from which the element type of an array literal is inferred. */
const MAX_SAMPLED_ELEMENTS = 8;

function visitPropertyAccess(extraction: PhpExtraction, node: Node): Term {
  const { tree } = extraction;
  const [scope, name] = [tree.field(node, 'scope'), tree.field(node, 'name')];
  const container = scope ? visitScope(extraction, scope) : extraction.visitField(node, 'object');
  if (tree.kind(name) !== (scope ? 'variable_name' : 'name')) {
    extraction.visit(name);
    return UNKNOWN;
  }
  const member = extraction.terms.member(container, scope ? tree.text(name) : `$${tree.text(name)}`);
  return container === UNKNOWN ? UNKNOWN : extraction.addReference('reference', member, name);
}

function visitAssignment(extraction: PhpExtraction, node: Node): Term {
  const { tree, varAnnotation } = extraction;
  const target = tree.field(node, 'left');
  const targetText = tree.text(target);
  const assigned = extraction.visitField(node, 'right');
  const isAnnotated =
    varAnnotation &&
    tree.end(node) <= varAnnotation.end &&
    (varAnnotation.name === targetText || (!varAnnotation.name && tree.end(node) + 1 === varAnnotation.end));
  const value = isAnnotated ? varAnnotation.type : assigned;
  const propertyName = /^(?:\$this->|(?:self|static)::\$)(\w+)$/.exec(targetText)?.[1];
  if (propertyName && extraction.class.classTerm)
    getOrAdd(extraction.class.assigned, `$${propertyName}`, () => []).push(value);
  extraction.destructure(target, value);
  return value;
}

function visitBinaryExpression(extraction: PhpExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  return extraction.foldChain(node, (left, operation) => {
    const [operator, right] = [tree.text(tree.field(operation, 'operator')), tree.field(operation, 'right')];
    if (operator === '??') return terms.union([left, extraction.scopes.runInBranch(() => extraction.visit(right))]);
    if (/^(&&|\|\||and|or)$/.test(operator))
      visitGuardedBranch(extraction, right, tree.first(operation), /&|and/.test(operator));
    else if (operator === 'instanceof' && extraction.isName(right)) extraction.readClass(right, 'type');
    else extraction.visit(right);
    return NOTHING;
  });
}

function visitArray(extraction: PhpExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const elements = tree.children(node);
  const items = elements.map((element) => extraction.visitEach(element).at(-1) ?? UNKNOWN);
  // `[$object, 'method']` is a callback.
  const name = elements.length === 2 ? tree.first(elements[1]!) : NONE;
  const method = name && tree.next(name) === NONE ? extraction.getStringValue(name) : undefined;
  if (method && items[0] !== NOTHING)
    extraction.addReference('reference', terms.member(items[0]!, method, true), name, method);
  return terms.stubInstance('array_', [items.length > 0 ? terms.union(items.slice(0, MAX_SAMPLED_ELEMENTS)) : UNKNOWN]);
}

const visitOperand = (extraction: PhpExtraction, node: Node) => extraction.visit(extraction.tree.first(node));
const visitScalar = (extraction: PhpExtraction, node: Node) => extraction.visitChildren(node) || NOTHING;
const visitConstant = (extraction: PhpExtraction, node: Node) =>
  extraction.addReference(
    'reference',
    extraction.resolveValueName(extraction.tree.text(node), 'const'),
    extraction.getLastSegment(node),
  );

export const expressionHandlers: NodeHandlers<PhpExtraction> = {
  variable_name(extraction, node) {
    const name = extraction.tree.text(node);
    if (name === '$this') return extraction.self;
    const variable = extraction.scopes.findLocal(name);
    return variable ? extraction.scopes.getValue(variable) : UNKNOWN;
  },
  name: visitConstant,
  qualified_name: visitConstant,
  member_access_expression: visitPropertyAccess,
  nullsafe_member_access_expression: visitPropertyAccess,
  scoped_property_access_expression: visitPropertyAccess,
  class_constant_access_expression(extraction, node) {
    const container = visitScope(extraction, extraction.tree.first(node));
    const name = extraction.tree.next(extraction.tree.first(node));
    if (extraction.tree.text(name) !== 'class')
      return extraction.addReference('reference', extraction.terms.member(container, extraction.tree.text(name)), name);
    return container === extraction.self || !extraction.isName(extraction.tree.first(node))
      ? extraction.terms.classOf(container)
      : container;
  },
  subscript_expression: (extraction, node) => extraction.terms.item(extraction.visitEach(node)[0] ?? UNKNOWN),
  assignment_expression: visitAssignment,
  reference_assignment_expression: visitAssignment,
  augmented_assignment_expression(extraction, node) {
    if (extraction.tree.text(extraction.tree.field(node, 'operator')) !== '??=') return visitScalar(extraction, node);
    return extraction.terms.union([
      extraction.visitField(node, 'left'),
      extraction.scopes.runInBranch(() => visitAssignment(extraction, node)),
    ]);
  },
  binary_expression: visitBinaryExpression,
  conditional_expression(extraction, node) {
    const [condition, body] = [extraction.tree.field(node, 'condition'), extraction.tree.field(node, 'body')];
    const conditionValue = extraction.visit(condition);
    const first = body ? visitGuardedBranch(extraction, body, condition, true) : conditionValue;
    return extraction.terms.union([
      first,
      visitGuardedBranch(extraction, extraction.tree.field(node, 'alternative'), condition, false),
    ]);
  },
  match_block: (extraction, node) =>
    extraction.terms.union(
      extraction.tree
        .children(node)
        .map((arm) => extraction.scopes.runInBranch(() => extraction.visitEach(arm).at(-1) ?? UNKNOWN)),
    ),
  match_expression: (extraction, node) => extraction.visitEach(node).at(-1),
  array_creation_expression: visitArray,
  variadic_unpacking: (extraction, node) => extraction.terms.item(visitOperand(extraction, node)),
  parenthesized_expression: visitOperand,
  clone_expression: visitOperand,
  throw_expression: visitScalar,
  encapsed_string: visitScalar,
  string: () => NOTHING,
  integer: () => NOTHING,
  boolean: () => NOTHING,
  null: () => NOTHING,
};
