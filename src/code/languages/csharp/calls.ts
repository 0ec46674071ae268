/** Handlers for calls, member access and object creation. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { StaticExtraction } from '../shared/static-extraction.js';
import {
  getLastSegment,
  getSimpleName,
  resolveClassName,
  resolveDeclaredType,
  resolveType,
  resolveTypeArguments,
} from './types.js';

const CONTEXTUALLY_TYPED_KINDS = /^(lambda|anonymous_method|implicit_object_creation|declaration)_expression$/;

function visitArguments(extraction: StaticExtraction, list: Node, build: (args: Term[]) => Term): Term {
  const { tree, terms } = extraction;
  const argumentNodes = tree.children(list);
  const labels = argumentNodes.map((argument) => tree.field(argument, 'name'));
  // The grammar has no named node for `this`, so the argument node is visited instead.
  const values = argumentNodes.map(
    (argument, index) => (labels[index] ? tree.next(labels[index]) : tree.first(argument)) || argument,
  );
  return extraction.visitArguments(
    values,
    (value) => CONTEXTUALLY_TYPED_KINDS.test(tree.kind(value)),
    (args) => build(args.map((arg, index) => (labels[index] ? terms.labelled(tree.text(labels[index]), arg) : arg))),
  );
}

/** Visits the argument `list`, builds the call term with `build`, and records it as a reference at the token `name`. */
export function visitCall(
  extraction: StaticExtraction,
  list: Node,
  name: Node,
  build: (args: Term[]) => Term,
  text?: string,
): Term {
  return extraction.addReference('call', visitArguments(extraction, list, build), name, text);
}

/** Returns the member name node of `a.b` or `a?.b`. */
function getMemberName({ tree }: StaticExtraction, node: Node): Node {
  const isConditional = tree.kind(node) === 'conditional_access_expression';
  return isConditional || tree.kind(node) === 'member_access_expression'
    ? tree.field(isConditional ? tree.next(tree.first(node)) : node, 'name')
    : NONE;
}

function visitReceiver(extraction: StaticExtraction, access: Node): Term {
  if (extraction.tree.kind(extraction.tree.first(access)) === 'predefined_type')
    return extraction.terms.classOf(extraction.visit(extraction.tree.first(access)));
  const keyword = extraction.tree.source.slice(
    extraction.tree.start(access),
    extraction.tree.start(getMemberName(extraction, access)),
  );
  if (keyword.length < 40 && /^base\s*\.\s*$/.test(keyword)) return extraction.terms.super(extraction.self);
  return keyword.length < 40 && /^this\s*\.\s*$/.test(keyword)
    ? extraction.self
    : extraction.visit(extraction.tree.first(access));
}

function visitInvocation(extraction: StaticExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const [calleeNode, list] = [tree.field(node, 'function'), tree.field(node, 'arguments')];
  const member = getMemberName(extraction, calleeNode);
  const lastSegment = member || (/^(identifier|generic_name)$/.test(tree.kind(calleeNode)) ? calleeNode : NONE);
  if (lastSegment === NONE) {
    const callee = extraction.visit(calleeNode);
    return visitArguments(extraction, list, (args) => terms.call(callee, args));
  }
  const name = getSimpleName(extraction, lastSegment);
  if (tree.text(calleeNode) === 'nameof') return extraction.visit(list) || terms.stubInstance('String');
  const callee = member
    ? terms.member(visitReceiver(extraction, calleeNode), tree.text(name), true)
    : extraction.lookup(tree.text(name), true);
  const typeArguments = resolveTypeArguments(extraction, lastSegment);
  return visitCall(extraction, list, name, (args) => terms.call(callee, args, typeArguments));
}

function visitElementAccess(extraction: StaticExtraction, receiver: Term, list: Node): Term {
  const isSlice = extraction.tree.kind(extraction.tree.first(extraction.tree.first(list))) === 'range_expression';
  const item = visitArguments(extraction, list, (args) => extraction.terms.invoke(receiver, 'this[]', args));
  return isSlice ? receiver : item && extraction.addReference('reference', item, list, 'this[]');
}

function visitMemberAccess(extraction: StaticExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const name = getMemberName(extraction, node);
  if (name === NONE)
    return visitElementAccess(extraction, extraction.visit(tree.first(node)), tree.next(tree.first(node)));
  const receiver = visitReceiver(extraction, node);
  const member =
    receiver &&
    extraction.addReference(
      'reference',
      terms.member(receiver, tree.text(getSimpleName(extraction, name))),
      getSimpleName(extraction, name),
    );
  resolveTypeArguments(extraction, name);
  return member;
}

