/** Parses conditional compilation expressions: Go's `//go:build` and Rust's `cfg`. */

/**
 * Returns the operands of `expression` that are under an even number of negations (`!x`, `!(…)`, `not(…)`), in source
 * order.
 */
export function listPositiveOperands(expression: string): string[] {
  const operands: string[] = [];
  const isGroupNegated = [false];
  let hasPendingNegation = false;
  for (const [token] of expression.matchAll(/not(?=\s*\()|[\w.]+(?:\s*=\s*"[^"]*")?|[!()]/g)) {
    if (token === '!' || token === 'not') {
      hasPendingNegation = !hasPendingNegation;
      continue;
    }
    const isNegated = isGroupNegated.at(-1) !== hasPendingNegation;
    hasPendingNegation = false;
    if (token === '(') isGroupNegated.push(isNegated);
    else if (token === ')') isGroupNegated.pop();
    else if (!isNegated) operands.push(token);
  }
  return operands;
}
