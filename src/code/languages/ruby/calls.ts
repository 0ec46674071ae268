/** Handlers for calls, with or without a receiver, arguments or parentheses. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { EXTERNAL, NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { visitClassMacro } from './class-macros.js';
import { visitDynamicClass } from './constants.js';
import type { RubyExtraction } from './extraction.js';
import { getClassOrInstance, visitBlock } from './methods.js';
import { visitRequire } from './requires.js';
import { inferFactoryType, visitTestCall } from './specs.js';

const DYNAMIC_DISPATCH_METHOD = /^(send|public_send|__send__|try)$/;
const SELF_REBINDING_METHOD = /^(instance|class|module)_(eval|exec)$|^(draw|configure|define)$/;

/** Visits a block, or `&:name`, which calls that method on each yielded value. */
function visitBlockArgument(extraction: RubyExtraction, block: Node, name: string, expected: Term): Term {
  const { tree, terms, lexicalContext } = extraction;
  if (tree.kind(block) !== 'block_argument') {
    const self = SELF_REBINDING_METHOD.test(name)
      ? UNKNOWN
      : lexicalContext.isBody
        ? getClassOrInstance(extraction)
        : lexicalContext.self;
    return extraction.runInContext({ self }, () => visitBlock(extraction, block, expected));
  }
  const method = extraction.getLiteralText(tree.first(block));
  if (method === undefined) return extraction.visitChildren(block);
  const callTerm = terms.call(terms.member(terms.parameter(expected, 0), method, true));
  return terms.function({
    parameters: [],
    returns: extraction.addReference('call', callTerm, tree.first(block), method),
  });
}

/**
 * Visits the arguments of the call `node`, and returns the term that `build` creates. The block is modelled as the
 * first argument.
 */
function visitArguments(extraction: RubyExtraction, node: Node, name: string, build: (args: Term[]) => Term): Term {
  const { tree, terms } = extraction;
  const argumentNodes = extraction.listArguments(node);
  const block =
    tree.field(node, 'block') || (argumentNodes.find((candidate) => tree.kind(candidate) === 'block_argument') ?? NONE);
  const args = argumentNodes.filter((candidate) => candidate !== block).map((candidate) => extraction.visit(candidate));
  if (block === NONE) return build(args.length > 0 ? [NOTHING, ...args] : args);
  const reserved = terms.reserveTerm();
  const callTerm = build([visitBlockArgument(extraction, block, name, terms.expected(reserved, 0)), ...args]);
  terms.fillReserved(reserved, callTerm);
  return callTerm;
}

/** Resolves `name` as a call with an implicit receiver. */
function resolveImplicitCallee(extraction: RubyExtraction, name: string): Term {
  const { terms } = extraction;
  const member = terms.member(extraction.lexicalContext.self, name, true);
  if (extraction.scopes.findLocal(name)?.isLink) return extraction.lookup(name);
  if (!extraction.functions.has(name)) return member;
  return extraction.currentClass.definition < 0 ? terms.global(name, -1) : terms.prefer(member, terms.global(name, -1));
}

function visitNew(extraction: RubyExtraction, node: Node, token: Node, receiverNode: Node, receiver: Term): Term {
  const { tree, terms } = extraction;
  const isSelf = receiverNode === NONE || /^self(\.class)?$/.test(tree.text(receiverNode));
  const instance = visitArguments(extraction, node, 'new', (args) =>
    terms.construct(isSelf ? extraction.currentClass.classTerm : receiver, args),
  );
  // No reference is recorded for `new` on a call result, because name-based candidates would be unrelated constructors.
  if (isSelf || tree.kind(receiverNode) !== 'call') extraction.addReference('call', instance, token);
  return isSelf ? terms.self(extraction.currentClass.instance) : instance;
}

function visitSuper(extraction: RubyExtraction, node: Node, token: Node): Term {
  const { terms, currentClass } = extraction;
  const { method, isStatic } = extraction.lexicalContext;
  if (method === undefined || currentClass.definition < 0)
    return visitArguments(extraction, node, 'super', () => UNKNOWN);
  const superInstance = terms.super(terms.self(currentClass.instance));
  const inherited = terms.member(
    isStatic ? terms.classOf(currentClass.bases.at(-1) ?? UNKNOWN) : superInstance,
    method,
    true,
  );
  const callee = terms.prefer(inherited, EXTERNAL);
  return extraction.addReference(
    'call',
    visitArguments(extraction, node, 'super', (args) => terms.call(callee, args)),
    token,
  );
}

function visitCall(extraction: RubyExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const receiverNode = tree.field(node, 'receiver');
  let token = tree.field(node, 'method');
  let name = tree.text(token);
  if (name === 'super' && receiverNode === NONE) return visitSuper(extraction, node, token);
  if (visitTestCall(extraction, node, name)) return UNKNOWN;
  if (receiverNode === NONE && (visitRequire(extraction, node, name) || visitClassMacro(extraction, node, name)))
    return UNKNOWN;
  const instance =
    name === 'new' && tree.field(node, 'block') ? visitDynamicClass(extraction, node, NONE, node) : undefined;
  if (instance !== undefined) return instance;
  const receiver = receiverNode ? extraction.visit(receiverNode) : extraction.lexicalContext.self;
  if (name === 'new') return visitNew(extraction, node, token, receiverNode, receiver);
  if (name === 'class' && receiverNode) return terms.classOf(receiver);
  const first = extraction.listArguments(node)[0] ?? NONE;
  const dispatchedName =
    DYNAMIC_DISPATCH_METHOD.test(name) || name === 'method' ? extraction.getLiteralText(first) : undefined;
  if (dispatchedName && name === 'method')
    extraction.addReference('reference', terms.member(receiver, dispatchedName, true), first, dispatchedName);
  else if (dispatchedName) [token, name] = [first, dispatchedName];
  const callee = receiverNode ? terms.member(receiver, name, true) : resolveImplicitCallee(extraction, name);
  const result = visitArguments(extraction, node, name, (args) => terms.call(callee, args));
  if (token) extraction.addReference('call', result, token, name);
  if (receiverNode !== NONE) return result;
  return name === 'raise' || name === 'fail'
    ? NOTHING
    : terms.prefer(inferFactoryType(extraction, name, first), result);
}

/** Visits an identifier, which is a local variable or else a call without receiver and arguments. */
export function visitBareName(extraction: RubyExtraction, node: Node): Term {
  const name = extraction.tree.text(node);
  const variable = extraction.findVisibleLocal(name);
  if (variable) return extraction.scopes.getValue(variable);
  if (visitClassMacro(extraction, node, name)) return UNKNOWN;
  if (name === 'new') return visitNew(extraction, node, node, NONE, UNKNOWN);
  return extraction.addReference('call', extraction.terms.call(resolveImplicitCallee(extraction, name)), node);
}

export const callHandlers: NodeHandlers<RubyExtraction> = {
  call: visitCall,
  identifier: visitBareName,
  super: (extraction, node) => visitSuper(extraction, node, node),
  element_reference(extraction, node) {
    const [receiver = UNKNOWN] = extraction.visitEach(node);
    // `[]` has too many same-name candidates, so it is recorded as a reference and not as a call.
    return (
      receiver &&
      extraction.terms.call(
        extraction.addReference('reference', extraction.terms.member(receiver, '[]', true), node, '[]'),
      )
    );
  },
};
