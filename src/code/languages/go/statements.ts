/** Handlers for statements that open a scope or declare local variables. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { EXTERNAL, type Term } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { GoExtraction } from './extraction.js';

function visitBlock(extraction: GoExtraction, node: Node): void {
  extraction.scopes.runInBlock(() => extraction.visitChildren(node));
}

/**
 * Visits an assignment. `:=` declares the names that are not yet in the current scope. Other assignments do not change
 * a variable's type.
 */
function assignTargets(
  extraction: GoExtraction,
  node: Node,
  visitRightSide: (right: Node, count: number) => Term[],
): void {
  const { tree, scopes } = extraction;
  const targets = tree.children(tree.field(node, 'left'));
  const right = tree.field(node, 'right');
  const values = visitRightSide(right, targets.length);
  const isDeclaration = tree.tokens(node, right).includes(':=');
  for (const [index, target] of targets.entries()) {
    const value = values[index] ?? EXTERNAL;
    const name = tree.kind(target) === 'identifier' ? tree.text(target) : '';
    const variable = isDeclaration ? scopes.current.variables?.get(name) : scopes.findLocal(name);
    if (variable) variable.assigned.push(value);
    else if (isDeclaration) extraction.declareLocal(target, value);
    else if (name !== '_') extraction.visit(target);
  }
}

function visitAssignment(extraction: GoExtraction, node: Node): void {
  assignTargets(extraction, node, (right, count) => extraction.visitValues(right, count));
}

/** `range` yields the callback arguments of an iterator function, or else the keys and values of a container. */
function visitRangeClause(extraction: GoExtraction, node: Node): void {
  const { terms } = extraction;
  assignTargets(extraction, node, (right) => {
    const source = extraction.visit(right);
    const callback = terms.parameter(source, 0);
    return ['key__', 'value__'].map((method, index) =>
      terms.prefer(terms.parameter(callback, index), terms.invoke(source, method)),
    );
  });
}

function visitIfStatement(extraction: GoExtraction, node: Node): void {
  const { tree } = extraction;
  extraction.scopes.runInBlock(() => {
    // An `else if` chain is visited iteratively, because its nesting depth equals its length.
    let branch = node;
    for (; tree.kind(branch) === 'if_statement'; branch = tree.field(branch, 'alternative')) {
      if (branch !== node)
        extraction.scopes.current = {
          ...extraction.scopes.current,
          variables: undefined,
          outer: extraction.scopes.current,
        };
      extraction.visitField(branch, 'initializer');
      extraction.visitField(branch, 'condition');
      extraction.visitField(branch, 'consequence');
    }
    extraction.visit(branch);
  });
}

function visitTypeSwitch(extraction: GoExtraction, node: Node): void {
  const { tree, scopes } = extraction;
  scopes.runInBlock(() => {
    extraction.visitField(node, 'initializer');
    const operand = extraction.visitField(node, 'value');
    const alias = tree.first(tree.field(node, 'alias'));
    for (const clause of tree.children(node).filter((child) => tree.kind(child).endsWith('_case'))) {
      scopes.runInBlock(() => {
        const types = tree.fields(clause, 'type').map((type) => extraction.visit(type));
        if (alias !== NONE) extraction.declareLocal(alias, types.length === 1 ? types[0]! : operand);
        extraction.visit(tree.childOfKind(clause, 'statement_list'));
      });
    }
  });
}

export const statementHandlers: NodeHandlers<GoExtraction> = {
  block: visitBlock,
  for_statement: visitBlock,
  expression_switch_statement: visitBlock,
  expression_case: visitBlock,
  default_case: visitBlock,
  communication_case: visitBlock,
  if_statement: visitIfStatement,
  type_switch_statement: visitTypeSwitch,
  short_var_declaration: visitAssignment,
  assignment_statement: visitAssignment,
  receive_statement: visitAssignment,
  range_clause: visitRangeClause,
};
