/** Handlers for calls and `new`, including the calls that declare Pest tests. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { PhpExtraction } from './extraction.js';

const PEST_FUNCTION = /^(?:(it|test|arch)|(describe)|((?:before|after)(?:Each|All)))$/;

function listArguments({ tree }: PhpExtraction, node: Node): Node[] {
  return tree
    .children(tree.childOfKind(node, 'arguments'))
    .map((argument) => tree.children(argument).at(-1) ?? argument);
}

const isClosure = (extraction: PhpExtraction, node: Node) =>
  /^(anonymous|arrow)_function$/.test(extraction.tree.kind(node));

function visitCall(extraction: PhpExtraction, node: Node, callee: Term, name: Node, isNew = false): Term {
  const args = listArguments(extraction, node);
  // `f(...)` is first-class callable syntax: it creates a closure, and is not a call.
  if (extraction.tree.kind(args[0] ?? NONE) === 'variadic_placeholder')
    return name ? extraction.addReference('reference', callee, name) : callee;
  const call = extraction.visitArguments(
    args,
    (argument) => isClosure(extraction, argument),
    (values) => (isNew ? extraction.terms.construct(callee, values) : extraction.terms.call(callee, values)),
  );
  return name && callee !== UNKNOWN ? extraction.addReference('call', call, name) : call;
}

function visitMethodCall(extraction: PhpExtraction, node: Node, receiver: Term): Term {
  const name = extraction.tree.field(node, 'name');
  if (extraction.tree.kind(name) === 'name')
    return visitCall(extraction, node, extraction.terms.member(receiver, extraction.tree.text(name), true), name);
  extraction.visit(name);
  return visitCall(extraction, node, UNKNOWN, NONE);
}

/** Visits the operand before `::`. */
export function visitScope(extraction: PhpExtraction, node: Node): Term {
  const rawName = extraction.tree.kind(node) === 'relative_scope' ? extraction.tree.text(node) : '';
  if (rawName) return rawName === 'parent' ? extraction.class.parent : extraction.self;
  return extraction.isName(node) ? extraction.readClass(node, 'reference') : extraction.visit(node);
}

function recordCallDeclarations(extraction: PhpExtraction, call: Node, name: string): void {
  const args = listArguments(extraction, call);
  const title = extraction.getStringValue(args[0] ?? NONE);
  if (name === 'define' && title && !extraction.scopes.isInFunction)
    extraction.define({
      kind: 'variable',
      name: args[0]!,
      text: title,
      node: extraction.tree.parent(call),
      flags: DefinitionFlag.Public,
      signature: `const ${title}`,
    });
  const match = args.some((argument) => isClosure(extraction, argument)) && PEST_FUNCTION.exec(name);
  if (match && (match[3] || title !== undefined))
    extraction.addTest(match[1] ? 'case' : match[2] ? 'suite' : 'hook', title ?? name, call);
}

const visitMemberCall = (extraction: PhpExtraction, node: Node) =>
  visitMethodCall(extraction, node, extraction.visitField(node, 'object'));

export const callHandlers: NodeHandlers<PhpExtraction> = {
  member_call_expression: visitMemberCall,
  nullsafe_member_call_expression: visitMemberCall,
  scoped_call_expression: (extraction, node) =>
    visitMethodCall(extraction, node, visitScope(extraction, extraction.tree.field(node, 'scope'))),
  function_call_expression(extraction, node) {
    const callee = extraction.tree.field(node, 'function');
    if (!extraction.isName(callee)) return visitCall(extraction, node, extraction.visit(callee), NONE);
    recordCallDeclarations(extraction, node, extraction.tree.text(callee));
    return visitCall(
      extraction,
      node,
      extraction.resolveValueName(extraction.tree.text(callee), 'function'),
      extraction.getLastSegment(callee),
    );
  },
  object_creation_expression(extraction, node) {
    const type =
      extraction.tree.children(node).find((child) => extraction.tree.kind(child) !== 'attribute_list') ?? NONE;
    if (!extraction.isName(type))
      return visitCall(
        extraction,
        extraction.tree.kind(type) === 'anonymous_class' ? type : node,
        extraction.visit(type),
        NONE,
        true,
      );
    const instance = visitCall(
      extraction,
      node,
      extraction.resolveClassName(extraction.tree.text(type)),
      extraction.getLastSegment(type),
      true,
    );
    return extraction.tree.text(type) === 'static' ? extraction.self : instance;
  },
};
