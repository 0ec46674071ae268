/** Handlers for expressions, and for the statements that declare variables. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { inferBinaryResult, inferFloatType, inferIntegerType } from '../shared/operators.js';
import { type StaticExtraction, visitInBlockScope } from '../shared/static-extraction.js';
import { createArrayType } from './types.js';

function declareVariable(extraction: StaticExtraction, declarator: Node, type: Term): void {
  const { tree } = extraction;
  const declaredType = createArrayType(extraction, type, tree.field(declarator, 'dimensions'));
  const value = extraction.visitExpecting(tree.field(declarator, 'value'), declaredType);
  extraction.declareLocal(tree.field(declarator, 'name'), declaredType || value);
}

/** Visits `Type name` in a pattern or a `catch` parameter. */
function visitTypedDeclaration(extraction: StaticExtraction, node: Node): void {
  const parts = extraction.tree.children(node);
  extraction.declareLocal(parts.at(-1)!, extraction.visit(parts.at(-2) ?? NONE));
}

/** An unqualified `case` label is first looked up in the enum type of `discriminant`. */
function visitLabel(extraction: StaticExtraction, label: Node, discriminant: Term): void {
  const { tree, terms } = extraction;
  for (const value of tree.children(label)) {
    if (tree.kind(value) !== 'identifier') extraction.visit(value);
    else if (discriminant === terms.stubInstance('String') || discriminant === terms.stubInstance('int_'))
      extraction.readIdentifier(value);
    else
      extraction.addReference(
        'reference',
        terms.prefer(terms.member(discriminant, tree.text(value)), extraction.lookup(tree.text(value))),
        value,
      );
  }
}

function visitSwitch(extraction: StaticExtraction, node: Node): Term {
  const { tree } = extraction;
  const expected = extraction.getExpectedType(node);
  const discriminant = extraction.visitField(node, 'condition');
  const results: Term[] = [];
  extraction.scopes.runInBlock(() => {
    for (const part of tree.children(tree.field(node, 'body')).flatMap((group) => tree.children(group))) {
      if (tree.kind(part) === 'switch_label') visitLabel(extraction, part, discriminant);
      else if (tree.kind(part) === 'expression_statement')
        results.push(extraction.visitExpecting(tree.first(part), expected));
      else extraction.visit(part);
    }
  });
  return extraction.terms.union(results) === NOTHING ? UNKNOWN : extraction.terms.union(results);
}

const visitIntegerLiteral = (extraction: StaticExtraction, node: Node) =>
  inferIntegerType(extraction, extraction.tree.text(node));
const visitFloatLiteral = (extraction: StaticExtraction, node: Node) =>
  inferFloatType(extraction, extraction.tree.text(node));
const getBooleanType = (extraction: StaticExtraction) => extraction.terms.stubInstance('boolean_');
const skipNode = () => UNKNOWN;

