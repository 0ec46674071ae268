/** Visits destructuring patterns. */

import { type Term, UNKNOWN } from '../../facts/terms.js';
import type { Node } from '../../syntax/syntax-tree.js';
import type { TypeScriptExtraction } from './extraction.js';

/** Calls `bind` with each name in `pattern` and the component of `value` that is bound to it. */
export function destructurePattern(
  extraction: TypeScriptExtraction,
  pattern: Node,
  value: Term,
  bind: (name: Node, value: Term) => void,
): void {
  const { tree, terms } = extraction;
  const readProperty = (key: Node) =>
    extraction.addReference('reference', terms.member(value, extraction.getPropertyName(key)), key);
  switch (tree.kind(pattern)) {
    case 'identifier':
    case 'shorthand_property_identifier_pattern':
      bind(pattern, value);
      break;
    case 'assignment_pattern':
    case 'object_assignment_pattern':
      destructurePattern(
        extraction,
        tree.field(pattern, 'left'),
        terms.prefer(value, extraction.visitField(pattern, 'right')),
        bind,
      );
      break;
    case 'rest_pattern':
      destructurePattern(extraction, tree.first(pattern), value, bind);
      break;
    case 'object_pattern':
      for (const element of tree.children(pattern)) {
        const key = tree.field(element, 'key') || tree.field(element, 'left') || element;
        if (tree.kind(key) === 'computed_property_name') extraction.visit(key);
        destructurePattern(
          extraction,
          tree.field(element, 'value') || element,
          tree.kind(element) === 'rest_pattern' ? value : readProperty(key),
          bind,
        );
      }
      break;
    case 'array_pattern':
      for (const element of tree.children(pattern)) {
        const index = tree.tokens(pattern, element).split(',').length - 1;
        destructurePattern(
          extraction,
          element,
          tree.kind(element) === 'rest_pattern' ? UNKNOWN : terms.item(value, index),
          bind,
        );
      }
      break;
    default:
      extraction.visit(pattern);
  }
}

/** Returns the names that `pattern` declares, without visiting its default values. */
export function listBoundNames(extraction: TypeScriptExtraction, pattern: Node): Node[] {
  const { tree } = extraction;
  const kind = tree.kind(pattern);
  if (kind === 'identifier' || kind === 'shorthand_property_identifier_pattern') return [pattern];
  const subpattern = tree.field(pattern, 'left') || tree.field(pattern, 'value');
  return (subpattern ? [subpattern] : tree.children(pattern)).flatMap((element) => listBoundNames(extraction, element));
}