/** Each element of a collection initializer is an implicit call of `Add`. */
function visitCollectionElement(extraction: StaticExtraction, item: Node, collection: Term): void {
  const { tree, terms } = extraction;
  const values = tree.kind(item) === 'initializer_expression' ? tree.children(item) : [item];
  const addCall = extraction.visitArguments(
    values,
    (value) => CONTEXTUALLY_TYPED_KINDS.test(tree.kind(value)),
    (args) => terms.call(terms.member(collection, 'Add', true), args),
  );
  if (tree.kind(item) !== 'assignment_expression' && collection !== UNKNOWN)
    extraction.addReference('reference', addCall, item, 'Add');
}

/** Visits an object initializer (`{ Name = value }` after `new` or `with`) or a collection initializer. */
function visitInitializer(extraction: StaticExtraction, initializer: Node[], object: Term): void {
  const { tree, terms } = extraction;
  for (const entry of initializer) {
    const name = /^(assignment_expression|with_initializer)$/.test(tree.kind(entry)) ? tree.first(entry) : NONE;
    if (tree.kind(name) !== 'identifier') {
      visitCollectionElement(extraction, entry, object);
      continue;
    }
    const member = object && extraction.addReference('reference', terms.member(object, tree.text(name)), name);
    const value = tree.field(entry, 'right') || tree.next(name);
    if (tree.kind(value) === 'initializer_expression') visitInitializer(extraction, tree.children(value), member);
    else extraction.visitExpecting(value, member);
  }
}

function visitObjectCreation(extraction: StaticExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const typeNode = tree.field(node, 'type');
  const [list, initializer] = [
    tree.childOfKind(node, 'argument_list'),
    tree.childOfKind(node, 'initializer_expression'),
  ];
  if (!/name$|^identifier$/.test(tree.kind(typeNode))) {
    extraction.visit(list);
    extraction.visit(initializer);
    return resolveType(extraction, typeNode);
  }
  const [type, lastSegment] = [resolveClassName(extraction, typeNode), getLastSegment(extraction, typeNode)];
  const typeArguments = resolveTypeArguments(extraction, lastSegment);
  visitCall(extraction, list, getSimpleName(extraction, lastSegment), (args) =>
    terms.construct(type, args, typeArguments),
  );
  const instance = terms.instance(type, typeArguments);
  visitInitializer(extraction, tree.children(initializer), instance);
  return instance;
}

export const callHandlers: NodeHandlers<StaticExtraction> = {
  invocation_expression: visitInvocation,
  member_access_expression: visitMemberAccess,
  conditional_access_expression: visitMemberAccess,
  element_access_expression: (extraction, node) =>
    visitElementAccess(extraction, extraction.visitField(node, 'expression'), extraction.tree.field(node, 'subscript')),
  argument: (extraction, node) =>
    extraction.tree.text(node).endsWith('this')
      ? extraction.self
      : extraction.visit(extraction.tree.children(node).at(-1) ?? NONE),
  '"this"': (extraction) => extraction.self,
  object_creation_expression: visitObjectCreation,
  implicit_object_creation_expression(extraction, node) {
    const { tree, terms } = extraction;
    const expected = extraction.getExpectedType(node);
    visitCall(extraction, tree.first(node), node, (args) => terms.construct(terms.classOf(expected), args), 'new');
    visitInitializer(extraction, tree.children(tree.childOfKind(node, 'initializer_expression')), expected);
    // The type of a target-typed `new` argument depends on the selected overload, so the argument is excluded from
    // overload resolution.
    return /^(argument|initializer_expression)$/.test(tree.kind(tree.parent(node))) ? UNKNOWN : expected;
  },
  constructor_initializer(extraction, node) {
    const keyword = extraction.tree.tokens(node).includes('this') ? 'this' : 'base';
    const type = extraction.terms.classOf(keyword === 'this' ? extraction.self : extraction.firstBase);
    visitCall(extraction, extraction.tree.first(node), node, (args) => extraction.terms.construct(type, args), keyword);
  },
  array_creation_expression(extraction, node) {
    const type = resolveDeclaredType(extraction, node);
    visitInitializer(
      extraction,
      extraction.tree.children(extraction.tree.childOfKind(node, 'initializer_expression')),
      type,
    );
    return type;
  },
  with_expression(extraction, node) {
    const original = extraction.visit(extraction.tree.first(node));
    visitInitializer(extraction, extraction.tree.children(node).slice(1), original);
    return original;
  },
};
