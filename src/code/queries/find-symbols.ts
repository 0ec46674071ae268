/** Finds definitions by a substring or wildcard pattern of their name. */
import { DefinitionFlag } from '../facts/facts.js';
import type { Definition, SourceFile } from '../graph/source-file.js';

/**
 * Returns the sort rank of `definition`, which is lowest for public production definitions and highest for local test
 * definitions.
 */
export function getVisibilityRank(definition: Definition): number {
  const { file, isTestCode, isPublic, kind } = definition;
  const isFieldOrLocal = kind === 'field' || definition.hasFlag(DefinitionFlag.Local);
  return 8 * +isTestCode + 4 * +(file.role === 'generated') + 2 * +isFieldOrLocal + +!isPublic;
}

/**
 * Whether `text` matches the wildcard `pattern`. The segments are matched sequentially, because a regular expression
 * with many wildcards can backtrack catastrophically.
 */
function matchesWildcard(text: string, pattern: string): boolean {
  const [name, [first, ...segments]] = [text.toLowerCase(), pattern.toLowerCase().split('*')];
  const last = segments.pop();
  if (last === undefined) return name.includes(first!);
  let offset = name.startsWith(first!) ? first!.length : -1;
  for (const segment of segments)
    offset = offset < 0 || !name.includes(segment, offset) ? -1 : name.indexOf(segment, offset) + segment.length;
  return offset >= 0 && name.slice(offset).endsWith(last);
}

function getMatchRank(name: string, query: string): number {
  const [lowerCaseName, lowerCaseQuery] = [name.toLowerCase(), query.toLowerCase()];
  return name === query ? 0 : lowerCaseName === lowerCaseQuery ? 1 : lowerCaseName.startsWith(lowerCaseQuery) ? 2 : 3;
}

/**
 * Returns the definitions that match `query` case-insensitively, sorted by match rank and visibility. A `query` with
 * `*` must match the full name, and a `query` with a dot is matched against the qualified name.
 */
export function findSymbols(files: SourceFile[], query: string): Definition[] {
  const dottedQuery = query.replaceAll('::', '.');
  const simpleName = dottedQuery.slice(dottedQuery.lastIndexOf('.') + 1);
  return files
    .filter(({ summary }) => matchesWildcard(summary.names, `*${simpleName}*`))
    .flatMap(({ definitions }) => definitions)
    .filter(
      (candidate) =>
        matchesWildcard(candidate.name, simpleName) &&
        (simpleName === dottedQuery || matchesWildcard(candidate.qualifiedName, dottedQuery)),
    )
    .map((definition) => ({
      definition,
      rank: 3 * getMatchRank(definition.name, simpleName) + getVisibilityRank(definition),
    }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ definition }) => definition);
}
