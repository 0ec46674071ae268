/** Findings that depend only on one file's structure. */

import {
  DefinitionFlag,
  type FileFacts,
  type FunctionMetrics,
  REFERENCE_KINDS,
  ReferenceColumn,
} from '../../code/facts/facts.js';
import type { SourceFile } from '../../code/graph/source-file.js';
import { deduplicateItems, groupBy } from '../../util/collections.js';
import type { HealthLimits } from '../../workspace/config.js';
import type { HealthFinding, LocalRule } from './rules.js';

export type LocalFinding = HealthFinding<LocalRule>;

/** Method names that are specific to database and HTTP clients. */
const QUERY_METHOD =
  /^(?:query(?:Row|Context|RowContext|ForObject|ForList)?|execute(?:Query|Update|_sql)|ExecContext|fetch(?:one|all)?|find(?:One|Many|Unique|First)(?:By|OrFail|OrThrow)?|findBy(?:Id|Pk)|find_(?:by|one)|urlopen|Query(?:Row|Context|RowContext|Async))$/;

interface MetricRule {
  rule: LocalRule;
  limit: keyof HealthLimits;
  metric: 'cyclomatic' | 'cognitive' | 'nesting' | 'codeLines' | 'parameters';
  formatValue(value: number): string;
}

const METRIC_RULES: MetricRule[] = [
  {
    rule: 'many-branches',
    limit: 'cyclomatic',
    metric: 'cyclomatic',
    formatValue: (value) => `Cyclomatic complexity ${value}`,
  },
  {
    rule: 'hard-to-follow',
    limit: 'cognitive',
    metric: 'cognitive',
    formatValue: (value) => `Cognitive complexity ${value}`,
  },
  { rule: 'deep-nesting', limit: 'nesting', metric: 'nesting', formatValue: (value) => `Nesting depth ${value}` },
  {
    rule: 'long-function',
    limit: 'functionLines',
    metric: 'codeLines',
    formatValue: (value) => `${value} lines of code`,
  },
  { rule: 'many-parameters', limit: 'parameters', metric: 'parameters', formatValue: (value) => `${value} parameters` },
];

/** Whether health analysis applies to the file. Tests, fixtures and generated code are excluded. */
export function isAnalyzable({ role, summary }: SourceFile): boolean {
  return role === 'source' && !summary.skipped;
}

export function getQualifiedName({ definitions }: FileFacts, index: number): string | undefined {
  const names: string[] = [];
  for (let definition = definitions[index]; definition; definition = definitions[definition.parent])
    names.unshift(definition.name);
  return names.join('.') || undefined;
}

/** Lists a file's functions, excluding inline tests and signatures without a body. */
export function listAnalyzableFunctions({ functions, definitions }: FileFacts): FunctionMetrics[] {
  return functions.filter(
    ({ owner }) => !((definitions[owner]?.flags ?? 0) & (DefinitionFlag.Test | DefinitionFlag.Abstract)),
  );
}

interface QueryCall {
  name: string;
  line: number;
  column: number;
}

function findQueryCalls({ references, strings }: FileFacts): QueryCall[] {
  const isQuery = strings.map((name) => QUERY_METHOD.test(name));
  const queries: QueryCall[] = [];
  for (
    let row = isQuery.includes(true) ? 0 : references.length;
    row < references.length;
    row += ReferenceColumn.Width
  ) {
    const name = references[row + ReferenceColumn.Name]!;
    if (isQuery[name] && REFERENCE_KINDS[references[row + ReferenceColumn.Kind]!] === 'call')
      queries.push({
        name: strings[name]!,
        line: references[row + ReferenceColumn.Line]!,
        column: references[row + ReferenceColumn.Column]!,
      });
  }
  return queries;
}

type FindingWithoutFile = Omit<LocalFinding, 'file'>;

function checkLimit(rule: LocalRule, value: number, limit: number, description: string): FindingWithoutFile[] {
  return value > limit ? [{ rule, message: `${description} (limit ${limit}).`, excess: value / limit }] : [];
}

function checkLoops(queries: QueryCall[], { loops, awaitsInLoops }: FunctionMetrics): FindingWithoutFile[] {
  const query = queries.find(({ line, column }) =>
    loops.some(
      ([firstLine, firstColumn, lastLine]) =>
        line <= lastLine && (line > firstLine || (line === firstLine && column >= firstColumn)),
    ),
  );
  if (query) return [{ rule: 'query-in-loop', line: query.line, message: `Calls ${query.name}() in a loop.` }];
  const line = awaitsInLoops[0];
  return line ? [{ rule: 'await-in-loop', line, message: 'Awaits sequentially in a loop.' }] : [];
}

function checkFunctions(facts: FileFacts, functions: FunctionMetrics[], limits: HealthLimits): FindingWithoutFile[] {
  const queries = functions.some(({ loops }) => loops.length > 0) ? findQueryCalls(facts) : [];
  const mayHaveFindings = (metrics: FunctionMetrics) =>
    metrics.loops.length > 0 || METRIC_RULES.some(({ limit, metric }) => metrics[metric] > limits[limit]);
  return functions.filter(mayHaveFindings).flatMap((metrics) => {
    const limitFindings = METRIC_RULES.flatMap(({ rule, limit, metric, formatValue }) =>
      checkLimit(rule, metrics[metric], limits[limit], formatValue(metrics[metric])),
    );
    const findings = [...limitFindings, ...checkLoops(queries, metrics)];
    return findings.map((finding) => ({
      line: metrics.line,
      symbol: getQualifiedName(facts, metrics.owner),
      ...finding,
    }));
  });
}

/**
 * Reports the classes that exceed `limit`. Methods are grouped by type name, because some languages declare them
 * outside the type.
 */
function findLargeClasses(facts: FileFacts, functions: FunctionMetrics[], limit: number): FindingWithoutFile[] {
  const methods = functions.flatMap(({ owner, isAnonymous }) => {
    return !isAnonymous && facts.definitions[owner]!.kind === 'method' ? facts.definitions[owner]! : [];
  });
  if (methods.length <= limit) return [];
  return [...groupBy(methods, ({ parent }) => getQualifiedName(facts, parent))].flatMap(([symbol, classMethods]) => {
    const count = deduplicateItems(classMethods.map(({ name }) => name)).length;
    const line = facts.definitions[classMethods[0]!.parent]?.line;
    return checkLimit('large-class', count, limit, `${count} methods`).map((finding) => ({ ...finding, line, symbol }));
  });
}

export function listLocalFindings(file: string, facts: FileFacts, limits: HealthLimits): LocalFinding[] {
  const functions = listAnalyzableFunctions(facts);
  const lines = functions.reduce((sum, { codeLines }) => sum + codeLines, 0);
  const [line] = facts.summary.errorLines ?? [];
  const findings: FindingWithoutFile[] = [
    ...(line
      ? [{ rule: 'syntax-error' as const, line, message: 'Syntax error. Other findings in this file may be missing.' }]
      : []),
    ...checkLimit('large-file', lines, limits.fileLines, `${lines} lines of code in functions`),
    ...findLargeClasses(facts, functions, limits.methods),
    ...checkFunctions(facts, functions, limits),
  ];
  return findings.map((finding) => ({ file, ...finding }));
}
