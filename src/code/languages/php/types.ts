/** Resolves native type declarations, each to an instance of the type. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { EXTERNAL, NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import type { Node } from '../../syntax/syntax-tree.js';
import type { PhpExtraction } from './extraction.js';

/**
 * Returns the term of the primitive type `name`, or undefined for a class name. Scalars have no members, so unions omit
 * them, like null.
 */
export function resolvePrimitiveType(name: string): Term | undefined {
  if (/^(null|void|never|false|true|bool(ean)?|int(eger)?|float|double|string|scalar|numeric)$/i.test(name))
    return NOTHING;
  if (/^(mixed|object|callable|array|iterable)$/i.test(name)) return UNKNOWN;
  return name === 'resource' ? EXTERNAL : undefined;
}

const visitUnionType = (extraction: PhpExtraction, node: Node) => extraction.terms.union(extraction.visitEach(node));

export const typeHandlers: NodeHandlers<PhpExtraction> = {
  named_type: (extraction, node) =>
    extraction.tree.text(node) === 'static'
      ? extraction.self
      : extraction.terms.instance(extraction.readClass(extraction.tree.first(node), 'type')),
  primitive_type: (extraction, node) =>
    extraction.tree.text(node) === 'static' ? extraction.self : resolvePrimitiveType(extraction.tree.text(node)),
  optional_type: visitUnionType,
  union_type: visitUnionType,
  type_list: visitUnionType,
  disjunctive_normal_form_type: visitUnionType,
  intersection_type: (extraction, node) => extraction.terms.intersection(extraction.visitEach(node)),
};
