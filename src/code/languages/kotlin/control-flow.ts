/** Handlers for conditionals and loops, and the smart casts that their conditions imply. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { NOTHING, type Term } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { visitStatements } from './calls.js';
import type { KotlinExtraction } from './extraction.js';
import { declareVariables } from './properties.js';
import { findTypeChild } from './types.js';

/** Narrows `operand` to `type` for the rest of the block. */
export function applySmartCast(extraction: KotlinExtraction, operand: Node, type: Term): void {
  const { tree, terms } = extraction;
  if (tree.text(operand) === 'this') extraction.addReceiver('', terms.narrowed(extraction.resolveThis(), type, true));
  else if (tree.kind(operand) === 'identifier')
    extraction.declareLocal(operand, terms.narrowed(extraction.visit(operand), type, true));
}

/** Applies the smart casts that follow from `condition` evaluating to `isTrue`. */
export function applyCondition(extraction: KotlinExtraction, condition: Node, isTrue: boolean): void {
  const { tree } = extraction;
  for (let test = condition; test !== NONE; ) {
    const kind = tree.kind(test);
    if (kind === 'is_expression' && tree.tokens(test).includes('!') !== isTrue)
      applySmartCast(extraction, tree.first(test), extraction.visitField(test, 'right'));
    const isConjunction =
      kind === 'binary_expression' && tree.text(tree.field(test, 'operator')) === (isTrue ? '&&' : '||');
    if (isConjunction) applyCondition(extraction, tree.field(test, 'right'), isTrue);
    test = isConjunction || kind === 'parenthesized_expression' ? tree.first(test) : NONE;
  }
}

function visitIfExpression(extraction: KotlinExtraction, node: Node): Term {
  const { tree } = extraction;
  const expected = extraction.getExpectedType(node);
  const values: Term[] = [];
  const [first = NONE, ...arms] = tree.children(node);
  extraction.runInBlock(() => {
    // An `else if` chain is visited iteratively, because its nesting depth equals its length.
    let branch = node;
    while (tree.kind(branch) === 'if_expression') {
      const [condition = NONE, consequence = NONE, alternative = NONE] = tree.children(branch);
      extraction.visit(condition);
      extraction.runInBlock(() => {
        applyCondition(extraction, condition, true);
        values.push(extraction.visitExpecting(consequence, expected));
      });
      applyCondition(extraction, condition, false);
      branch = alternative;
    }
    if (branch !== NONE) values.push(extraction.visitExpecting(branch, expected));
  });
  if (arms.length === 1 && values[0] === NOTHING) applyCondition(extraction, first, false);
  return arms.length === 1 ? extraction.terms.stubInstance('Unit') : extraction.terms.union(values);
}

function visitWhen(extraction: KotlinExtraction, node: Node): Term {
  const { tree } = extraction;
  const expected = extraction.getExpectedType(node);
  const header = tree.childOfKind(node, 'when_subject');
  const [variable, subjectExpression] = [
    tree.childOfKind(header, 'variable_declaration'),
    tree.children(header).at(-1) ?? NONE,
  ];
  const subjectNode = variable ? tree.childOfKind(variable, 'identifier') : subjectExpression;
  const visitEntry = (child: Node) => {
    const conditions = tree.fields(child, 'condition');
    const testedTypes = conditions.map((condition) =>
      extraction.visit(tree.kind(condition) === 'type_test' ? findTypeChild(extraction, condition) : condition),
    );
    if (conditions.length === 1 && header === NONE) applyCondition(extraction, conditions[0]!, true);
    else if (conditions.length === 1 && tree.text(conditions[0]!).startsWith('is '))
      applySmartCast(extraction, subjectNode, testedTypes[0]!);
    return extraction.visitExpecting(tree.children(child).at(-1) ?? NONE, expected);
  };
  return extraction.runInBlock(() => {
    const value = extraction.visit(subjectExpression);
    if (variable !== NONE) declareVariables(extraction, variable, value);
    const entries = tree.children(node).filter((child) => child !== header);
    return extraction.terms.union(entries.map((child) => extraction.runInBlock(() => visitEntry(child))));
  });
}

export const controlHandlers: NodeHandlers<KotlinExtraction> = {
  if_expression: visitIfExpression,
  when_expression: visitWhen,
  block(extraction, node) {
    const expected = extraction.getExpectedType(node);
    return extraction.tree.first(node) === NONE
      ? extraction.terms.stubInstance('Unit')
      : extraction.runInBlock(() => visitStatements(extraction, node, NONE, expected));
  },
  for_statement(extraction, node) {
    const { tree } = extraction;
    const target =
      tree.childOfKind(node, 'variable_declaration') || tree.childOfKind(node, 'multi_variable_declaration');
    const item = extraction.terms.item(extraction.visit(tree.next(target)));
    extraction.runInBlock(() => {
      declareVariables(extraction, target, item);
      extraction.visit(tree.next(tree.next(target)));
    });
  },
  try_expression: (extraction, node) => extraction.terms.union(extraction.visitEach(node)),
  catch_block: (extraction, node) =>
    extraction.runInBlock(() => {
      declareVariables(extraction, node, NOTHING);
      return extraction.visit(extraction.tree.childOfKind(node, 'block'));
    }),
  finally_block(extraction, node) {
    extraction.visitChildren(node);
    return NOTHING;
  },
  return_expression(extraction, node) {
    const label = extraction.tree.field(node, 'label');
    if (label === NONE) extraction.visitExpecting(extraction.tree.first(node), extraction.expectedReturn);
    else extraction.visit(extraction.tree.next(label));
    return NOTHING;
  },
  throw_expression(extraction, node) {
    extraction.visitChildren(node);
    return NOTHING;
  },
};
