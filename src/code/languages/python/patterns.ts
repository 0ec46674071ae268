/** Handlers for `match` statements: class references and captured names in patterns. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { PythonExtraction } from './extraction.js';
import { narrowOperandToType, narrowTypeByCondition } from './narrowing.js';
import { assignTarget } from './targets.js';

const MAX_DEPTH = 20;

function visitDottedName(extraction: PythonExtraction, node: Node): Term {
  const [first, ...rest] = extraction.tree.children(node);
  return rest.reduce(
    (qualifier, name) =>
      extraction.addReference('reference', extraction.terms.member(qualifier, extraction.tree.text(name)), name),
    extraction.readIdentifier(first!),
  );
}

/** Returns the type that `value` is narrowed to if the pattern matches. */
function visitPattern(extraction: PythonExtraction, node: Node, value: Term, depth = 0): Term {
  const { tree, terms } = extraction;
  if (depth > MAX_DEPTH) return UNKNOWN;
  const children = tree.children(node);
  const [first = NONE, second = NONE] = children;
  const visitSubpattern = (child: Node, subpatternValue: Term) =>
    visitPattern(extraction, child, subpatternValue, depth + 1);
  switch (tree.kind(node)) {
    case 'case_pattern':
      return visitSubpattern(first, value);
    case 'union_pattern':
      return terms.union(children.map((child) => visitSubpattern(child, value)));
    case 'as_pattern': {
      const type = visitSubpattern(first, value);
      assignTarget(extraction, second, type || value);
      return type;
    }
    case 'class_pattern': {
      const type = terms.instance(visitDottedName(extraction, first));
      for (const child of children.slice(1))
        visitSubpattern(child, tree.kind(tree.first(child)) === 'keyword_pattern' ? type : UNKNOWN);
      return type;
    }
    case 'keyword_pattern':
      visitSubpattern(second, extraction.addReference('reference', terms.member(value, tree.text(first)), first));
      return UNKNOWN;
    case 'dotted_name':
      if (second === NONE) assignTarget(extraction, first, value);
      else visitDottedName(extraction, node);
      return UNKNOWN;
    case 'splat_pattern':
      assignTarget(extraction, first, UNKNOWN);
      return UNKNOWN;
    default:
      for (const [index, child] of children.entries())
        visitSubpattern(child, tree.kind(node) === 'dict_pattern' ? UNKNOWN : terms.item(value, index));
      return UNKNOWN;
  }
}

function visitCase(extraction: PythonExtraction, clause: Node, subject: Node, value: Term): void {
  const { tree } = extraction;
  const patterns = tree.children(clause).filter((child) => tree.kind(child) === 'case_pattern');
  if (patterns.length === 1) narrowOperandToType(extraction, subject, visitPattern(extraction, patterns[0]!, value));
  else
    for (const [index, pattern] of patterns.entries())
      visitPattern(extraction, pattern, extraction.terms.item(value, index));
  extraction.visitField(clause, 'guard');
  narrowTypeByCondition(extraction, tree.first(tree.field(clause, 'guard')), true);
  extraction.visitField(clause, 'consequence');
}

export const patternHandlers: NodeHandlers<PythonExtraction> = {
  match_statement(extraction, node) {
    const subjects = extraction.tree.fields(node, 'subject');
    const values = subjects.map((subject) => extraction.visit(subject));
    const value = values.length === 1 ? values[0]! : extraction.terms.tuple(values);
    for (const clause of extraction.tree.children(extraction.tree.field(node, 'body')))
      extraction.runInBranch(() => visitCase(extraction, clause, values.length === 1 ? subjects[0]! : NONE, value));
  },
};
