/** Handlers for calls and `new` expressions, including calls that declare tests. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { setBaseType } from './assignments.js';
import type { TypeScriptExtraction } from './extraction.js';
import { visitImportCall } from './imports.js';
import { isRequireFunction, recordModuleReference } from './module-references.js';
import { isContextSensitive } from './objects.js';

const TEST_CALLEE =
  /^(?:(?:Deno|t|QUnit|tap|test)\.)?(?:([fx]?it|x?test|specify|bench)|([fx]?describe|suite|context)|((?:before|after)(?:Each|All)?|setup|teardown))(?:\.(?:only|skip|todo|each|for|concurrent|sequential|serial|parallel|fails|failing|runIf|skipIf)\b|[(`]|$)/;
const GUARD_NAME = /^_?(is|has)[A-Z]/;
const MAX_TEST_CALLEE_LENGTH = 40;

function recordTest(extraction: TypeScriptExtraction, call: Node, callee: Node, args: Node[]): void {
  const { tree } = extraction;
  if (!args.some((argument) => extraction.isFunction(argument))) return;
  const match = TEST_CALLEE.exec(
    tree.source.slice(tree.start(callee), Math.min(tree.end(callee), tree.start(callee) + MAX_TEST_CALLEE_LENGTH)),
  );
  if (match?.[3]) extraction.addTest('hook', match[3], call);
  else if (match && !extraction.isFunction(args[0]!))
    extraction.addTest(
      match[1] ? 'case' : 'suite',
      extraction.getStringValue(args[0]!) ?? tree.text(args[0]!).slice(0, 100),
      call,
    );
}

/**
 * Models the built-in functions that merge or extend their arguments: `Object.assign`, `Object.create` and `inherits`.
 */
function inferPassThroughResult(
  extraction: TypeScriptExtraction,
  callee: Node,
  args: Node[],
  values: Term[],
): Term | undefined {
  const { tree, terms } = extraction;
  if (tree.end(callee) - tree.start(callee) > 'Object.assign'.length) return undefined;
  const name = tree.text(callee);
  if (name === 'Object.assign') return terms.intersection(values.toReversed());
  if (name === 'Object.create') return values[0];
  if (name === 'util.inherits' || name === 'inherits')
    setBaseType(extraction, args[0] ?? NONE, terms.instance(values[1] ?? UNKNOWN));
  return undefined;
}

function visitCallOrNew(extraction: TypeScriptExtraction, node: Node, calleeNode: Node, isNew: boolean): Term {
  const { tree, terms } = extraction;
  const unwrappedCallee = extraction.unwrap(calleeNode);
  const kind = tree.kind(unwrappedCallee);
  if (kind === 'import' || (!isNew && isRequireFunction(extraction, unwrappedCallee)))
    return visitImportCall(extraction, node, kind !== 'import');
  // `(f as T)()` is still a call of `f`.
  if (unwrappedCallee !== calleeNode) extraction.visit(tree.next(unwrappedCallee));
  const name =
    kind === 'member_expression'
      ? tree.field(unwrappedCallee, 'property')
      : kind === 'identifier' || kind === 'super'
        ? unwrappedCallee
        : NONE;
  const receiver = kind === 'member_expression' ? extraction.visit(tree.first(unwrappedCallee)) : UNKNOWN;
  const text = tree.text(name);
  let callee: Term;
  if (kind === 'super') callee = terms.classOf(extraction.receiver.base ?? UNKNOWN);
  else if (kind === 'identifier') callee = extraction.lookup(text);
  else callee = name ? terms.member(receiver, text) : extraction.visit(unwrappedCallee);

  const argumentList = tree.field(node, 'arguments');
  const args = tree.kind(argumentList) === 'template_string' ? [argumentList] : tree.children(argumentList);
  const typeArguments = extraction.visitEach(tree.field(node, 'type_arguments'));
  if (!isNew) recordTest(extraction, node, unwrappedCallee, args);
  recordModuleReference(extraction, node, unwrappedCallee, text, args);
  let values: Term[] = [];
  const call = extraction.visitArguments(
    args,
    (argument) => isContextSensitive(extraction, argument),
    (argumentTerms) => {
      values = argumentTerms;
      return isNew
        ? terms.construct(callee, argumentTerms, typeArguments)
        : terms.call(callee, argumentTerms, typeArguments);
    },
  );
  if (name && callee !== UNKNOWN) extraction.addReference('call', call, name, text);
  if (extraction.isTypeScript && GUARD_NAME.test(text)) extraction.guardCalls.set(node, call);
  if (kind === 'member_expression' && text === 'bind') return receiver;
  if (kind === 'member_expression' && (text === 'call' || text === 'apply'))
    return terms.prefer(terms.call(receiver), call);
  return inferPassThroughResult(extraction, unwrappedCallee, args, values) ?? call;
}

export const callHandlers: NodeHandlers<TypeScriptExtraction> = {
  call_expression(extraction, node) {
    const { tree } = extraction;
    // The grammar parses `await f<T>()` as a call of `await f`, and `!f!()` as a call of `!f`.
    const calleeNode = tree.first(node);
    const callee = tree.kind(calleeNode) === 'non_null_expression' ? tree.first(calleeNode) : calleeNode;
    if (tree.kind(callee) === 'await_expression')
      return extraction.terms.awaited(visitCallOrNew(extraction, node, tree.first(callee), false));
    return visitCallOrNew(
      extraction,
      node,
      tree.kind(callee) === 'unary_expression' ? tree.field(callee, 'argument') : callee,
      false,
    );
  },
  new_expression: (extraction, node) => visitCallOrNew(extraction, node, extraction.tree.first(node), true),
};