export const expressionHandlers: NodeHandlers<StaticExtraction> = {
  identifier: (extraction, node) => extraction.readIdentifier(node),
  this: (extraction) => extraction.self,
  super: (extraction) => extraction.terms.super(extraction.self),
  field_access(extraction, node) {
    const object = extraction.visitField(node, 'object');
    const field = extraction.tree.field(node, 'field');
    if (extraction.tree.kind(field) === 'this') return extraction.terms.instance(object);
    return (
      object &&
      extraction.addReference('reference', extraction.terms.member(object, extraction.tree.text(field)), field)
    );
  },
  array_access(extraction, node) {
    const array = extraction.visitField(node, 'array');
    extraction.visitField(node, 'index');
    return extraction.terms.typeArgument(array, 0);
  },
  array_creation_expression(extraction, node) {
    const type = extraction.visitField(node, 'type');
    const dimensions = extraction.tree.fields(node, 'dimensions');
    for (const part of [...dimensions, extraction.tree.field(node, 'value')]) extraction.visit(part);
    return dimensions.reduce((element, child) => createArrayType(extraction, element, child), type);
  },
  class_literal: (extraction, node) =>
    extraction.terms.stubInstance('Class', [extraction.visit(extraction.tree.first(node))]),
  parenthesized_expression: (extraction, node) =>
    extraction.visitExpecting(extraction.tree.first(node), extraction.getExpectedType(node)),
  cast_expression(extraction, node) {
    const type = extraction.terms.intersection(
      extraction.tree.fields(node, 'type').map((child) => extraction.visit(child)),
    );
    extraction.visitExpecting(extraction.tree.field(node, 'value'), type);
    return type;
  },
  ternary_expression(extraction, node) {
    const expected = extraction.getExpectedType(node);
    extraction.visitField(node, 'condition');
    return extraction.terms.union(
      ['consequence', 'alternative'].map((arm) =>
        extraction.visitExpecting(extraction.tree.field(node, arm), expected),
      ),
    );
  },
  assignment_expression(extraction, node) {
    const target = extraction.visitField(node, 'left');
    extraction.visitExpecting(extraction.tree.field(node, 'right'), target);
    return target;
  },
  binary_expression: (extraction, node) =>
    extraction.foldChain(node, (left, operation) => inferBinaryResult(extraction, left, operation)),
  unary_expression: (extraction, node) => extraction.visitField(node, 'operand'),
  update_expression: (extraction, node) => extraction.visit(extraction.tree.first(node)),
  instanceof_expression(extraction, node) {
    extraction.visitField(node, 'left');
    extraction.declareLocal(
      extraction.tree.field(node, 'name'),
      extraction.visit(extraction.tree.field(node, 'right') || extraction.tree.field(node, 'pattern')),
    );
    return getBooleanType(extraction);
  },
  switch_expression: visitSwitch,
  string_literal: (extraction) => extraction.terms.stubInstance('String'),
  character_literal: (extraction) => extraction.terms.stubInstance('char_'),
  decimal_integer_literal: visitIntegerLiteral,
  hex_integer_literal: visitIntegerLiteral,
  octal_integer_literal: visitIntegerLiteral,
  binary_integer_literal: visitIntegerLiteral,
  decimal_floating_point_literal: visitFloatLiteral,
  hex_floating_point_literal: visitFloatLiteral,
  true: getBooleanType,
  false: getBooleanType,
  null_literal: () => NOTHING,

  local_variable_declaration(extraction, node) {
    extraction.visit(extraction.tree.childOfKind(node, 'modifiers'));
    const type = extraction.visitField(node, 'type');
    for (const declarator of extraction.tree.fields(node, 'declarator')) declareVariable(extraction, declarator, type);
  },
  resource: (extraction, node) =>
    extraction.tree.field(node, 'name')
      ? declareVariable(extraction, node, extraction.visitField(node, 'type'))
      : extraction.visitChildren(node),
  enhanced_for_statement(extraction, node) {
    const item = extraction.terms.item(extraction.visitField(node, 'value'));
    extraction.scopes.runInBlock(() => {
      extraction.declareLocal(extraction.tree.field(node, 'name'), extraction.visitField(node, 'type') || item);
      extraction.visitField(node, 'body');
    });
  },
  type_pattern: visitTypedDeclaration,
  record_pattern_component: visitTypedDeclaration,
  catch_formal_parameter: visitTypedDeclaration,
  block: visitInBlockScope,
  for_statement: visitInBlockScope,
  catch_clause: visitInBlockScope,
  try_with_resources_statement: visitInBlockScope,
  if_statement: (extraction, node) => extraction.visitIfChain(node),
  return_statement: (extraction, node) => extraction.visitReturned(extraction.tree.first(node)),
  throw_statement: (extraction, node) => extraction.visitThrown(node),
  labeled_statement: (extraction, node) => extraction.visit(extraction.tree.next(extraction.tree.first(node))),
  break_statement: skipNode,
  continue_statement: skipNode,
  module_declaration: skipNode,
};
