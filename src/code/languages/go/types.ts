/** Resolves type expressions, each to an instance of the type. A pointer resolves to its element type. */
import type { NodeHandler, NodeHandlers } from '../../facts/extractor.js';
import type { ReferenceKind } from '../../facts/facts.js';
import { EXTERNAL, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { GoExtraction } from './extraction.js';

const PREDECLARED_TYPES = new Set(['string', 'int', 'bool', 'error', 'byte', 'any', 'int64', 'uint64', 'float64']);

/** Resolves `Name` or `package.Name` without recording a reference. */
export function resolveTypeName(extraction: GoExtraction, node: Node): Term {
  const { tree } = extraction;
  if (tree.kind(node) !== 'qualified_type') return extraction.lookup(tree.text(node));
  return extraction.terms.member(extraction.lookup(tree.text(tree.first(node))), tree.text(tree.field(node, 'name')));
}

/** Returns the `Name` token of `*package.Name[T]`. */
export function getTypeName(extraction: GoExtraction, type: Node): Node {
  const { tree } = extraction;
  let node = type;
  while (/^(?:pointer|generic|parenthesized)_type$/.test(tree.kind(node))) node = tree.first(node);
  return tree.field(node, 'name') || node;
}

export function visitNamedType(extraction: GoExtraction, type: Node, kind: ReferenceKind = 'type'): Term {
  const { tree, terms } = extraction;
  const isGeneric = tree.kind(type) === 'generic_type';
  const name = isGeneric ? tree.first(type) : type;
  const nameKind = tree.kind(name);
  if (nameKind !== 'type_identifier' && nameKind !== 'qualified_type') return extraction.visit(name);
  if (nameKind === 'type_identifier' && PREDECLARED_TYPES.has(tree.text(name))) return EXTERNAL;
  const resolvedType =
    nameKind === 'qualified_type'
      ? extraction.addReference(kind, resolveTypeName(extraction, name), tree.field(name, 'name'))
      : extraction.readIdentifier(name, kind);
  return terms.instance(resolvedType, isGeneric ? extraction.visitEach(tree.next(name)) : undefined);
}

/** Declares the type parameters of `node` in the current scope. An omitted type argument defaults to the constraint. */
export function declareTypeParameters(extraction: GoExtraction, node: Node): Term[] {
  const { tree, terms } = extraction;
  const groups = tree
    .children(tree.field(node, 'type_parameters'))
    .map((group) => ({ group, bound: terms.reserveTerm() }));
  const parameters = groups.flatMap(({ group, bound }) =>
    tree
      .fields(group, 'name')
      .map(
        (name) =>
          extraction.scopes.declare(tree.text(name), terms.typeParameter(tree.text(name), bound, bound)).declaredType,
      ),
  );
  for (const { group, bound } of groups) terms.fillReserved(bound, extraction.visitField(group, 'type'));
  return parameters;
}

const visitInnerType: NodeHandler<GoExtraction> = (extraction, node) => extraction.visit(extraction.tree.first(node));

const visitUnionType: NodeHandler<GoExtraction> = (extraction, node) =>
  extraction.terms.union(extraction.visitEach(node));

const visitSequenceType: NodeHandler<GoExtraction> = (extraction, node) => {
  extraction.visitField(node, 'length');
  return extraction.terms.stubInstance('container', [EXTERNAL, extraction.visitField(node, 'element')]);
};

export const typeHandlers: NodeHandlers<GoExtraction> = {
  type_identifier: (extraction, node) => visitNamedType(extraction, node),
  qualified_type: (extraction, node) => visitNamedType(extraction, node),
  generic_type: (extraction, node) => visitNamedType(extraction, node),
  pointer_type: visitInnerType,
  parenthesized_type: visitInnerType,
  negated_type: visitInnerType,
  type_elem: visitUnionType,
  type_constraint: visitUnionType,
  slice_type: visitSequenceType,
  array_type: visitSequenceType,
  implicit_length_array_type: visitSequenceType,
  map_type: (extraction, node) =>
    extraction.terms.stubInstance('container', [
      extraction.visitField(node, 'key'),
      extraction.visitField(node, 'value'),
    ]),
  channel_type(extraction, node) {
    const item = extraction.visitField(node, 'value');
    return extraction.terms.stubInstance('container', [item, item]);
  },
  // Visits an anonymous struct. Named structs are definitions, and are visited with their `type_spec`.
  struct_type(extraction, node) {
    const { tree, terms } = extraction;
    const entries: [string, Term][] = [];
    const embedded: Term[] = [];
    for (const field of tree.children(tree.first(node))) {
      const names = tree.fields(field, 'name');
      const type = extraction.visitField(field, 'type');
      if (names.length === 0 && type !== UNKNOWN) embedded.push(type);
      for (const name of names.length > 0 ? names : [getTypeName(extraction, tree.field(field, 'type'))])
        if (name !== NONE) entries.push([tree.text(name), type]);
    }
    return terms.intersection([terms.record(entries), ...embedded]);
  },
};
