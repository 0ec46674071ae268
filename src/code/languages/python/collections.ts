/** Handlers for list, set, tuple and dictionary literals and comprehensions. */
import type { NodeHandler, NodeHandlers } from '../../facts/extractor.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import type { Node } from '../../syntax/syntax-tree.js';
import { visitLoopIterable } from './control-flow.js';
import { createFrame, type PythonExtraction } from './extraction.js';
import { narrowTypeByCondition } from './narrowing.js';
import { assignTarget } from './targets.js';

/** The maximum number of leading elements from which the element type of a collection literal is inferred. */
const MAX_SAMPLED_ELEMENTS = 8;

function visitElement(extraction: PythonExtraction, element: Node): Term {
  return extraction.tree.kind(element) === 'list_splat'
    ? extraction.terms.item(extraction.visit(extraction.tree.first(element)))
    : extraction.visit(element);
}

function inferElementType(extraction: PythonExtraction, elements: Term[]): Term {
  return elements.length === 0 ? UNKNOWN : extraction.terms.union(elements.slice(0, MAX_SAMPLED_ELEMENTS));
}

function createSequenceHandler(type: string): NodeHandler<PythonExtraction> {
  return (extraction, node) =>
    extraction.terms.stubInstance(type, [
      inferElementType(
        extraction,
        extraction.tree.children(node).map((element) => visitElement(extraction, element)),
      ),
    ]);
}

function visitTuple(extraction: PythonExtraction, node: Node): Term {
  const children = extraction.tree.children(node);
  const elements = children.map((element) => visitElement(extraction, element));
  const isFixed =
    elements.length > 0 &&
    elements.length <= MAX_SAMPLED_ELEMENTS &&
    !children.some((element) => extraction.tree.kind(element) === 'list_splat');
  return isFixed
    ? extraction.terms.tuple(elements)
    : extraction.terms.stubInstance('tuple', [inferElementType(extraction, elements)]);
}

function visitDictionaryEntries(extraction: PythonExtraction, entries: Node[]): Term {
  const [keys, values]: [Term[], Term[]] = [[], []];
  for (const entry of entries) {
    const first = extraction.visit(extraction.tree.first(entry));
    const isPair = extraction.tree.kind(entry) === 'pair';
    keys.push(isPair ? first : extraction.terms.item(first));
    values.push(isPair ? extraction.visitField(entry, 'value') : extraction.terms.typeArgument(first, 1));
  }
  return extraction.terms.stubInstance('dict', [
    inferElementType(extraction, keys),
    inferElementType(extraction, values),
  ]);
}

function visitClause(extraction: PythonExtraction, clause: Node): void {
  const { tree, frame } = extraction;
  if (tree.kind(clause) !== 'for_in_clause') {
    extraction.visit(clause);
    narrowTypeByCondition(extraction, tree.first(clause), true);
    return;
  }
  const element = visitLoopIterable(extraction, clause);
  // Loop variables are local to the comprehension, whereas `:=` assigns in the enclosing function.
  extraction.frame = createFrame('function', extraction.scopes.current);
  assignTarget(extraction, tree.first(clause), element);
  extraction.frame = frame;
}

function createComprehensionHandler(type: string): NodeHandler<PythonExtraction> {
  return (extraction, node) =>
    extraction.scopes.runInBranch(() =>
      extraction.scopes.runInBlock(() => {
        const [body, ...clauses] = extraction.tree.children(node);
        for (const clause of clauses) visitClause(extraction, clause);
        return type === 'dict'
          ? visitDictionaryEntries(extraction, [body!])
          : extraction.terms.stubInstance(type, [extraction.visit(body!)]);
      }),
    );
}

export const collectionHandlers: NodeHandlers<PythonExtraction> = {
  list: createSequenceHandler('list'),
  set: createSequenceHandler('set'),
  tuple: visitTuple,
  expression_list: visitTuple,
  dictionary: (extraction, node) => visitDictionaryEntries(extraction, extraction.tree.children(node)),
  list_comprehension: createComprehensionHandler('list'),
  set_comprehension: createComprehensionHandler('set'),
  dictionary_comprehension: createComprehensionHandler('dict'),
  generator_expression: createComprehensionHandler('Iterator'),
};
