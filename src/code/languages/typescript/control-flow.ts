/** Handlers for blocks, branches and loops: their scopes, and type narrowing by their conditions. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { TypeScriptExtraction } from './extraction.js';
import { destructurePattern } from './patterns.js';
import { hoistDeclarations } from './variables.js';

const MAX_CONDITION_NODES = 100;

/** Narrows `shape` after `isCircle(shape)` or `shape.isCircle()`, provided that the callee resolves to a type guard. */
function narrowTypeByGuard(extraction: TypeScriptExtraction, call: Node, result: Term): void {
  const { tree, terms, scopes } = extraction;
  const operand = tree.first(tree.field(call, 'arguments')) || tree.first(tree.first(call));
  const variable = tree.kind(operand) === 'identifier' ? scopes.findLocal(tree.text(operand)) : undefined;
  if (!variable) return;
  const guardedType = terms.typeArgument(terms.narrowed(result, terms.stubInstance('Guard$'), true), 0);
  scopes.narrow(tree.text(operand), terms.prefer(guardedType, scopes.getValue(variable)));
}

/**
 * Narrows each local that `condition` tests with `instanceof` or a type guard. `isTruthy` is the condition's outcome.
 */
function narrowTypeByCondition(extraction: TypeScriptExtraction, condition: Node, isTruthy: boolean): void {
  const { tree } = extraction;
  const test = extraction.unwrap(condition);
  const operator = tree.text(tree.field(test, 'operator'));
  const left = tree.field(test, 'left');
  const right = tree.field(test, 'right');
  const guard = isTruthy ? extraction.guardCalls.get(test) : undefined;
  if (guard) narrowTypeByGuard(extraction, test, guard);
  else if (operator === '!') narrowTypeByCondition(extraction, tree.field(test, 'argument'), !isTruthy);
  else if (operator === (isTruthy ? '&&' : '||')) {
    narrowTypeByCondition(extraction, right, isTruthy);
    if (tree.getSubtreeEnd(left) - left < MAX_CONDITION_NODES) narrowTypeByCondition(extraction, left, isTruthy);
  } else if (
    operator === 'instanceof' &&
    isTruthy &&
    tree.kind(left) === 'identifier' &&
    tree.kind(right) === 'identifier'
  ) {
    extraction.scopes.narrow(tree.text(left), extraction.terms.instance(extraction.lookup(tree.text(right))));
  }
}

/** Visits `node`, which runs only if the outcome of `condition` is `isTruthy`. */
export function visitGuardedBranch(
  extraction: TypeScriptExtraction,
  node: Node,
  condition: Node,
  isTruthy: boolean,
  expected = UNKNOWN,
): Term {
  return extraction.scopes.runInBranch(() => {
    narrowTypeByCondition(extraction, condition, isTruthy);
    return extraction.visitExpecting(node, expected);
  });
}

function endsWithJump(extraction: TypeScriptExtraction, statement: Node): boolean {
  const last =
    extraction.tree.kind(statement) === 'statement_block'
      ? (extraction.tree.children(statement).at(-1) ?? NONE)
      : statement;
  return /^(return|throw|continue|break)_statement$/.test(extraction.tree.kind(last));
}

function visitIfStatement(extraction: TypeScriptExtraction, node: Node): void {
  const { tree } = extraction;
  // An `else if` chain nests one level per branch, so it is iterated to avoid a stack overflow.
  for (let current = node; current !== NONE; ) {
    const condition = tree.first(current);
    const consequence = tree.field(current, 'consequence');
    const alternative = tree.first(tree.field(current, 'alternative'));
    extraction.visit(condition);
    visitGuardedBranch(extraction, consequence, condition, true);
    if (current === node && alternative === NONE && endsWithJump(extraction, consequence))
      narrowTypeByCondition(extraction, condition, false);
    current = tree.kind(alternative) === 'if_statement' ? alternative : NONE;
    if (current === NONE && alternative !== NONE) visitGuardedBranch(extraction, alternative, condition, false);
  }
}

function visitBlock(extraction: TypeScriptExtraction, node: Node): void {
  extraction.scopes.runInBlock(() => {
    hoistDeclarations(extraction, node);
    extraction.visitChildren(node);
  });
}

function visitLoop(extraction: TypeScriptExtraction, node: Node): void {
  extraction.scopes.runInBranch(() => extraction.scopes.runInBlock(() => extraction.visitChildren(node)));
}

function visitForInStatement(extraction: TypeScriptExtraction, node: Node): void {
  const { tree, terms, scopes } = extraction;
  const source = extraction.visitField(node, 'right');
  const item = tree.text(tree.field(node, 'operator')) === 'in' ? terms.stubInstance('String') : terms.item(source);
  scopes.runInBranch(() =>
    scopes.runInBlock(() => {
      destructurePattern(extraction, tree.field(node, 'left'), item, (name, value) =>
        scopes.assign(scopes.declare(tree.text(name)), value),
      );
      extraction.visitField(node, 'body');
    }),
  );
}

export const controlFlowHandlers: NodeHandlers<TypeScriptExtraction> = {
  statement_block: visitBlock,
  if_statement: visitIfStatement,
  for_statement: visitLoop,
  while_statement: visitLoop,
  switch_case: (extraction, node) => extraction.scopes.runInBranch(() => extraction.visitChildren(node)),
  switch_default: (extraction, node) => extraction.scopes.runInBranch(() => extraction.visitChildren(node)),
  switch_body: (extraction, node) => extraction.scopes.runInBlock(() => extraction.visitChildren(node)),
  for_in_statement: visitForInStatement,
  catch_clause(extraction, node) {
    extraction.scopes.runInBranch(() =>
      extraction.scopes.runInBlock(() => {
        destructurePattern(extraction, extraction.tree.field(node, 'parameter'), UNKNOWN, (name) =>
          extraction.scopes.declare(extraction.tree.text(name)),
        );
        extraction.visitField(node, 'body');
      }),
    );
  },
};
