/** Handlers for literals, operators and control flow, all of which are expressions in Ruby. */
import { getFileDocSummary } from '../../facts/doc-comments.js';
import type { NodeHandlers } from '../../facts/extractor.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { assignTarget } from './assignments.js';
import { visitBareName } from './calls.js';
import type { RubyExtraction } from './extraction.js';

/** The maximum number of leading elements from which the element type of an array literal is inferred. */
const MAX_SAMPLED_ELEMENTS = 8;

function visitProgram(extraction: RubyExtraction, node: Node): void {
  const { tree, terms } = extraction;
  for (const statement of tree.children(node))
    if (tree.kind(statement) === 'method') extraction.functions.add(tree.text(tree.field(statement, 'name')));
  extraction.scopes.runInBlock(() => extraction.visitChildren(node));
  for (const [name, reserved] of extraction.topLevelVariables)
    terms.fillReserved(reserved, terms.union(extraction.currentClass.variables.get(name)?.values ?? [UNKNOWN]));
  extraction.docSummary = getFileDocSummary(tree, (statement) => tree.text(statement).startsWith('require'));
}

/**
 * Visits the statements of `node`. Returns the value of the last statement, or of a subsequent `rescue` or `else`
 * clause.
 */
function visitStatements(extraction: RubyExtraction, node: Node): Term {
  const values = [NOTHING];
  for (const statement of extraction.tree.children(node)) {
    const [kind, value] = [extraction.tree.kind(statement), extraction.visit(statement)];
    if (kind === 'rescue') values.push(value);
    else if (kind !== 'ensure' && kind !== 'heredoc_body') values[0] = value;
  }
  return extraction.terms.union(values);
}

/** Narrows `value` in `if value.is_a?(Type)`. */
function applyTypeGuard(extraction: RubyExtraction, condition: Node): void {
  const { tree } = extraction;
  const type =
    /^(is_a|kind_of|instance_of)\?$/.test(tree.text(tree.field(condition, 'method'))) &&
    extraction.getConstantPath(extraction.listArguments(condition)[0] ?? NONE);
  if (type)
    extraction.scopes.narrow(
      tree.text(tree.field(condition, 'receiver')),
      extraction.terms.instance(extraction.resolveConstant(type)),
    );
}

function visitConditional(extraction: RubyExtraction, node: Node): Term {
  const { tree } = extraction;
  const condition = tree.field(node, 'condition');
  extraction.visit(condition);
  const branches = tree.children(node).filter((child) => child !== condition);
  return extraction.terms.union(
    branches.map((branch, index) =>
      extraction.scopes.runInBranch(() => {
        if (index === 0 && !/^(unless|until)/.test(tree.kind(node))) applyTypeGuard(extraction, condition);
        return extraction.visit(branch);
      }),
    ),
  );
}

function visitCase(extraction: RubyExtraction, node: Node): Term {
  const discriminant = extraction.tree.field(node, 'value');
  extraction.visit(discriminant);
  return extraction.terms.union(
    extraction.tree
      .children(node)
      .flatMap((clause) =>
        clause === discriminant ? [] : extraction.scopes.runInBranch(() => extraction.visit(clause)),
      ),
  );
}

function visitWhen(extraction: RubyExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const patterns = tree.fields(node, 'pattern').map((pattern) => tree.first(pattern));
  const types = patterns.map((pattern) => terms.instance(extraction.visit(pattern)));
  if (patterns.every((pattern) => /[a-z]/.test(extraction.getConstantPath(pattern)?.replace(/.*::/, '') ?? '')))
    extraction.scopes.narrow(tree.text(tree.field(tree.parent(node), 'value')), terms.union(types));
  return extraction.visitField(node, 'body');
}

function visitBinaryExpression(extraction: RubyExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  return extraction.foldChain(node, (left, operation) => {
    const operator = tree.text(tree.field(operation, 'operator'));
    const right = extraction.scopes.runInBranch(() => extraction.visitField(operation, 'right'));
    if (operator === '||' || operator === 'or') return terms.union([left, right]);
    if (operator === '&&' || operator === 'and') return right;
    return /^([=!<>]=|[<>]|=~|<=>)$/.test(operator) ? terms.stubInstance('Integer') : terms.invoke(left, operator);
  });
}

const createLiteralHandler = (type: string) => (extraction: RubyExtraction, node: Node) =>
  extraction.visitChildren(node) || extraction.terms.stubInstance(type);
const visitJump = (extraction: RubyExtraction, node: Node) => extraction.visitChildren(node) || NOTHING;

export const expressionHandlers: NodeHandlers<RubyExtraction> = {
  program: visitProgram,
  ...Object.fromEntries(
    ['body_statement', 'block_body', 'then', 'else', 'begin', 'parenthesized_statements'].map((kind) => [
      kind,
      visitStatements,
    ]),
  ),
  ...Object.fromEntries(
    ['if', 'unless', 'while', 'until']
      .flatMap((kind) => [kind, `${kind}_modifier`])
      .concat('elsif', 'conditional')
      .map((kind) => [kind, visitConditional]),
  ),
  case: visitCase,
  case_match: visitCase,
  when: visitWhen,
  for(extraction, node) {
    assignTarget(
      extraction,
      extraction.tree.field(node, 'pattern'),
      extraction.terms.item(extraction.visit(extraction.tree.first(extraction.tree.field(node, 'value')))),
    );
    extraction.scopes.runInBranch(() => extraction.visitField(node, 'body'));
  },
  rescue: (extraction, node) =>
    extraction.scopes.runInBranch(() => {
      const caught = extraction
        .visitEach(extraction.tree.field(node, 'exceptions'))
        .map((type) => extraction.terms.instance(type));
      const variable = extraction.tree.first(extraction.tree.field(node, 'variable'));
      if (variable)
        assignTarget(
          extraction,
          variable,
          caught.length > 0 ? extraction.terms.union(caught) : extraction.terms.stubInstance('Exception'),
        );
      return extraction.visitField(node, 'body');
    }),
  return(extraction, node) {
    const values = extraction.visitEach(extraction.tree.first(node));
    extraction.returnValues.push(values.length > 1 ? extraction.terms.tuple(values) : (values[0] ?? NOTHING));
    return NOTHING;
  },
  next: visitJump,
  break: visitJump,
  binary: visitBinaryExpression,
  // `{ name: }` is shorthand for `{ name: name }`.
  pair: (extraction, node) =>
    extraction.tree.field(node, 'value')
      ? extraction.visitEach(node).at(-1)
      : visitBareName(extraction, extraction.tree.first(node)),
  array(extraction, node) {
    const items = extraction.visitEach(node).slice(0, MAX_SAMPLED_ELEMENTS);
    return extraction.terms.stubInstance('Array', [items.length > 0 ? extraction.terms.union(items) : UNKNOWN]);
  },
  hash: createLiteralHandler('Hash'),
  string: createLiteralHandler('String'),
  heredoc_beginning: createLiteralHandler('String'),
  simple_symbol: createLiteralHandler('String'),
  regex: createLiteralHandler('Regexp'),
  string_array: (extraction) => extraction.terms.stubInstance('Array', [extraction.terms.stubInstance('String')]),
  range: (extraction, node) =>
    extraction.visitChildren(node) ||
    extraction.terms.stubInstance('Array', [extraction.terms.stubInstance('Integer')]),
  integer: createLiteralHandler('Integer'),
  float: createLiteralHandler('Integer'),
  unary: createLiteralHandler('Integer'),
  true: createLiteralHandler('Integer'),
  false: () => NOTHING,
  nil: () => NOTHING,
  self: (extraction) => extraction.lexicalContext.self,
};
