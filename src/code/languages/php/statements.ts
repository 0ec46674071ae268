/** Handlers for conditionals and loops, with type narrowing from conditions and `@var` comments. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { parseDocType, parseTags } from './docblocks.js';
import type { PhpExtraction } from './extraction.js';

const MAX_CONDITION_NODES = 100;

function applyCondition(extraction: PhpExtraction, condition: Node, isTrue: boolean): void {
  const { tree, terms, scopes } = extraction;
  if (tree.getSubtreeEnd(condition) - condition > MAX_CONDITION_NODES) return;
  const [left, right] = [tree.field(condition, 'left'), tree.field(condition, 'right')];
  const operator = tree.text(tree.field(condition, 'operator'));
  const variable =
    operator === 'instanceof' && isTrue && extraction.isName(right) ? scopes.findLocal(tree.text(left)) : undefined;
  if (variable)
    scopes.narrow(
      tree.text(left),
      terms.narrowed(scopes.getValue(variable), terms.instance(extraction.resolveClassName(tree.text(right))), true),
    );
  else if (tree.kind(condition) === 'parenthesized_expression')
    applyCondition(extraction, tree.first(condition), isTrue);
  else if (operator === '!') applyCondition(extraction, tree.field(condition, 'argument'), !isTrue);
  else if (operator === (isTrue ? '&&' : '||'))
    for (const side of [left, right]) applyCondition(extraction, side, isTrue);
}

/** Visits `node`, which runs only if `condition` evaluates to `isTrue`. */
export function visitGuardedBranch(extraction: PhpExtraction, node: Node, condition: Node, isTrue: boolean): Term {
  return extraction.scopes.runInBranch(() => {
    applyCondition(extraction, condition, isTrue);
    return extraction.visit(node);
  });
}

function visitConditional(extraction: PhpExtraction, node: Node): void {
  const { tree } = extraction;
  const [condition, body] = [tree.field(node, 'condition'), tree.field(node, 'body')];
  const alternatives = tree.fields(node, 'alternative');
  extraction.visit(condition);
  visitGuardedBranch(extraction, body, condition, true);
  for (const alternative of alternatives) visitGuardedBranch(extraction, alternative, condition, false);
  const last = tree.kind(body) === 'compound_statement' ? (tree.children(body).at(-1) ?? NONE) : body;
  const exitsEarly = /^(return|throw|continue|break)\b/.test(tree.source.slice(tree.start(last), tree.start(last) + 9));
  if (tree.kind(node) === 'if_statement' && alternatives.length === 0 && exitsEarly)
    applyCondition(extraction, condition, false);
}

function visitForeach(extraction: PhpExtraction, node: Node): void {
  const { tree } = extraction;
  const [source = NONE, binding = NONE, ...body] = tree.children(node);
  const [key, target] = tree.kind(binding) === 'pair' ? tree.children(binding) : [NONE, binding];
  const item = extraction.terms.item(extraction.visit(source));
  extraction.scopes.runInBranch(() => {
    extraction.destructure(key!, UNKNOWN);
    extraction.destructure(
      target!,
      extraction.varAnnotation?.name === tree.text(target!) && tree.end(node) <= extraction.varAnnotation.end
        ? extraction.varAnnotation.type
        : item,
    );
    for (const statement of body) extraction.visit(statement);
  });
}

const visitBranch = (extraction: PhpExtraction, node: Node) =>
  extraction.scopes.runInBranch(() => extraction.visitChildren(node));

export const statementHandlers: NodeHandlers<PhpExtraction> = {
  if_statement: visitConditional,
  else_if_clause: visitConditional,
  while_statement: visitConditional,
  for_statement: visitBranch,
  case_statement: visitBranch,
  default_statement: visitBranch,
  foreach_statement: visitForeach,
  catch_clause(extraction, node) {
    extraction.scopes.runInBranch(() => {
      extraction.destructure(extraction.tree.field(node, 'name'), extraction.visitField(node, 'type'));
      extraction.visitField(node, 'body');
    });
  },
  comment(extraction, node) {
    const { tree } = extraction;
    if (tree.kind(tree.parent(node)).endsWith('declaration_list') || !tree.text(node).includes('var ')) return;
    for (const { name: tag, type: first, rest, offset } of parseTags(extraction, node)) {
      if (tag !== 'var') continue;
      const [name, text] =
        first.startsWith('$') && first !== '$this'
          ? [first, rest.split(' ')[0]!]
          : [/^\$\w+/.exec(rest)?.[0] ?? '', first];
      extraction.varAnnotation = { name, type: parseDocType(extraction, text, offset), end: tree.end(tree.next(node)) };
      if (name) extraction.assign(name, extraction.varAnnotation.type);
    }
  },
};
