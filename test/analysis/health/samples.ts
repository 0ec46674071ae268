// Generates source code of a specified size, to test the health thresholds.

export const repeatLines = (count, createLine) =>
  Array.from({ length: count }, (_, index) => createLine(index)).join('');

/** Returns the source of a function with the given cyclomatic `complexity`. */
export const createBranchingFunction = (name, complexity = 16) =>
  `export function ${name}(x) {\n${repeatLines(complexity - 1, (n) => `  if (x === ${n}) return '${name}${n}';\n`)}}\n`;

export const summarizeFindings = (findings) =>
  findings.map(({ rule, file, symbol }) => [rule, file, symbol].filter(Boolean).join(' '));
