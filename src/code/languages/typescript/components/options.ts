/** Models Vue's Options API, in which `this` and the template expose the merged members of several objects. */

import type { Term } from '../../../facts/terms.js';
import { NONE, type Node } from '../../../syntax/syntax-tree.js';
import type { TypeScriptExtraction } from '../extraction.js';

/** Returns the object in `export default {…}` or `export default defineComponent({…})`, or else `NONE`. */
export function findOptionsObject(extraction: TypeScriptExtraction, statement: Node): Node {
  const { tree } = extraction;
  const value = tree.kind(statement) === 'export_statement' ? extraction.unwrap(tree.field(statement, 'value')) : NONE;
  const options = tree.first(tree.field(value, 'arguments')) || value;
  return tree.kind(options) === 'object' ? options : NONE;
}

function createInstanceType({ terms }: TypeScriptExtraction, options: Term): Term {
  const memberGroups = ['methods', 'computed', 'components'].map((name) => terms.member(options, name));
  return terms.intersection([...memberGroups, ...['data', 'setup'].map((name) => terms.invoke(options, name))]);
}

/** Returns the term for the component's instance. */
export function visitOptions(extraction: TypeScriptExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const receiver = { value: terms.reserveTerm() };
  const properties = tree.children(node);
  for (const object of [node, ...properties.map((property) => tree.field(property, 'value'))])
    extraction.objectReceivers.set(object, receiver);
  const options = extraction.visit(node);
  const mixinsProperty = properties.find((property) => tree.text(tree.field(property, 'key')) === 'mixins') ?? NONE;
  const mixins = tree.children(tree.field(mixinsProperty, 'value')).map((mixin) => extraction.lookup(tree.text(mixin)));
  terms.fillReserved(
    receiver.value,
    terms.intersection([options, ...mixins].map((source) => createInstanceType(extraction, source))),
  );
  return receiver.value;
}
