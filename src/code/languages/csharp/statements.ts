/** Handlers for statements and patterns, which declare local variables. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { type StaticExtraction, visitInBlockScope } from '../shared/static-extraction.js';
import { resolveDeclaredType } from './types.js';

/** Declares the identifier `target`, or each element of a deconstruction such as `(a, var b)`. */
export function declareTarget(extraction: StaticExtraction, target: Node, value: Term): void {
  const { tree, terms } = extraction;
  const kind = tree.kind(target);
  if (kind === 'tuple_pattern' || kind === 'tuple_expression')
    for (const [index, part] of tree.children(target).entries())
      declareTarget(extraction, part, value && terms.member(value, `Item${index + 1}`));
  else if (kind === 'identifier') extraction.declareLocal(target, value);
  else if (tree.kind(tree.first(target)) !== 'declaration_expression') extraction.visit(target);
  else
    extraction.declareLocal(
      tree.field(tree.first(target), 'name'),
      resolveDeclaredType(extraction, tree.first(target)) || value,
    );
}

/** Hoists the local functions of `blockNode`, because they can be called before their declarations. */
function hoistFunctions({ tree, scopes }: StaticExtraction, blockNode: Node): void {
  for (let statement = tree.first(blockNode); statement !== NONE; statement = tree.next(statement)) {
    const inner = tree.kind(statement) === 'global_statement' ? tree.first(statement) : statement;
    if (tree.kind(inner) === 'local_function_statement')
      scopes.getOrDeclare(tree.text(tree.field(inner, 'name'))).isLink = true;
  }
}

function visitBlock(extraction: StaticExtraction, node: Node): void {
  extraction.scopes.runInBlock(() => {
    hoistFunctions(extraction, node);
    extraction.visitChildren(node);
  });
}

/** Visits `Type name` in a pattern or a `catch` clause. */
function visitTypedDeclaration(extraction: StaticExtraction, node: Node): void {
  extraction.declareLocal(extraction.tree.field(node, 'name'), resolveDeclaredType(extraction, node));
}

function visitRecursivePattern(extraction: StaticExtraction, node: Node): void {
  const { tree, terms } = extraction;
  const type = resolveDeclaredType(extraction, node);
  for (const clause of tree.children(node).filter((child) => tree.kind(child).endsWith('_clause'))) {
    for (const part of tree.children(clause)) {
      const [name = NONE, pattern = NONE] = tree.children(part);
      if (type !== UNKNOWN && pattern !== NONE)
        extraction.addReference('reference', terms.member(type, tree.text(name)), name);
      extraction.visit(pattern || name);
    }
  }
  extraction.declareLocal(tree.field(node, 'name'), type);
}

export const statementHandlers: NodeHandlers<StaticExtraction> = {
  compilation_unit: visitBlock,
  block: visitBlock,
  variable_declaration(extraction, node) {
    const { tree } = extraction;
    const type = resolveDeclaredType(extraction, node);
    for (const declarator of tree.children(node).slice(1)) {
      const target = tree.first(declarator);
      const value =
        tree.next(target) === NONE && tree.text(declarator).endsWith(' this')
          ? extraction.self
          : extraction.visitExpecting(tree.next(target), type);
      declareTarget(extraction, target, type || value);
    }
  },
  foreach_statement(extraction, node) {
    const item = extraction.terms.item(extraction.visitField(node, 'right'));
    extraction.scopes.runInBlock(() => {
      declareTarget(extraction, extraction.tree.field(node, 'left'), resolveDeclaredType(extraction, node) || item);
      extraction.visitField(node, 'body');
    });
  },
  declaration_expression(extraction, node) {
    const type = resolveDeclaredType(extraction, node);
    // `out var name` has the type of the corresponding parameter, so the argument is excluded from overload resolution.
    extraction.declareLocal(extraction.tree.field(node, 'name'), type || extraction.getExpectedType(node));
    return type;
  },
  declaration_pattern: visitTypedDeclaration,
  catch_declaration: visitTypedDeclaration,
  recursive_pattern: visitRecursivePattern,
  switch_expression(extraction, node) {
    const expected = extraction.getExpectedType(node);
    const [discriminant = NONE, ...arms] = extraction.tree.children(node);
    extraction.visit(discriminant);
    const visitArm = (arm: Node) =>
      extraction.tree
        .children(arm)
        .map((part) => extraction.visitExpecting(part, expected))
        .at(-1) ?? UNKNOWN;
    return extraction.terms.union(arms.map((arm) => extraction.scopes.runInBlock(() => visitArm(arm))));
  },
  for_statement: visitInBlockScope,
  using_statement: visitInBlockScope,
  catch_clause: visitInBlockScope,
  if_statement: (extraction, node) => extraction.visitIfChain(node),
  return_statement: (extraction, node) => extraction.visitReturned(extraction.tree.first(node)),
  throw_statement: (extraction, node) => extraction.visitThrown(node),
  labeled_statement: (extraction, node) => extraction.visit(extraction.tree.next(extraction.tree.first(node))),
  goto_statement: () => UNKNOWN,
};
