/** Records references to decorators, and classifies well-known decorators. */

import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { PythonExtraction } from './extraction.js';

/** Decorators that modify a definition without registering it with a framework. */
const NON_REGISTERING_DECORATOR =
  /^(?:staticmethod|classmethod|\w*property|[gs]etter|deleter|abstract\w+|overload|final|dataclass|(?:async)?contextmanager|wraps|(?:lru_)?cache|total_ordering|runtime_checkable|unique)$/;
const SIGNATURE_DECORATOR =
  /^(?:staticmethod|classmethod|\w*property|abstractmethod|dataclass|(?:async)?contextmanager)$/;

export interface PythonDecorator {
  /** The last segment of the decorator's dotted name. */
  name: string;
  /** The expression after `@`. */
  expression: Node;
}

interface DecoratedDefinition {
  /** The definition node, including its decorators. */
  statement: Node;
  decorators: PythonDecorator[];
}

export function readDecorators(extraction: PythonExtraction, definition: Node): DecoratedDefinition {
  const { tree } = extraction;
  const statement = tree.parent(definition);
  if (tree.kind(statement) !== 'decorated_definition') return { statement: definition, decorators: [] };
  const decorators = tree
    .children(statement)
    .slice(0, -1)
    .map((decorator) => {
      const expression = tree.first(decorator);
      const callee = tree.kind(expression) === 'call' ? tree.first(expression) : expression;
      return { name: tree.text(extraction.getLastSegment(callee)), expression };
    });
  return { statement, decorators };
}

export function mayRegisterDefinition(decorators: PythonDecorator[]): boolean {
  return decorators.some(({ name }) => !NON_REGISTERING_DECORATOR.test(name));
}

/** Returns the signature prefix for those `decorators` that affect callers. */
export function formatSignaturePrefix(decorators: PythonDecorator[]): string {
  return decorators.map(({ name }) => (SIGNATURE_DECORATOR.test(name) ? `@${name} ` : '')).join('');
}

/** Returns the term of each decorator expression. */
export function visitDecorators(extraction: PythonExtraction, decorators: PythonDecorator[]): Term[] {
  const { tree } = extraction;
  return decorators.map(({ name, expression }) => {
    const token = extraction.getLastSegment(expression);
    if (token === NONE) return extraction.visit(expression);
    if (token === expression) return extraction.readIdentifier(token, 'decorator');
    if (/^(?:[gs]etter|deleter)$/.test(name)) return UNKNOWN;
    return extraction.addReference(
      'decorator',
      extraction.terms.member(extraction.visit(tree.first(expression)), name),
      token,
    );
  });
}
