/** Handlers for calls, lambdas and method references. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { StaticExtraction } from '../shared/static-extraction.js';
import { declareParameters } from './members.js';
import { visitTypeArguments } from './types.js';

/**
 * Visits the arguments of `node`, builds the call term with `build`, and records it as a reference at the token `name`.
 */
export function visitCall(extraction: StaticExtraction, node: Node, name: Node, build: (args: Term[]) => Term): Term {
  const { tree } = extraction;
  const args = tree.children(tree.field(node, 'arguments'));
  const call = extraction.visitArguments(args, (argument) => tree.kind(argument) === 'lambda_expression', build);
  return extraction.addReference('call', call, name);
}

function visitLambda(extraction: StaticExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const expected = extraction.getExpectedType(node);
  const list = tree.field(node, 'parameters');
  const body = tree.field(node, 'body');
  const declareUntypedParameter = (name: Node, index: number) => {
    extraction.declareLocal(name, terms.parameter(expected, index));
    return UNKNOWN;
  };
  return extraction.scopes.runInFunction(() => {
    const parameters =
      tree.kind(list) === 'formal_parameters'
        ? declareParameters(extraction, list).parameters
        : (tree.kind(list) === 'identifier' ? [list] : tree.children(list)).map(declareUntypedParameter);
    const returns = extraction.visitBody(body, tree.kind(body) === 'block', expected && terms.call(expected));
    return terms.function({ parameters, returns });
  });
}

export const callHandlers: NodeHandlers<StaticExtraction> = {
  method_invocation(extraction, node) {
    const { tree, terms } = extraction;
    const object = tree.field(node, 'object');
    const name = tree.field(node, 'name');
    const text = tree.text(name);
    const callee =
      object === NONE
        ? terms.global(text, extraction.context, true)
        : terms.member(extraction.visit(object), text, true);
    const typeArguments = visitTypeArguments(extraction, node);
    return visitCall(extraction, node, name, (args) => terms.call(callee, args, typeArguments));
  },
  explicit_constructor_invocation(extraction, node) {
    const { tree, terms } = extraction;
    const keyword = tree.field(node, 'constructor');
    extraction.visitField(node, 'object');
    const type = terms.classOf(tree.kind(keyword) === 'this' ? extraction.self : extraction.firstBase);
    visitCall(extraction, node, keyword, (args) => terms.construct(type, args));
  },
  lambda_expression: visitLambda,
  method_reference(extraction, node) {
    const { tree, terms } = extraction;
    const parts = tree.children(node);
    const qualifier = extraction.visit(parts[0]!);
    const name = parts.at(-1)!;
    if (parts.length > 1 && tree.kind(name) === 'identifier')
      return extraction.addReference('reference', terms.member(qualifier, tree.text(name), true), name);
    return terms.function({
      parameters: [UNKNOWN],
      requiredCount: 0,
      isVariadic: true,
      returns: terms.instance(qualifier),
    });
  },
};
