/** Formats a file's re-exports, which are the only content of a barrel file. */

import type { FileFacts, ImportFact } from '../../code/facts/facts.js';
import { type IntegerRows, TERM_WIDTH, type Term, TermOp } from '../../code/facts/terms.js';
import type { SourceFile } from '../../code/graph/source-file.js';
import { appendValueToGroup, deduplicateItems, sortBy } from '../../util/collections.js';
import { formatCodeSpan } from '../../util/markdown-escape.js';
import { getBaseName } from '../../util/paths.js';

const WILDCARD = '*';

/** Returns the import that `term` refers to, directly or through a member access. */
function findSourceImport({ terms, strings, tables, summary }: FileFacts, term: Term): ImportFact | undefined {
  const seen = new Set<Term>();
  for (let current: Term | undefined = term; current !== undefined && !seen.has(current); ) {
    seen.add(current);
    const [op, operand]: IntegerRows = terms.subarray(current * TERM_WIDTH, current * TERM_WIDTH + 2);
    if (op === TermOp.Import) return summary.imports[operand!];
    if (op === TermOp.Global) current = tables[0]!.names.get(strings[operand!]!);
    else current = op === TermOp.Member || op === TermOp.Prefer || op === TermOp.Alias ? operand : undefined;
  }
  return undefined;
}

/** Returns one line per module specifier. `packages` are the external packages that the file imports. */
export function formatReExportLines({ path, facts, language }: SourceFile, packages: string[]): string[] {
  // The first-party imports of a package file are treated as re-exports.
  const isPackage = getBaseName(path) === language.packageFile;
  const table = isPackage ? facts.tables[0] : facts.exports;
  if (!table) return [];
  const isReExported = (name: string, specifier: string) =>
    !isPackage ||
    (!packages.includes(specifier.split('.')[0]!) &&
      (name === WILDCARD || (facts.wildcardNames?.includes(name) ?? !name.startsWith('_'))));
  const bySpecifier = new Map<string, string[]>();
  for (const [name, term] of [...table.names, ...table.wildcards.map((term) => [WILDCARD, term] as const)]) {
    const source = findSourceImport(facts, term);
    if (source && source.kind !== 'implied' && isReExported(name, source.specifier))
      appendValueToGroup(bySpecifier, source.specifier, /^[\p{L}_$]/u.test(name) ? name : WILDCARD);
  }
  return sortBy(bySpecifier, ([specifier]) => specifier).map(
    ([specifier, names]) =>
      `${formatCodeSpan(specifier)}: ${deduplicateItems(names).sort().map(formatCodeSpan).join(', ')}`,
  );
}
