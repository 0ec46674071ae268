/** Handlers for object and array literals. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import type { Node } from '../../syntax/syntax-tree.js';
import { defineMethod } from './classes.js';
import { INDEX_SIGNATURE, type ThisBinding, type TypeScriptExtraction } from './extraction.js';
import { defineValue, isDefinable } from './named-values.js';

/** The maximum number of leading elements from which the element type of an array literal is inferred. */
const MAX_SAMPLED_ELEMENTS = 8;

/** The parent of an object literal's functions: a prototype or the module. It defaults to the enclosing definition. */
interface MemberOwner {
  parent: number;
  flags: number;
  receiver?: ThisBinding;
}

export function visitObject(
  extraction: TypeScriptExtraction,
  node: Node,
  expected: Term,
  memberOwner?: MemberOwner,
): Term {
  const { tree, terms } = extraction;
  const entries: [string, Term][] = [];
  const spreads: Term[] = [];
  const isVariableValue =
    tree.kind(tree.parent(node)) !== 'arguments' && extraction.definitions[extraction.owner]?.kind === 'variable';
  const { parent, flags } = memberOwner ?? {
    parent: extraction.owner,
    flags: isVariableValue ? DefinitionFlag.Public : DefinitionFlag.Local,
  };
  let selfTerm = UNKNOWN;
  const getExpectedMemberType = (name: string) =>
    expected && terms.prefer(terms.member(expected, name), terms.member(expected, INDEX_SIGNATURE));
  const createFunctionContext = (name: string) => {
    selfTerm ||= terms.reserveTerm();
    return {
      receiver: memberOwner?.receiver ?? extraction.objectReceivers.get(node) ?? { value: selfTerm },
      expected: getExpectedMemberType(name),
    };
  };
  for (const property of tree.children(node)) {
    const kind = tree.kind(property);
    if (kind === 'spread_element') spreads.unshift(extraction.visit(tree.first(property)));
    else if (kind === 'shorthand_property_identifier')
      entries.push([tree.text(property), extraction.readIdentifier(property)]);
    else if (kind === 'method_definition') {
      const name = extraction.getPropertyName(tree.field(property, 'name'));
      entries.push([
        name,
        terms.definition(defineMethod(extraction, property, flags, createFunctionContext(name), parent)),
      ]);
    } else if (kind === 'pair') {
      const key = tree.first(property);
      const value = tree.next(key);
      const text = extraction.getPropertyName(key);
      if (tree.kind(key) === 'computed_property_name') extraction.visit(key);
      if (isDefinable(extraction, extraction.unwrap(value))) {
        entries.push([
          text,
          terms.definition(
            defineValue(
              extraction,
              extraction.unwrap(value),
              { kind: 'method', name: key, text, node: property, parent, flags },
              createFunctionContext(text),
            ),
          ),
        ]);
      } else
        entries.push([
          text,
          extraction.visitExpecting(
            value,
            expected && isContextSensitive(extraction, value) ? getExpectedMemberType(text) : UNKNOWN,
          ),
        ]);
    }
  }
  const object = terms.intersection([terms.record(entries), ...spreads]);
  if (selfTerm) terms.fillReserved(selfTerm, object);
  return object;
}

/**
 * Whether `node` is a function or a literal that contains a function, so that its type depends on the contextual type.
 */
export function isContextSensitive(extraction: TypeScriptExtraction, node: Node): boolean {
  const { tree } = extraction;
  const kind = tree.kind(node);
  if (kind !== 'object' && kind !== 'array') return extraction.isFunction(node);
  for (let descendant = node + 1; descendant < tree.getSubtreeEnd(node); descendant++)
    if (tree.kind(descendant) === 'formal_parameters' || tree.kind(descendant) === 'arrow_function') return true;
  return false;
}

function visitArray(extraction: TypeScriptExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const expectedItem = terms.item(extraction.getExpectedType(node));
  const items = tree.children(node).map((item) => extraction.visitExpecting(item, expectedItem));
  // The element type of an empty array is unknown.
  return terms.stubInstance('Array', [items.length > 0 ? terms.union(items.slice(0, MAX_SAMPLED_ELEMENTS)) : UNKNOWN]);
}

export const literalHandlers: NodeHandlers<TypeScriptExtraction> = {
  object: (extraction, node) => visitObject(extraction, node, extraction.getExpectedType(node)),
  array: visitArray,
  spread_element: (extraction, node) => extraction.terms.item(extraction.visit(extraction.tree.first(node))),
};
