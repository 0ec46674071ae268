/**
 * Resolves type syntax. The grammar uses one node kind for type names and variables, so callers must invoke
 * `resolveType` explicitly.
 */
import type { NodeHandlers } from '../../facts/extractor.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { StaticExtraction } from '../shared/static-extraction.js';

const PREDEFINED_TYPES = new Map(
  Object.entries({ string: 'String', object: 'Object', bool: 'boolean_', nint: 'long_', nuint: 'ulong_' }),
);

/** Returns `name` without its type arguments: `C` for `C<D>`. */
export function getSimpleName({ tree }: StaticExtraction, name: Node): Node {
  return tree.kind(name) === 'generic_name' ? tree.first(name) : name;
}

/** Returns the last segment of the qualified name `type`: `C<D>` for `A.B.C<D>`. */
export function getLastSegment({ tree }: StaticExtraction, type: Node): Node {
  return /qualified_name$/.test(tree.kind(type)) ? tree.field(type, 'name') : type;
}

export function resolveTypeArguments(extraction: StaticExtraction, name: Node): Term[] {
  const { tree } = extraction;
  return tree.kind(name) === 'generic_name'
    ? tree.children(tree.next(tree.first(name))).map((child) => resolveType(extraction, child))
    : [];
}

/** Resolves `type` to the class or namespace itself, not to an instance of it. */
export function resolveClassName(extraction: StaticExtraction, type: Node, typeNode = type, suffix = ''): Term {
  const { tree, terms } = extraction;
  const last = getLastSegment(extraction, type);
  const list = tree.kind(last) === 'generic_name' ? tree.next(tree.first(last)) : NONE;
  const arity = list === NONE ? 0 : tree.tokens(list).split(',').length;
  const qualifier =
    last === type
      ? undefined
      : tree.text(tree.first(type)) === 'global'
        ? terms.namespace('')
        : resolveClassName(extraction, tree.first(type));
  const name = getSimpleName(extraction, last);
  return extraction.readType(name, arity, typeNode, qualifier, tree.text(name) + suffix);
}

/** Creates a tuple type whose `items` are accessible by position (`Item1`) and by name. */
export function createTupleType({ terms }: StaticExtraction, items: [name: string, value: Term][]): Term {
  return terms.record([
    ...items.map(([, value], index): [string, Term] => [`Item${index + 1}`, value]),
    ...items.filter(([name]) => name),
  ]);
}

/** Returns an instance of the type `node`, or `UNKNOWN` for `var`. */
export function resolveType(extraction: StaticExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  switch (tree.kind(node)) {
    case 'identifier':
      return tree.text(node) === 'dynamic' ? UNKNOWN : terms.instance(resolveClassName(extraction, node));
    case 'generic_name':
    case 'qualified_name':
    case 'alias_qualified_name':
      return terms.instance(
        resolveClassName(extraction, node),
        resolveTypeArguments(extraction, getLastSegment(extraction, node)),
      );
    case 'predefined_type': {
      const text = tree.text(node);
      return text === 'void' ? NOTHING : terms.stubInstance(PREDEFINED_TYPES.get(text) ?? `${text}_`);
    }
    case 'array_type':
      extraction.visitField(node, 'rank');
      return terms.stubInstance('Array_', [resolveType(extraction, tree.first(node))]);
    case 'tuple_type':
      return createTupleType(
        extraction,
        tree
          .children(node)
          .map((child) => [tree.text(tree.field(child, 'name')), resolveType(extraction, tree.first(child))]),
      );
    case 'nullable_type':
    case 'ref_type':
    case 'scoped_type':
    case 'pointer_type':
      return resolveType(extraction, tree.first(node));
    default:
      return UNKNOWN;
  }
}

/** Resolves the `type` field of `node`. */
export function resolveDeclaredType(extraction: StaticExtraction, node: Node): Term {
  return resolveType(extraction, extraction.tree.field(node, 'type'));
}

export function declareTypeParameters(extraction: StaticExtraction, node: Node): Term[] {
  const { tree } = extraction;
  const list = tree.childOfKind(node, 'type_parameter_list');
  if (list === NONE) return [];
  const clauses = tree.children(node).filter((child) => tree.kind(child) === 'type_parameter_constraints_clause');
  const parameters = tree.children(list).map((parameter) => {
    const name = tree.field(parameter, 'name');
    const clause = clauses.find((child) => tree.text(tree.first(child)) === tree.text(name)) ?? NONE;
    return { name, bounds: tree.children(clause).filter((constraint) => tree.field(constraint, 'type') !== NONE) };
  });
  return extraction.declareTypeParameters(parameters, extraction.terms.stubInstance('Object'));
}

export const typeHandlers: NodeHandlers<StaticExtraction> = {
  generic_name: resolveType,
  qualified_name: resolveType,
  alias_qualified_name: (extraction, node) => resolveClassName(extraction, node),
  predefined_type: resolveType,
  array_type: resolveType,
  tuple_type: resolveType,
  nullable_type: resolveType,
  type_parameter_constraint: resolveDeclaredType,
};
