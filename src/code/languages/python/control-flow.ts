/** Handlers for branches, loops, `try` and `with`. */
import type { NodeHandlers } from '../../facts/extractor.js';
import type { Term } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { PythonExtraction } from './extraction.js';
import { narrowTypeByCondition, resolveInstanceType, visitGuardedBranch } from './narrowing.js';
import { assignTarget } from './targets.js';

const JUMP_STATEMENTS = new Set(['return_statement', 'raise_statement', 'continue_statement', 'break_statement']);

function endsWithJump(extraction: PythonExtraction, block: Node): boolean {
  return JUMP_STATEMENTS.has(extraction.tree.kind(extraction.tree.children(block).at(-1) ?? NONE));
}

function visitConsequence(extraction: PythonExtraction, clause: Node): void {
  const { tree, isTypeOnly } = extraction;
  const condition = tree.first(clause);
  extraction.visit(condition);
  extraction.isTypeOnly ||= tree.text(extraction.getLastSegment(condition)) === 'TYPE_CHECKING';
  visitGuardedBranch(extraction, tree.field(clause, 'consequence'), condition, true);
  extraction.isTypeOnly = isTypeOnly;
}

function visitIfStatement(extraction: PythonExtraction, node: Node): void {
  const { tree } = extraction;
  const clauses = [node, ...tree.fields(node, 'alternative')];
  visitConsequence(extraction, node);
  if (clauses.length > 1)
    extraction.runInBranch(() => {
      for (let index = 1; index < clauses.length; index++) {
        narrowTypeByCondition(extraction, tree.first(clauses[index - 1]!), false);
        if (tree.kind(clauses[index]!) === 'elif_clause') visitConsequence(extraction, clauses[index]!);
        else extraction.visit(clauses[index]!);
      }
    });
  for (const clause of clauses) {
    if (!endsWithJump(extraction, tree.field(clause, 'consequence'))) break;
    narrowTypeByCondition(extraction, tree.first(clause), false);
  }
}

/** Visits the iterable of the `for` statement or clause `loop`, and returns its element type. */
export function visitLoopIterable(extraction: PythonExtraction, loop: Node): Term {
  const { terms } = extraction;
  const iterable = extraction.visitField(loop, 'right');
  return extraction.isAsync(loop)
    ? terms.awaited(terms.invoke(terms.invoke(iterable, '__aiter__'), '__anext__'))
    : terms.item(iterable);
}

function visitBranch(extraction: PythonExtraction, node: Node): void {
  if (node !== NONE) extraction.runInBranch(() => extraction.visitChildren(node));
}

function visitWithItem(extraction: PythonExtraction, node: Node): void {
  const { tree, terms } = extraction;
  const item = extraction.unwrapParentheses(tree.first(node));
  if (tree.kind(item) !== 'as_pattern') {
    extraction.visit(item);
    return;
  }
  const manager = extraction.visit(tree.first(item));
  const enterResult = extraction.isAsync(tree.parent(tree.parent(node)))
    ? terms.awaited(terms.invoke(manager, '__aenter__'))
    : terms.invoke(manager, '__enter__');
  assignTarget(extraction, tree.field(item, 'alias'), enterResult);
}

export const controlFlowHandlers: NodeHandlers<PythonExtraction> = {
  if_statement: visitIfStatement,
  for_statement(extraction, node) {
    const item = visitLoopIterable(extraction, node);
    extraction.runInBranch(() => {
      assignTarget(extraction, extraction.tree.first(node), item);
      extraction.visitField(node, 'body');
    });
    visitBranch(extraction, extraction.tree.field(node, 'alternative'));
  },
  while_statement(extraction, node) {
    extraction.visit(extraction.tree.first(node));
    visitGuardedBranch(extraction, extraction.tree.field(node, 'body'), extraction.tree.first(node), true);
    visitBranch(extraction, extraction.tree.field(node, 'alternative'));
  },
  except_clause: visitBranch,
  with_item: visitWithItem,
  // Outside `with` and `match`, an `as_pattern` node is `except Error as name`.
  as_pattern(extraction, node) {
    extraction.visit(extraction.tree.first(node));
    assignTarget(
      extraction,
      extraction.tree.field(node, 'alias'),
      resolveInstanceType(extraction, extraction.tree.first(node)),
    );
  },
  assert_statement(extraction, node) {
    extraction.visitChildren(node);
    narrowTypeByCondition(extraction, extraction.tree.first(node), true);
  },
};
