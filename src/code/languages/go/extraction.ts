/** Extraction state for one Go file. */
import { getFileDocSummary } from '../../facts/doc-comments.js';
import { FactExtraction } from '../../facts/extraction.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node, ROOT } from '../../syntax/syntax-tree.js';

export function getVisibilityFlags(name: string): number {
  return /^\p{Lu}/u.test(name) ? DefinitionFlag.Public : 0;
}

export class GoExtraction extends FactExtraction {
  override run(): void {
    const { tree } = this;
    const clause = tree.childOfKind(ROOT, 'package_clause');
    this.namespace = tree.text(tree.first(clause));
    this.buildConstraint = /^\/\/go:build\s+(.*\S)/m.exec(tree.source.slice(0, tree.start(clause)))?.[1];
    super.run();
    this.docSummary = getFileDocSummary(tree, (statement) => statement === clause);
  }

  /** Declares a local variable. Its type is fixed by its initializer. */
  declareLocal(name: Node, type: Term): void {
    const text = this.tree.text(name);
    if (text !== '_') this.scopes.assign(this.scopes.declare(text, type), type);
  }

  bindDefinition(definition: number): void {
    const { name } = this.definitions[definition]!;
    if (name !== '_' && name !== 'init') this.scopes.bind(name, this.terms.definition(definition));
  }

  /** Returns the values that the right-hand side `list` assigns to `count` targets. */
  visitValues(list: Node, count: number): Term[] {
    const { tree, terms } = this;
    const nodes = tree.kind(list) === 'expression_list' ? tree.children(list) : list === NONE ? [] : [list];
    const values = nodes.map((node) => this.visit(node));
    // In the comma-ok form of an index expression, a type assertion or a receive, only the first value is typed.
    if (count === 1 || nodes.length !== 1 || !/^(?:call|type_conversion)_expression$/.test(tree.kind(nodes[0]!)))
      return values;
    return Array.from({ length: count }, (_, index) => terms.item(values[0] ?? UNKNOWN, index));
  }

  /** Returns the node that the doc comment precedes: the declaration, or `spec` itself inside a parenthesized group. */
  getDocumentedNode(spec: Node): Node {
    const parent = this.tree.parent(spec);
    const isUngrouped =
      this.tree.kind(parent).endsWith('_declaration') && this.tree.end(parent) === this.tree.end(spec);
    return isUngrouped ? parent : spec;
  }
}
