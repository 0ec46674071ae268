/** Narrows the types of variables and attributes by the conditions that guard them. */

import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { PythonExtraction } from './extraction.js';

const MAX_CONDITION_NODES = 100;

/** Resolves the dotted name `node`. Records no references, because the enclosing condition has already been visited. */
function resolveDottedName(extraction: PythonExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const kind = tree.kind(node);
  if (kind === 'identifier') return extraction.lookup(tree.text(node));
  if (kind !== 'attribute') return UNKNOWN;
  const receiver = resolveDottedName(extraction, tree.first(node));
  const name = tree.text(extraction.getLastSegment(node));
  return name === '__class__' ? terms.classOf(receiver) : terms.member(receiver, name);
}

/** Returns an instance of `classes`: one class, or a tuple or union of classes. */
export function resolveInstanceType(extraction: PythonExtraction, classes: Node): Term {
  const { tree, terms } = extraction;
  const node = extraction.unwrapParentheses(classes);
  if (tree.getSubtreeEnd(node) - node > MAX_CONDITION_NODES) return UNKNOWN;
  if (tree.kind(node) === 'tuple')
    return terms.union(tree.children(node).map((child) => resolveInstanceType(extraction, child)));
  if (tree.kind(node) !== 'binary_operator') return terms.instance(resolveDottedName(extraction, node));
  return terms.union([
    resolveInstanceType(extraction, tree.first(node)),
    resolveInstanceType(extraction, tree.field(node, 'right')),
  ]);
}

/** Narrows `operand` to `type` for the rest of the branch, or excludes `type` if `outcome` is false. */
export function narrowOperandToType(extraction: PythonExtraction, operand: Node, type: Term, outcome = true): void {
  const { tree, scopes } = extraction;
  const expression = extraction.unwrapParentheses(operand);
  const node = tree.kind(expression) === 'named_expression' ? tree.first(expression) : expression;
  if (extraction.getLastSegment(node) === NONE || type === UNKNOWN || extraction.frame.kind !== 'function') return;
  const path = tree.text(node);
  if (tree.kind(node) === 'attribute' && !scopes.findLocal(path)) {
    extraction.narrowedAttributes.add(tree.text(extraction.getLastSegment(node)));
    scopes.declare(path, resolveDottedName(extraction, node), extraction.frame.scope);
  }
  if (scopes.findLocal(path)) scopes.narrow(path, extraction.terms.narrowed(extraction.lookup(path), type, outcome));
}

function narrowTypeByCall(extraction: PythonExtraction, call: Node, outcome: boolean): void {
  const { tree } = extraction;
  const name = tree.text(extraction.getLastSegment(tree.first(call)));
  if (name !== 'isinstance' && name !== 'issubclass') return;
  const [operand = NONE, classes = NONE] = tree.children(tree.field(call, 'arguments'));
  const type = resolveInstanceType(extraction, classes);
  if (name === 'isinstance') narrowOperandToType(extraction, operand, type, outcome);
  else if (outcome) narrowOperandToType(extraction, operand, extraction.terms.classOf(type));
}

/** Narrows `value` if `comparison` has the form `type(value) is Class`. */
function narrowTypeByComparison(extraction: PythonExtraction, comparison: Node, outcome: boolean): void {
  const { tree } = extraction;
  const call = tree.first(comparison);
  if (tree.kind(call) !== 'call' || tree.text(tree.first(call)) !== 'type') return;
  const operator = tree.next(call);
  if ((outcome ? /^(?:is|==)$/ : /^(?:is\s+not|!=)$/).test(tree.text(operator)))
    narrowOperandToType(
      extraction,
      tree.first(tree.field(call, 'arguments')),
      resolveInstanceType(extraction, tree.next(operator)),
    );
}

/** Narrows the operands of `condition`, given that it evaluated to `outcome`. */
export function narrowTypeByCondition(extraction: PythonExtraction, condition: Node, outcome: boolean): void {
  const { tree } = extraction;
  const test = extraction.unwrapParentheses(condition);
  if (tree.getSubtreeEnd(test) - test > MAX_CONDITION_NODES) return;
  const kind = tree.kind(test);
  if (kind === 'call') narrowTypeByCall(extraction, test, outcome);
  else if (kind === 'comparison_operator') narrowTypeByComparison(extraction, test, outcome);
  else if (kind === 'not_operator') narrowTypeByCondition(extraction, tree.first(test), !outcome);
  else if (kind === 'boolean_operator' && tree.kind(tree.field(test, 'operator')) === (outcome ? '"and"' : '"or"')) {
    narrowTypeByCondition(extraction, tree.first(test), outcome);
    narrowTypeByCondition(extraction, tree.field(test, 'right'), outcome);
  }
}

/** Visits `node`, which runs only if `condition` evaluated to `outcome`. */
export function visitGuardedBranch(extraction: PythonExtraction, node: Node, condition: Node, outcome: boolean): Term {
  return extraction.runInBranch(() => {
    narrowTypeByCondition(extraction, condition, outcome);
    return extraction.visit(node);
  });
}
