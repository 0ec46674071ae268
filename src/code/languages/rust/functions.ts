/** Handlers for functions, methods and closures. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { EXTERNAL, NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { defineItem } from './definitions.js';
import type { RustExtraction } from './extraction.js';
import { getSelfTypeNode } from './impls.js';
import { bindPattern } from './patterns.js';
import { declareGenerics } from './types.js';

function isReceiver(extraction: RustExtraction, parameter: Node): boolean {
  return (
    extraction.tree.kind(parameter) === 'self_parameter' ||
    extraction.tree.kind(extraction.tree.field(parameter, 'pattern')) === 'self'
  );
}

function visitBody(extraction: RustExtraction, body: Node, expected: Term): Term {
  const { expectedReturn } = extraction;
  extraction.expectedReturn = expected;
  const result = extraction.visitExpecting(body, expected);
  extraction.expectedReturn = expectedReturn;
  return result;
}

/**
 * A call of an associated function, such as `Wrapper::new(value)`, also infers the type parameters of its `impl` block.
 */
function redeclareImplGenerics(extraction: RustExtraction): Term[] {
  if (
    extraction.tree.kind(extraction.enclosingItem) !== 'impl_item' ||
    extraction.tree.field(extraction.enclosingItem, 'type_parameters') === NONE
  )
    return [];
  const parameters = declareGenerics(extraction, extraction.enclosingItem);
  if (parameters.length > 0) extraction.self = extraction.visit(getSelfTypeNode(extraction, extraction.enclosingItem));
  return parameters;
}

function visitFunction(extraction: RustExtraction, node: Node, parameterNodes: Node[], isStatic: boolean): Term {
  const { tree, terms } = extraction;
  const implParameters = isStatic ? redeclareImplGenerics(extraction) : [];
  const typeParameters = [...declareGenerics(extraction, node), ...implParameters];
  const parameters: Term[] = [];
  for (const parameter of parameterNodes) {
    const type = extraction.visitField(parameter, 'type');
    if (isReceiver(extraction, parameter)) extraction.declareLocal('self', type || extraction.self);
    else if (tree.kind(parameter) === 'parameter') {
      bindPattern(extraction, tree.field(parameter, 'pattern'), type);
      parameters.push(type);
    }
  }
  const returnTypeNode = tree.field(node, 'return_type');
  const result = returnTypeNode === NONE ? EXTERNAL : extraction.visit(returnTypeNode);
  visitBody(extraction, tree.field(node, 'body'), result);
  const isAsync = tree.text(tree.childOfKind(node, 'function_modifiers')).includes('async');
  return terms.function({
    parameters,
    typeParameters,
    returns: isAsync ? terms.stubInstance('Future', [result]) : result,
  });
}

function visitFunctionItem(extraction: RustExtraction, node: Node): void {
  const { tree } = extraction;
  const enclosingKind = extraction.definitions[extraction.owner]?.kind;
  const isMethod = enclosingKind === 'extension' || enclosingKind === 'trait';
  const parameterNodes = tree.children(tree.field(node, 'parameters'));
  const isStatic = isMethod && !parameterNodes.some((parameter) => isReceiver(extraction, parameter));
  const isEntryPoint = extraction.owner < 0 && tree.text(tree.field(node, 'name')) === 'main';
  const flags =
    (isStatic ? DefinitionFlag.Static : 0) |
    (tree.field(node, 'body') ? 0 : DefinitionFlag.Abstract) |
    (isEntryPoint ? DefinitionFlag.ExternallyInvoked : 0);
  const definition = defineItem(extraction, isMethod ? 'method' : 'function', node, flags);
  const { self } = extraction;
  extraction.definitions[definition]!.value = extraction.visitInside(definition, () =>
    extraction.scopes.runInFunction(() => visitFunction(extraction, node, parameterNodes, isStatic)),
  );
  extraction.self = self;
}

function visitClosure(extraction: RustExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const expected = extraction.getExpectedType(node);
  return extraction.scopes.runInBlock(() => {
    const list = tree.field(node, 'parameters');
    const parameters = tree.children(list).map((parameter) => {
      const hasAnnotation = tree.kind(parameter) === 'parameter';
      const declaredType = hasAnnotation ? extraction.visitField(parameter, 'type') : UNKNOWN;
      const type = declaredType || terms.parameter(expected, extraction.getListPosition(list, parameter));
      bindPattern(extraction, hasAnnotation ? tree.field(parameter, 'pattern') : parameter, type);
      return type;
    });
    const declaredType = extraction.visitField(node, 'return_type');
    const result = visitBody(extraction, tree.field(node, 'body'), declaredType);
    return terms.function({ parameters, returns: declaredType || result });
  });
}

export const functionHandlers: NodeHandlers<RustExtraction> = {
  function_item: visitFunctionItem,
  function_signature_item: visitFunctionItem,
  closure_expression: visitClosure,
  return_expression(extraction, node) {
    extraction.visitExpecting(extraction.tree.first(node), extraction.expectedReturn);
    return NOTHING;
  },
};
