/** Resolves type syntax to terms. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { type StaticExtraction, trimTrailingWildcards } from '../shared/static-extraction.js';

/** Returns the name token of the class type `type`: `C` in `a.b.C<D>`. */
export function getTypeName({ tree }: StaticExtraction, type: Node): Node {
  let name = type;
  while (tree.first(name) !== NONE)
    name = tree.kind(name) === 'generic_type' ? tree.first(name) : tree.children(name).at(-1)!;
  return name;
}

/** Resolves `node` to the class itself, not to an instance of it. */
export function resolveClassName(extraction: StaticExtraction, node: Node, typeNode = node): Term {
  const { tree } = extraction;
  if (tree.kind(node) === 'generic_type') return resolveClassName(extraction, tree.first(node), typeNode);
  if (tree.kind(node) !== 'scoped_type_identifier')
    return extraction.readType(getTypeName(extraction, node), -1, typeNode);
  let start = node;
  while (tree.kind(start) === 'scoped_type_identifier' || tree.kind(start) === 'generic_type')
    start = tree.first(start);
  let term = extraction.readType(start, -1, start);
  while (start !== node) {
    start = tree.parent(start);
    if (tree.kind(start) !== 'generic_type')
      term = extraction.readType(getTypeName(extraction, start), -1, start === node ? typeNode : start, term);
  }
  return term;
}

export function visitTypeArguments(extraction: StaticExtraction, node: Node): Term[] {
  return trimTrailingWildcards(extraction.visitEach(extraction.tree.childOfKind(node, 'type_arguments')));
}

export function createArrayType(extraction: StaticExtraction, element: Term, dimensions: Node): Term {
  let type = element;
  if (dimensions !== NONE)
    for (const character of extraction.tree.tokens(dimensions))
      if (character === '[') type = extraction.terms.stubInstance('Array_', [type]);
  return type;
}

export function declareTypeParameters(extraction: StaticExtraction, node: Node): Term[] {
  const { tree } = extraction;
  const list = tree.field(node, 'type_parameters');
  if (list === NONE) return [];
  const parameters = tree.children(list).map((parameter) => ({
    name: tree.childOfKind(parameter, 'type_identifier'),
    bounds: tree.children(tree.childOfKind(parameter, 'type_bound')),
  }));
  return extraction.declareTypeParameters(parameters, extraction.terms.stubInstance('Object'));
}

const resolvePrimitiveType = (extraction: StaticExtraction, node: Node) =>
  extraction.terms.stubInstance(`${extraction.tree.text(node)}_`);
const visitLastChild = (extraction: StaticExtraction, node: Node) => extraction.visitEach(node).at(-1);

export const typeHandlers: NodeHandlers<StaticExtraction> = {
  type_identifier: (extraction, node) =>
    extraction.tree.text(node) === 'var' ? UNKNOWN : extraction.terms.instance(extraction.readType(node, -1, node)),
  scoped_type_identifier: (extraction, node) => extraction.terms.instance(resolveClassName(extraction, node)),
  generic_type: (extraction, node) =>
    extraction.terms.instance(resolveClassName(extraction, node), visitTypeArguments(extraction, node)),
  array_type: (extraction, node) =>
    createArrayType(extraction, extraction.visitField(node, 'element'), extraction.tree.field(node, 'dimensions')),
  annotated_type: visitLastChild,
  wildcard: visitLastChild,
  catch_type: (extraction, node) => extraction.terms.union(extraction.visitEach(node)),
  integral_type: resolvePrimitiveType,
  floating_point_type: resolvePrimitiveType,
  boolean_type: resolvePrimitiveType,
  void_type: () => NOTHING,
};
