/** Handlers for calls and conversions, which share their syntax, and for the calls that declare Ginkgo tests. */
import type { NodeHandlers } from '../../facts/extractor.js';
import type { TestFact } from '../../facts/facts.js';
import { type Term, TermOp, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { GoExtraction } from './extraction.js';
import { resolveTypeName } from './types.js';

/** Built-in functions whose result type is the type of their first argument, or the type that the argument denotes. */
const TYPED_BY_ARGUMENT = new Set(['make', 'new', 'append', 'min', 'max']);
const SPEC_KINDS = new Map<string, TestFact['kind']>([
  ['Describe', 'suite'],
  ['Context', 'suite'],
  ['When', 'suite'],
  ['It', 'case'],
  ['DescribeTable', 'case'],
  ['BeforeEach', 'hook'],
  ['JustBeforeEach', 'hook'],
  ['AfterEach', 'hook'],
]);

function recordSpecTest(extraction: GoExtraction, call: Node, name: string, args: Node[]): void {
  const { tree } = extraction;
  const kind = SPEC_KINDS.get(name);
  if (!kind || !args.some((argument) => tree.kind(argument) === 'func_literal')) return;
  if (extraction.imports.some(({ specifier }) => specifier.includes('/ginkgo')))
    extraction.addTest(kind, kind === 'hook' ? name : tree.text(args[0]!).slice(1, -1), call);
}

/**
 * Whether `base[indexes]` is an index expression: `base` or an index is a variable or a literal. The grammar parses
 * `Map[T](…)` and `handlers[key](…)` identically.
 */
function isIndexing(extraction: GoExtraction, base: Node, indexes: Node[]): boolean {
  const { tree } = extraction;
  return [base, ...indexes].some((node) => {
    const leading = /^[\p{L}_][\p{L}\p{N}_]*|^["\d]/u.exec(
      tree.source.slice(tree.start(node), tree.start(node) + 80),
    )?.[0];
    if (leading === undefined) return false;
    const variable = extraction.scopes.findLocal(leading);
    return variable
      ? !variable.isLink && extraction.terms.getOp(variable.declaredType) !== TermOp.TypeParameter
      : /^["\d]/.test(leading);
  });
}

/** Returns the callee's term and its name token. The token is `NONE` if the callee has no name. */
function visitCallee(extraction: GoExtraction, node: Node): [Term, Node] {
  const { tree, terms } = extraction;
  switch (tree.kind(node)) {
    case 'identifier':
    case 'type_identifier': {
      // A reassigned local may no longer refer to its initial function.
      const isReassigned = (extraction.scopes.findLocal(tree.text(node))?.assigned.length ?? 0) > 1;
      return [extraction.lookup(tree.text(node)), isReassigned ? NONE : node];
    }
    case 'qualified_type':
      return [resolveTypeName(extraction, node), tree.field(node, 'name')];
    case 'selector_expression': {
      const name = tree.field(node, 'field');
      return [terms.member(extraction.visit(tree.first(node)), tree.text(name)), name];
    }
    default:
      return [extraction.visit(node), NONE];
  }
}

function visitCall(extraction: GoExtraction, node: Node, calleeNode: Node, args: Node[]): Term {
  const { tree, terms } = extraction;
  const hasBrackets = tree.kind(calleeNode) === 'index_expression' || tree.kind(calleeNode) === 'generic_type';
  const base = hasBrackets ? tree.first(calleeNode) : calleeNode;
  const typeArgumentList = tree.field(hasBrackets ? calleeNode : node, 'type_arguments');
  const indexes = typeArgumentList ? tree.children(typeArgumentList) : hasBrackets ? [tree.next(base)] : [];
  const [callee, token] = visitCallee(extraction, base);
  const typeArguments = indexes.map((index) => terms.instance(extraction.visit(index)));
  const name = tree.text(token);
  recordSpecTest(extraction, node, name, args);
  const values = args.map((argument) => extraction.visit(argument));
  if (indexes.length > 0 && isIndexing(extraction, base, indexes)) {
    if (token !== NONE) extraction.addReference('reference', callee, token, name);
    return terms.call(terms.invoke(callee, 'value__'), values);
  }
  const call = terms.call(callee, values, typeArguments);
  if (token !== NONE && callee !== UNKNOWN) extraction.addReference('call', call, token, name);
  return token === base && TYPED_BY_ARGUMENT.has(name) ? terms.instance(values[0] ?? UNKNOWN) : call;
}

export const callHandlers: NodeHandlers<GoExtraction> = {
  call_expression: (extraction, node) =>
    visitCall(
      extraction,
      node,
      extraction.tree.first(node),
      extraction.tree.children(extraction.tree.field(node, 'arguments')),
    ),
  type_conversion_expression(extraction, node) {
    const type = extraction.tree.first(node);
    return extraction.tree.kind(type) === 'generic_type'
      ? visitCall(extraction, node, type, [extraction.tree.next(type)])
      : extraction.visitEach(node)[0];
  },
  variadic_argument: (extraction, node) =>
    extraction.terms.invoke(extraction.visit(extraction.tree.first(node)), 'value__'),
};
