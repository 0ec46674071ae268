/** Handlers for type annotations. Each returns the term for a value of that type. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag, type ReferenceKind } from '../../facts/facts.js';
import { EXTERNAL, NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { INDEX_SIGNATURE, type TypeScriptExtraction } from './extraction.js';
import { visitFunction } from './functions.js';

const PRIMITIVES = new Map(
  Object.entries({ string: 'String', number: 'Number', boolean: 'Boolean', bigint: 'Number' }),
);
const EMPTY_TYPES = new Set(['void', 'never', 'undefined', 'null']);

/** Visits a simple or qualified name, and records a reference of `kind`. Any other expression is visited normally. */
export function visitName(extraction: TypeScriptExtraction, node: Node, kind: ReferenceKind): Term {
  const { tree } = extraction;
  if (/^(type_)?identifier$/.test(tree.kind(node))) return extraction.readIdentifier(node, kind);
  if (!/^(nested_(type_)?identifier|member_expression)$/.test(tree.kind(node))) return extraction.visit(node);
  const name = tree.field(node, 'name') || tree.field(node, 'property');
  return extraction.addReference(
    kind,
    extraction.terms.member(visitName(extraction, tree.first(node), 'reference'), tree.text(name)),
    name,
  );
}

export function visitBase(extraction: TypeScriptExtraction, node: Node, typeArguments: Node = NONE): Term {
  const { tree } = extraction;
  if (tree.kind(node) === 'generic_type')
    return visitBase(extraction, tree.field(node, 'name'), tree.field(node, 'type_arguments'));
  return extraction.terms.instance(visitName(extraction, node, 'inherit'), extraction.visitEach(typeArguments));
}

/** Visits `[key: string]: T` or a mapped type. */
export function visitIndexSignature(extraction: TypeScriptExtraction, node: Node): Term {
  const { tree } = extraction;
  return extraction.scopes.runInBlock(() => {
    const mapped = tree.childOfKind(node, 'mapped_type_clause');
    extraction.visit(tree.field(mapped, 'type') || tree.field(node, 'index_type'));
    if (mapped) extraction.scopes.declare(tree.text(tree.field(mapped, 'name')));
    extraction.visitField(mapped, 'alias');
    return extraction.visit(tree.first(tree.field(node, 'type')));
  });
}

export function defineIndexSignature(extraction: TypeScriptExtraction, node: Node): void {
  const value = visitIndexSignature(extraction, node);
  extraction.definitions[
    extraction.define({ kind: 'field', name: node, text: INDEX_SIGNATURE, node, flags: DefinitionFlag.Hidden })
  ]!.value = value;
}

/**
 * Visits the operands of `A | B | C`. The tree nests one level per operand, so it is iterated to avoid a stack
 * overflow.
 */
function visitOperands(extraction: TypeScriptExtraction, node: Node): Term[] {
  const { tree } = extraction;
  const operandNodes: Node[] = [];
  let rest = node;
  for (; tree.kind(rest) === tree.kind(node); rest = tree.first(rest)) operandNodes.push(tree.next(tree.first(rest)));
  return [rest, ...operandNodes.reverse()]
    .filter((operand) => operand !== NONE)
    .map((operand) => extraction.visit(operand));
}

function visitGenericType(extraction: TypeScriptExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const name = tree.field(node, 'name');
  const type = visitName(extraction, name, 'type');
  const args = extraction.visitEach(tree.field(node, 'type_arguments'));
  switch (tree.text(name)) {
    case 'ReturnType':
      return terms.call(args[0] ?? UNKNOWN);
    case 'Awaited':
      return terms.awaited(args[0] ?? UNKNOWN);
    case 'InstanceType':
      return terms.instance(args[0] ?? UNKNOWN);
    default:
      return terms.instance(type, args);
  }
}

const visitFirstChild = (extraction: TypeScriptExtraction, node: Node) => extraction.visit(extraction.tree.first(node));
const visitNamedType = (extraction: TypeScriptExtraction, node: Node) =>
  extraction.terms.instance(visitName(extraction, node, 'type'));

export const typeHandlers: NodeHandlers<TypeScriptExtraction> = {
  type_annotation: visitFirstChild,
  parenthesized_type: visitFirstChild,
  readonly_type: visitFirstChild,
  optional_type: visitFirstChild,
  type_query: visitFirstChild,
  type_identifier: visitNamedType,
  nested_type_identifier: visitNamedType,
  generic_type: visitGenericType,
  this_type: (extraction) => extraction.receiver.value,
  predefined_type(extraction, node) {
    const name = extraction.tree.text(node);
    if (PRIMITIVES.has(name)) return extraction.terms.stubInstance(PRIMITIVES.get(name)!);
    return EMPTY_TYPES.has(name) ? NOTHING : name === 'symbol' ? EXTERNAL : UNKNOWN;
  },
  literal_type: visitFirstChild,
  template_literal_type: (extraction, node) =>
    extraction.visitChildren(node) || extraction.terms.stubInstance('String'),
  index_type_query: (extraction, node) => extraction.visitChildren(node) || extraction.terms.stubInstance('String'),
  type_predicate_annotation: (extraction, node) =>
    extraction.terms.stubInstance('Guard$', [extraction.visitField(extraction.tree.first(node), 'type')]),
  array_type: (extraction, node) => extraction.terms.stubInstance('Array', [visitFirstChild(extraction, node)]),
  tuple_type: (extraction, node) =>
    extraction.terms.tuple(
      extraction.tree.children(node).map((item) => extraction.visit(extraction.tree.field(item, 'type') || item)),
    ),
  union_type: (extraction, node) => extraction.terms.union(visitOperands(extraction, node)),
  intersection_type: (extraction, node) => extraction.terms.intersection(visitOperands(extraction, node)),
  function_type: (extraction, node) => visitFunction(extraction, node, { receiver: extraction.receiver }),
  constructor_type: (extraction, node) =>
    extraction.terms.classOf(extraction.terms.call(visitFunction(extraction, node))),
  lookup_type(extraction, node) {
    const [type, key] = extraction.visitEach(node) as [Term, Term];
    const name = extraction.getStringValue(extraction.tree.first(extraction.tree.next(extraction.tree.first(node))));
    if (name !== undefined) return extraction.terms.member(type, name);
    return key === extraction.terms.stubInstance('Number') ? extraction.terms.item(type) : UNKNOWN;
  },
  conditional_type: (extraction, node) =>
    extraction.scopes.runInBlock(() => extraction.terms.union(extraction.visitEach(node).slice(2))),
  infer_type(extraction, node) {
    extraction.scopes.declare(extraction.tree.text(extraction.tree.first(node)));
  },
};
