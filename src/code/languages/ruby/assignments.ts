/** Handlers for assignments to variables, constants and attributes, and for the bindings of patterns and `rescue`. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import type { Node } from '../../syntax/syntax-tree.js';
import { addSymbolCall, defineAlias } from './attributes.js';
import { defineConstant, visitDynamicClass } from './constants.js';
import type { RubyExtraction } from './extraction.js';

export function assignTarget(extraction: RubyExtraction, target: Node, value: Term): void {
  const { tree, terms, scopes } = extraction;
  const kind = tree.kind(target);
  if (kind === 'identifier' || kind === 'hash_key_symbol') {
    const variable = extraction.findVisibleLocal(tree.text(target));
    scopes.assign(variable?.declaredType === UNKNOWN ? variable : scopes.declare(tree.text(target)), value);
  } else if (kind === 'instance_variable' || kind === 'class_variable')
    extraction.assignVariable(tree.text(target), target, value);
  else if (kind === 'constant') defineConstant(extraction, target, tree.parent(target), () => value);
  else if (kind === 'rest_assignment') assignTarget(extraction, tree.first(target), terms.stubInstance('Array'));
  else if (kind.includes('left_assignment'))
    for (const [index, part] of tree.children(target).entries())
      assignTarget(extraction, part, terms.item(value, index));
  else if (kind === 'call') {
    const [receiver, method] = [tree.field(target, 'receiver'), tree.field(target, 'method')];
    if (tree.kind(receiver) === 'self') extraction.assignVariable(`@${tree.text(method)}`, method, value);
    addSymbolCall(extraction, extraction.visit(receiver), method, `${tree.text(method)}=`);
  } else extraction.visitChildren(target);
}

function visitAssignment(extraction: RubyExtraction, node: Node): Term {
  const [target, right] = [extraction.tree.first(node), extraction.tree.field(node, 'right')];
  if (extraction.tree.kind(target) === 'constant')
    return (
      visitDynamicClass(extraction, right, target, node) ??
      defineConstant(extraction, target, node, () => extraction.visit(right))
    );
  const value = extraction.visit(right);
  assignTarget(extraction, target, value);
  return value;
}

/** Binds the identifiers in the pattern `node`, and visits its other child nodes as expressions. */
function visitPattern(extraction: RubyExtraction, node: Node): void {
  const { tree } = extraction;
  const kind = tree.kind(node);
  if (kind === 'identifier') assignTarget(extraction, node, UNKNOWN);
  else if (kind === 'keyword_pattern' && !tree.field(node, 'value'))
    assignTarget(extraction, tree.first(node), UNKNOWN);
  else if (/^(array|hash|find|as|keyword|alternative|parenthesized)_pattern$|splat_parameter$/.test(kind))
    for (const part of tree.children(node)) visitPattern(extraction, part);
  else extraction.visit(node);
}

function visitPatternMatch(extraction: RubyExtraction, node: Node): Term | undefined {
  const { tree } = extraction;
  return extraction.scopes.runInBranch(
    () =>
      tree
        .children(node)
        .map((part) => (tree.fieldName(part) === 'pattern' ? visitPattern(extraction, part) : extraction.visit(part)))
        .at(-1) ?? undefined,
  );
}

export const assignmentHandlers: NodeHandlers<RubyExtraction> = {
  assignment: visitAssignment,
  operator_assignment(extraction, node) {
    const { tree, terms } = extraction;
    const target = tree.first(node);
    const isNew =
      tree.kind(target) === 'constant' ||
      (tree.kind(target) === 'identifier' && !extraction.findVisibleLocal(tree.text(target)));
    if (tree.text(tree.field(node, 'operator')) !== '||=') return extraction.visitEach(node)[0];
    return isNew
      ? visitAssignment(extraction, node)
      : terms.union([extraction.visit(target), extraction.scopes.runInBranch(() => visitAssignment(extraction, node))]);
  },
  right_assignment_list: (extraction, node) => extraction.terms.tuple(extraction.visitEach(node)),
  instance_variable: (extraction, node) => extraction.resolveInstanceVariable(extraction.tree.text(node)),
  class_variable: (extraction, node) => extraction.resolveInstanceVariable(extraction.tree.text(node)),
  in_clause: visitPatternMatch,
  match_pattern: visitPatternMatch,
  test_pattern: visitPatternMatch,
  alias: (extraction, node) =>
    defineAlias(extraction, node, extraction.tree.field(node, 'name'), extraction.tree.field(node, 'alias')),
};
