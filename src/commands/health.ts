/** Defines the `ctx health` command. */

import { diffFindings } from '../analysis/health/changes.js';
import { type FileHealth, loadHealth } from '../analysis/health/health.js';
import { getQualifiedName, listAnalyzableFunctions } from '../analysis/health/local-findings.js';
import { RULES } from '../analysis/health/rules.js';
import type { Definition } from '../code/graph/source-file.js';
import { loadGraph } from '../code/indexer/load-graph.js';
import type { QueryTarget } from '../code/queries/target.js';
import { deduplicateItems } from '../util/collections.js';
import type { Repo } from '../workspace/repo.js';
import { defineCommand } from './command.js';
import { resolveTarget } from './shared/graph-options.js';
import { formatHealthResult, type HealthResult } from './shared/views/health.js';

function containsLine(definitions: Definition[], line = 0): boolean {
  return definitions.some(({ fact }) => fact.startLine <= line && line <= fact.endLine);
}

async function listFunctionMetrics(repo: Repo, target: QueryTarget): Promise<HealthResult['functions']> {
  const facts = (await loadGraph(repo)).findFile(target.path)?.facts;
  const analyzedFunctions = facts && listAnalyzableFunctions(facts);
  return analyzedFunctions
    ?.filter(({ line }) => target.kind !== 'symbol' || containsLine(target.definitions, line))
    .map(({ owner, line, cyclomatic, cognitive, nesting, codeLines, parameters }) => {
      return { symbol: getQualifiedName(facts!, owner), line, cyclomatic, cognitive, nesting, codeLines, parameters };
    });
}

/** For a symbol target, keeps the file's scores and only the findings inside the symbol. */
function filterFindingsToTarget(file: FileHealth, target: QueryTarget | undefined): FileHealth {
  if (target?.kind !== 'symbol') return file;
  return { ...file, findings: file.findings.filter(({ line }) => containsLine(target.definitions, line)) };
}

export default defineCommand({
  summary:
    'Report the defect risk, maintainability and performance of source files, with findings and suggested fixes.',
  effect: 'read',
  parameters: {
    target: {
      type: 'string',
      positional: true,
      description: 'A file, directory or symbol. Default: every source file.',
    },
    changed: {
      type: 'boolean',
      description: 'Report only files that differ from HEAD, with added and resolved findings.',
    },
    since: { type: 'string', description: 'Like --changed, but since this branch, tag or commit.' },
    run: {
      type: 'boolean',
      effect: 'run',
      description: 'First run the tools in "health.tools", and pin their output.',
    },
  },
  async run({ target: rawTarget, changed, since, run }, session): Promise<HealthResult> {
    const tools = run ? await (await import('../analysis/health/run-tools.js')).runTools(session.open) : undefined;
    const repo = await session.open();
    const target = rawTarget === undefined ? undefined : resolveTarget(repo, await loadGraph(repo), rawTarget, session);
    const change =
      changed || since !== undefined
        ? await (await import('../workspace/change.js')).computeChangeSince(repo, since)
        : undefined;
    const scopes = [
      target && new Set(target.kind === 'symbol' ? [target.path] : target.files),
      change && new Set(change.files),
    ];
    const isSelected = (path: string) => scopes.every((scope) => !scope || scope.has(path));
    const health = await loadHealth(repo);
    const files = health.files
      .filter(({ path }) => isSelected(path))
      .map((file) => filterFindingsToTarget(file, target));
    const rules = deduplicateItems(files.flatMap(({ findings }) => findings.map(({ rule }) => rule))).sort();
    return {
      files,
      otherFindings: health.otherFindings.filter(({ file }) => isSelected(file)),
      warnings: health.warnings,
      functions: target && (await listFunctionMetrics(repo, target)),
      change: change && (await diffFindings(repo, { ...change, files: change.files.filter(isSelected) })),
      tools,
      remedies: Object.fromEntries(rules.map((rule) => [rule, RULES[rule].fix])),
    };
  },
  text: formatHealthResult,
  exitCode: ({ tools = [] }) => Number(tools.some(({ status }) => status !== 'run')),
});
