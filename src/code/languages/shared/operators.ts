/**
 * Result types of C-family operators and numeric literals, expressed through the `arithmetic_` overloads in the stubs.
 */
import type { FactExtraction } from '../../facts/extraction.js';
import type { Term } from '../../facts/terms.js';
import type { Node } from '../../syntax/syntax-tree.js';

const BOOLEAN_OPERATORS = new Set(['==', '!=', '<', '>', '<=', '>=', '&&', '||']);

export function inferBinaryResult(extraction: FactExtraction, left: Term, operation: Node): Term {
  const { tree, terms } = extraction;
  const [operator, right] = [tree.text(tree.field(operation, 'operator')), extraction.visitField(operation, 'right')];
  if (BOOLEAN_OPERATORS.has(operator)) return terms.stubInstance('boolean_');
  const stringType = terms.stubInstance('String');
  if (operator === '+' && (left === stringType || right === stringType)) return stringType;
  if (operator.startsWith('<<') || operator.startsWith('>>')) return left;
  return terms.invoke(terms.stubInstance('Operators_'), operator === '+' ? 'plus_' : 'arithmetic_', [left, right]);
}

export function inferIntegerType({ terms }: FactExtraction, literal: string): Term {
  return terms.stubInstance(literal.endsWith('L') || literal.endsWith('l') ? 'long_' : 'int_');
}

export function inferFloatType({ terms }: FactExtraction, literal: string): Term {
  return terms.stubInstance(/f$/i.test(literal) ? 'float_' : /m$/i.test(literal) ? 'decimal_' : 'double_');
}
