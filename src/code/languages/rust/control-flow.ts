/** Handlers for blocks, `let`, branches and loops. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { EXTERNAL, NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { RustExtraction } from './extraction.js';
import { bindPattern } from './patterns.js';
import { resolveCollectionType } from './types.js';

const MAX_BRANCH_CANDIDATES = 3;
const EMPTY_VALUE =
  /^(None|vec ?[[(][\])]|(\w+::)*(Vec|VecDeque|\w+Map|\w+Set|BinaryHeap)::(new|default|with_capacity)\(.*)$/;
const HOISTED_KINDS = new Set([
  'function_item',
  'struct_item',
  'enum_item',
  'const_item',
  'static_item',
  'type_item',
  'trait_item',
]);

/**
 * Returns any known type among `branches`, which all have the same type. `None` and `Err(…)` have the lowest priority,
 * because they lack type arguments.
 */
function inferBranchType({ terms }: RustExtraction, branches: Term[]): Term {
  const impreciseTypes = [terms.stubInstance('Option'), terms.stubInstance('Result'), EXTERNAL];
  const knownTypes = branches.filter((branch) => branch !== NOTHING && branch !== UNKNOWN);
  const preciseTypes = knownTypes.filter((branch) => !impreciseTypes.includes(branch)).slice(0, MAX_BRANCH_CANDIDATES);
  if (preciseTypes.length > 0) return preciseTypes.reduceRight((rest, branch) => terms.prefer(branch, rest));
  return branches.includes(UNKNOWN) ? UNKNOWN : (knownTypes[0] ?? NOTHING);
}

function visitBlock(extraction: RustExtraction, node: Node): Term {
  const { tree, scopes } = extraction;
  const expected = extraction.getExpectedType(node);
  return scopes.runInBlock(() => {
    for (let child = tree.first(node); child !== NONE; child = tree.next(child)) {
      if (tree.kind(child) === 'use_declaration') extraction.visit(child);
      else if (HOISTED_KINDS.has(tree.kind(child)))
        scopes.getOrDeclare(extraction.getIdentifierText(tree.field(child, 'name'))).isLink = true;
    }
    let result = EXTERNAL;
    for (let child = tree.first(node); child !== NONE; child = tree.next(child)) {
      if (tree.kind(child) === 'use_declaration') continue;
      const hasSemicolon = tree.source[tree.end(child) - 1] === ';';
      const expression = tree.kind(child) === 'expression_statement' ? tree.first(child) : child;
      const value = extraction.visitExpecting(expression, hasSemicolon ? UNKNOWN : expected);
      result = hasSemicolon && value !== NOTHING ? EXTERNAL : value;
    }
    return result;
  });
}

function visitLetDeclaration(extraction: RustExtraction, node: Node): void {
  const { tree } = extraction;
  const pattern = tree.field(node, 'pattern');
  const type = tree.field(node, 'type');
  const value = tree.field(node, 'value');
  const hasPlaceholders = type !== NONE && /\b_\b/.test(tree.text(type));
  const declaredType = hasPlaceholders ? UNKNOWN : extraction.visit(type);
  const initializerType = extraction.visitExpecting(value, declaredType);
  extraction.visitField(node, 'alternative');
  const isCollected = hasPlaceholders && /\.collect\(\)$/.test(tree.text(value));
  const partialType = hasPlaceholders
    ? resolveCollectionType(extraction, type, isCollected ? extraction.terms.item(initializerType) : UNKNOWN)
    : UNKNOWN;
  bindPattern(
    extraction,
    pattern,
    declaredType ||
      (isCollected
        ? partialType
        : partialType
          ? extraction.terms.prefer(initializerType, partialType)
          : initializerType),
  );
  const isInferenceDeferred =
    !declaredType && (value === NONE || (tree.getSubtreeEnd(value) - value < 12 && EMPTY_VALUE.test(tree.text(value))));
  const variable = isInferenceDeferred && extraction.scopes.findLocal(tree.text(pattern));
  if (variable) extraction.pendingVariables.add(variable);
}

function visitIfExpression(extraction: RustExtraction, node: Node): Term {
  const { tree } = extraction;
  const expected = extraction.getExpectedType(node);
  const branches: Term[] = [];
  // Visits an `else if` chain iteratively, because its nesting depth equals its length.
  let branch = node;
  for (; tree.kind(branch) === 'if_expression'; branch = tree.first(tree.field(branch, 'alternative'))) {
    extraction.scopes.runInBlock(() => {
      extraction.visitField(branch, 'condition');
      branches.push(extraction.visitExpecting(tree.field(branch, 'consequence'), expected));
    });
  }
  return branch === NONE
    ? EXTERNAL
    : inferBranchType(extraction, [...branches, extraction.visitExpecting(branch, expected)]);
}

function visitMatchExpression(extraction: RustExtraction, node: Node): Term {
  const { tree } = extraction;
  const expected = extraction.getExpectedType(node);
  const scrutinee = extraction.visitField(node, 'value');
  const arms = tree.children(tree.field(node, 'body')).map((arm) =>
    extraction.scopes.runInBlock(() => {
      const pattern = tree.field(arm, 'pattern');
      const guard = tree.field(pattern, 'condition');
      if (tree.first(pattern) !== guard) bindPattern(extraction, tree.first(pattern), scrutinee);
      extraction.visit(guard);
      return extraction.visitExpecting(tree.field(arm, 'value'), expected);
    }),
  );
  return inferBranchType(extraction, arms);
}

function visitJump(extraction: RustExtraction, node: Node): Term {
  extraction.visitChildren(node);
  return NOTHING;
}

export const controlFlowHandlers: NodeHandlers<RustExtraction> = {
  block: visitBlock,
  unsafe_block: (extraction, node) =>
    extraction.visitExpecting(extraction.tree.first(node), extraction.getExpectedType(node)),
  const_block: (extraction, node) =>
    extraction.visitExpecting(extraction.tree.first(node), extraction.getExpectedType(node)),
  async_block: (extraction, node) =>
    extraction.terms.stubInstance('Future', [extraction.visit(extraction.tree.first(node))]),
  let_declaration: visitLetDeclaration,
  let_condition: (extraction, node) =>
    bindPattern(extraction, extraction.tree.field(node, 'pattern'), extraction.visitField(node, 'value')),
  if_expression: visitIfExpression,
  match_expression: visitMatchExpression,
  while_expression: (extraction, node) => extraction.scopes.runInBlock(() => extraction.visitChildren(node)),
  for_expression(extraction, node) {
    const item = extraction.terms.item(extraction.visitField(node, 'value'));
    extraction.scopes.runInBlock(() => {
      bindPattern(extraction, extraction.tree.field(node, 'pattern'), item);
      extraction.visitField(node, 'body');
    });
  },
  break_expression: visitJump,
  continue_expression: visitJump,
  label() {},
};
