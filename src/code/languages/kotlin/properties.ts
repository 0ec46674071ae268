/** Handlers for properties and local variables. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { KotlinExtraction } from './extraction.js';
import { defineDeclaration, readModifiers } from './modifiers.js';
import { declareTypeParameters, findTypeChild, isType } from './types.js';

const NON_INITIALIZER_KINDS = new Set(['getter', 'setter', 'type_constraints']);

/** Declares `name: Type` or the destructuring `(a, b)`, initialized with `value`. */
export function declareVariables(extraction: KotlinExtraction, target: Node, value: Term): void {
  const { tree, terms } = extraction;
  if (tree.kind(target) !== 'multi_variable_declaration')
    extraction.declareLocal(
      tree.childOfKind(target, 'identifier'),
      extraction.visit(findTypeChild(extraction, target)) || value,
    );
  else
    for (const [index, part] of tree.children(target).entries())
      declareVariables(extraction, part, terms.invoke(value, `component${index + 1}`));
}

/** Returns the value after `=`, or the result of a delegate's `getValue`. */
function visitInitializer(extraction: KotlinExtraction, target: Node, declaredType: Term): Term {
  const { tree } = extraction;
  let value = tree.next(target);
  while (NON_INITIALIZER_KINDS.has(tree.kind(value))) value = tree.next(value);
  if (tree.kind(value) === 'property_delegate')
    return extraction.terms.invoke(extraction.visit(tree.first(value)), 'getValue', [UNKNOWN, UNKNOWN]);
  const term = extraction.visitExpecting(value, declaredType);
  return term === NOTHING ? UNKNOWN : term;
}

/** Returns the value of an expression body. */
export function visitFunctionBody(extraction: KotlinExtraction, body: Node, returns: Term): Term {
  const { expectedReturn } = extraction;
  extraction.expectedReturn = returns;
  const value = extraction.visitExpecting(extraction.tree.first(body), returns);
  extraction.expectedReturn = expectedReturn;
  return value;
}

function visitAccessor(extraction: KotlinExtraction, accessor: Node, type: Term): Term {
  if (accessor === NONE) return UNKNOWN;
  return extraction.scopes.runInFunction(() => {
    extraction.scopes.assign(extraction.scopes.declare('field', type), type);
    extraction.declareLocal(extraction.tree.childOfKind(accessor, 'identifier'), type);
    return visitFunctionBody(extraction, extraction.tree.childOfKind(accessor, 'function_body'), type);
  });
}

/** Visits the receiver type of an extension, if any, and binds `this` to it. */
export function visitReceiver(
  extraction: KotlinExtraction,
  definition: number,
  node: Node,
  name: Node,
): Term | undefined {
  const typeNode = findTypeChild(extraction, node);
  if (typeNode === NONE || typeNode > name || !isType(extraction, typeNode)) return undefined;
  const [fact, receiver] = [extraction.definitions[definition]!, extraction.visit(typeNode)];
  fact.flags |= DefinitionFlag.Extends;
  fact.bases = extraction.terms.list([receiver]);
  extraction.addReceiver(fact.name, receiver);
  return receiver;
}

function visitProperty(extraction: KotlinExtraction, node: Node, target: Node): void {
  const { tree } = extraction;
  const [modifiers, name] = [readModifiers(extraction, node), tree.childOfKind(target, 'identifier')];
  const definition = defineDeclaration(
    extraction,
    { kind: extraction.owner < 0 ? 'variable' : 'property', name, node, flags: modifiers.flags },
    tree.next(target),
  );
  const fact = extraction.definitions[definition]!;
  fact.value = extraction.visitInside(definition, () =>
    extraction.runInBlock(() => {
      extraction.visit(modifiers.node);
      declareTypeParameters(extraction, node);
      visitReceiver(extraction, definition, node, name);
      const declaredType = extraction.visit(findTypeChild(extraction, target));
      const initialValue = extraction.runInInitializer(() => visitInitializer(extraction, target, declaredType));
      const getterType = visitAccessor(extraction, tree.childOfKind(node, 'getter'), declaredType || initialValue);
      visitAccessor(extraction, tree.childOfKind(node, 'setter'), declaredType || initialValue);
      return declaredType || initialValue || getterType;
    }),
  );
  if (!(fact.flags & DefinitionFlag.Extends)) extraction.bindUnlessMember(definition);
}

export const propertyHandlers: NodeHandlers<KotlinExtraction> = {
  property_declaration(extraction, node) {
    const { tree } = extraction;
    const target =
      tree.childOfKind(node, 'variable_declaration') || tree.childOfKind(node, 'multi_variable_declaration');
    if (target === NONE) return;
    if (
      extraction.owner === extraction.context &&
      /^(source_file|class_body|enum_class_body)$/.test(tree.kind(tree.parent(node)))
    )
      visitProperty(extraction, node, target);
    else {
      extraction.visit(tree.childOfKind(node, 'modifiers'));
      declareVariables(
        extraction,
        target,
        visitInitializer(extraction, target, extraction.visit(findTypeChild(extraction, target))),
      );
    }
  },
};
