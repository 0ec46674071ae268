/** Shared predicates that determine from a runner's report whether a selected file ran. */
import type { SourceFile } from '../../../code/graph/source-file.js';
import type { SelectedFile, TestRunVerifier } from './runner.js';

/** Lists the names of the test cases that are functions or methods, which runners report verbatim. */
export function listCaseFunctions(source: SourceFile): string[] {
  return source.facts.tests.flatMap(({ kind, name }) =>
    kind === 'case' && source.findDefinitionsByName(name).length > 0 ? [name] : [],
  );
}

/** Lists the selected test functions, or all test functions of the file if none is selected. */
export function listExpectedFunctions({ source, cases }: SelectedFile): string[] {
  const functions = listCaseFunctions(source);
  const selected = functions.filter((name) => cases.includes(name));
  return selected.length > 0 ? selected : functions;
}

function countDeclaredCases({ facts }: SourceFile, name?: string): number {
  return facts.tests.filter((test) => test.kind === 'case' && (name === undefined || test.name === name)).length;
}

/**
 * For runners that report function names; `passedNames` has one item per passed function. Every selected function must
 * pass, in each class that declares it. A file may have only inherited or generated cases, and then any counts.
 */
export function hasExpectedFunctionPassed({ source, cases }: SelectedFile, passedNames: string[]): boolean {
  const hasPassed = (name: string) => {
    // Conditionally compiled alternatives share one qualified name.
    const qualifiedNames = new Set(source.findDefinitionsByName(name).map(({ qualifiedName }) => qualifiedName));
    const expectedCount = Math.min(qualifiedNames.size, countDeclaredCases(source, name));
    return passedNames.filter((passedName) => passedName === name).length >= expectedCount;
  };
  const functions = listCaseFunctions(source);
  const selected = functions.filter((name) => cases.includes(name));
  if (selected.length > 0) return selected.every(hasPassed);
  return functions.length > 0 ? functions.some((name) => passedNames.includes(name)) : passedNames.length > 0;
}

export interface CaseResult {
  title: string;
  isPassed: boolean;
}

/**
 * For runners that report titles. Every selected case must pass. A case that is absent from `results` may have a
 * computed title, unless `isLiteralTitle`; then every result with an undeclared title must pass.
 */
export function hasSelectedTitlePassed(
  { source, cases }: SelectedFile,
  results: CaseResult[],
  isLiteralTitle: (name: string) => boolean = () => false,
): boolean {
  const declaredTitles = new Set(source.facts.tests.map(({ name }) => name.trim()));
  const computedResults = results.filter(({ title }) => !declaredTitles.has(title.trim()));
  const hasPassed = (name: string) => {
    const matches = results.filter(({ title }) => title.trim() === name.trim());
    if (matches.length === 0)
      return !isLiteralTitle(name) && computedResults.length > 0 && computedResults.every(({ isPassed }) => isPassed);
    const passedCount = matches.filter(({ isPassed }) => isPassed).length;
    return passedCount >= Math.min(matches.length, countDeclaredCases(source, name) || 1);
  };
  return results.some(({ isPassed }) => isPassed) && cases.every(hasPassed);
}

/** Sums the numbers that the first group of the global `pattern` captures in `text`. */
export function sumCounts(text: string, pattern: RegExp): number {
  return [...text.matchAll(pattern)].reduce((sum, [, count]) => sum + Number(count), 0);
}

interface CaseCounts {
  passed: number;
  skipped: number;
}

/**
 * For runners that report totals only: each file runs in its own process. Totals do not identify a skipped or filtered
 * case, so if any case is selected, all of the file's cases must pass.
 */
export function createCountVerifier(parseCounts: (output: string) => CaseCounts): TestRunVerifier {
  return {
    getProcessKey: ({ path }) => path,
    hasRun({ source, cases }, { output }) {
      const { passed, skipped } = parseCounts(output);
      return passed > 0 && (cases.length === 0 || (skipped === 0 && passed >= countDeclaredCases(source)));
    },
  };
}
