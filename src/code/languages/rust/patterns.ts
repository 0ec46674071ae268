/** Binds the variables of patterns, and infers their types. */

import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { isCapitalized, type RustExtraction } from './extraction.js';
import { getLastSegment, isScoped, visitPath, visitPrefix } from './paths.js';

type TypedSubpattern = [pattern: Node, type: Term];

const PAYLOAD_MEMBERS = new Map([
  ['Some', '__value'],
  ['Ok', '__value'],
  ['Err', '__error'],
]);

/** Returns the `Enum` node of `Enum::Variant`, or `NONE`. */
export function findEnumPath(extraction: RustExtraction, path: Node): Node {
  const prefix = isScoped(extraction, path) ? extraction.tree.field(path, 'path') : NONE;
  return isCapitalized(extraction.tree.text(getLastSegment(extraction, prefix))) ? prefix : NONE;
}

/**
 * Returns the term in which the fields of a struct or variant are looked up. `scrutinee` takes precedence, because it
 * has the type arguments.
 */
function resolveFieldContainer(extraction: RustExtraction, path: Node, scrutinee: Term): Term {
  const { terms } = extraction;
  const intersectTypeWithScrutinee = (type: Term) =>
    scrutinee === UNKNOWN ? type : terms.intersection([scrutinee, type]);
  const resolvedPath = visitPath(
    extraction,
    extraction.tree.kind(path) === 'generic_type' ? extraction.tree.first(path) : path,
    'reference',
  );
  const enumPath = findEnumPath(extraction, path);
  if (enumPath === NONE) return intersectTypeWithScrutinee(terms.instance(resolvedPath));
  return terms.member(
    intersectTypeWithScrutinee(terms.instance(visitPrefix(extraction, enumPath))),
    extraction.getIdentifierText(getLastSegment(extraction, path)),
  );
}

/** Elements after `..` are indexed from the end, and the length is unknown, so their types are `UNKNOWN`. */
function listPositionalSubpatterns(
  extraction: RustExtraction,
  node: Node,
  getElementType: (index: number) => Term,
): TypedSubpattern[] {
  let isPastRest = false;
  return extraction.tree.children(node).flatMap((child): TypedSubpattern[] => {
    isPastRest ||= extraction.tree.kind(child) === 'remaining_field_pattern';
    if (extraction.tree.fieldName(child) === 'type') return [];
    return [[child, isPastRest ? UNKNOWN : getElementType(extraction.getListPosition(node, child))]];
  });
}

function visitTupleStructPattern(extraction: RustExtraction, node: Node, scrutinee: Term): TypedSubpattern[] {
  const { tree, terms } = extraction;
  const path = tree.field(node, 'type');
  const payload = PAYLOAD_MEMBERS.get(tree.text(path));
  if (payload) return listPositionalSubpatterns(extraction, node, () => scrutinee && terms.member(scrutinee, payload));
  const fieldContainer = resolveFieldContainer(extraction, path, scrutinee);
  const isVariant = findEnumPath(extraction, path) !== NONE;
  // Destructuring a tuple struct depends on its constructor's parameters, so it is recorded as a call.
  const resolvedPath = isVariant ? UNKNOWN : visitPath(extraction, path, 'reference');
  if (resolvedPath && tree.text(path) !== 'Self')
    extraction.addReference('call', terms.call(resolvedPath), getLastSegment(extraction, path));
  return listPositionalSubpatterns(extraction, node, (index) =>
    isVariant
      ? terms.parameter(fieldContainer, index)
      : terms.prefer(terms.parameter(resolvedPath, index), terms.member(fieldContainer, String(index))),
  );
}

function visitStructPattern(extraction: RustExtraction, node: Node, scrutinee: Term): TypedSubpattern[] {
  const { tree } = extraction;
  const fieldContainer = resolveFieldContainer(extraction, tree.field(node, 'type'), scrutinee);
  return tree.children(node).flatMap((field): TypedSubpattern[] => {
    if (tree.kind(field) !== 'field_pattern') return [];
    const name = tree.field(field, 'name');
    return [
      [
        tree.field(field, 'pattern') || name,
        extraction.addReference(
          'reference',
          extraction.terms.member(fieldContainer, extraction.getIdentifierText(name)),
          name,
        ),
      ],
    ];
  });
}

function listSubpatterns(extraction: RustExtraction, node: Node, type: Term): TypedSubpattern[] {
  const { tree, terms } = extraction;
  switch (tree.kind(node)) {
    case 'tuple_struct_pattern':
      return visitTupleStructPattern(extraction, node, type);
    case 'struct_pattern':
      return visitStructPattern(extraction, node, type);
    case 'tuple_pattern':
      if (!tree.tokens(node).includes(',')) return [[tree.first(node), type]];
      return listPositionalSubpatterns(extraction, node, (index) => type && terms.member(type, String(index)));
    case 'slice_pattern':
      return tree.children(node).map((child) => [child, tree.text(child).endsWith('..') ? type : terms.item(type)]);
    case 'or_pattern':
    case 'ref_pattern':
    case 'mut_pattern':
    case 'reference_pattern':
    case 'captured_pattern':
      return tree.children(node).map((child) => [child, type]);
    default:
      extraction.visit(node);
      return [];
  }
}

/** Declares the variables of `pattern` in the current scope. A capitalized name is a constant or a variant. */
export function bindPattern(extraction: RustExtraction, pattern: Node, type: Term): void {
  const { tree } = extraction;
  const pending: TypedSubpattern[] = [[pattern, type]];
  for (const [node, scrutinee] of pending) {
    const kind = tree.kind(node);
    const name =
      kind === 'identifier' || kind === 'shorthand_field_identifier' ? extraction.getIdentifierText(node) : '';
    if (name && !isCapitalized(name)) extraction.declareLocal(name, scrutinee);
    else pending.push(...listSubpatterns(extraction, node, scrutinee));
  }
}
