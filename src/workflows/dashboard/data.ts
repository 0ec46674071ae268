/** Collects the dashboard's data. */
import { basename } from 'node:path';
import { type FileHealth, loadHealth } from '../../analysis/health/health.js';
import { loadHotspots } from '../../analysis/health/hotspots.js';
import { RULES } from '../../analysis/health/rules.js';
import { DefinitionFlag } from '../../code/facts/facts.js';
import { getFileSummaryText } from '../../code/graph/file-summary.js';
import type { Graph } from '../../code/graph/graph.js';
import { loadGraph } from '../../code/indexer/load-graph.js';
import { findImportCycles } from '../../code/queries/cycles.js';
import { listFileDependencies } from '../../code/queries/file-dependencies.js';
import { type CommitHistory, formatUtcDate, loadHistory } from '../../history/history.js';
import { computeOwnership } from '../../history/ownership.js';
import { redactValues } from '../../scan/redact-values.js';
import { groupBy } from '../../util/collections.js';
import type { Repo } from '../../workspace/repo.js';
import type { DashboardData, FileData } from './model.js';
import { loadRecordData } from './records.js';

const WEEK_COUNT = 52;
const WEEK_SECONDS = 7 * 86_400;
const MAX_AUTHORS = 4;

function computeWeeklyActivity(history: CommitHistory): DashboardData['weeks'] {
  if (history.commits.length === 0) return [];
  const byAge = groupBy(history.commits, (commit) => Math.floor(history.getAgeInDays(commit) / 7));
  return Array.from({ length: WEEK_COUNT }, (_, age) => {
    const commits = byAge.get(age) ?? [];
    const fixes = commits.filter(({ isFix }) => isFix).length;
    return { day: formatUtcDate(history.now - age * WEEK_SECONDS), commits: commits.length, fixes };
  }).reverse();
}

function buildFileData(graph: Graph, history: CommitHistory, health: FileHealth): Omit<FileData, 'uses'> {
  const { path, lines, scores, coverage, churn, complexity, findings } = health;
  const file = graph.findFile(path)!;
  const { authors, commits } = computeOwnership(history, history.getCommits(path));
  const publicDefinitions = file.definitions.filter(
    (definition) =>
      definition.isPublic && !definition.hasFlag(DefinitionFlag.Local) && !(definition.isValue && definition.parent),
  );
  return {
    ...{ path, purpose: getFileSummaryText(file), lines, scores, complexity, commits },
    coverage: coverage?.percent ?? null,
    churn: Number(churn.toFixed(2)),
    authors: authors.slice(0, MAX_AUTHORS).map(({ name, commits }) => [name, commits]),
    findings: findings.map(({ rule, line, symbol, message }) => {
      return {
        label: RULES[rule].label,
        fix: RULES[rule].fix,
        line,
        message: symbol ? `${symbol}: ${message}` : message,
      };
    }),
    symbols: [...groupBy(publicDefinitions, ({ qualifiedName }) => qualifiedName)].map(([name, [first]]) => [
      name,
      first!.kind,
      first!.line,
    ]),
  };
}

export async function loadDashboardData(repo: Repo): Promise<DashboardData> {
  const [graph, history, health] = [await loadGraph(repo), await loadHistory(repo), await loadHealth(repo)];
  const indexByPath = new Map(health.files.map(({ path }, index) => [path, index]));
  const toIndexes = (paths: string[]) => paths.flatMap((path) => indexByPath.get(path) ?? []);
  return redactValues({
    name: basename(repo.root),
    day: history.now > 0 ? formatUtcDate(history.now) : undefined,
    files: health.files.map((file) => ({
      ...buildFileData(graph, history, file),
      uses: toIndexes(listFileDependencies(graph, graph.findFile(file.path)!).map((use) => use.file.path)),
    })),
    testFiles: graph.files.filter(({ role }) => role === 'test').length,
    hotspots: toIndexes((await loadHotspots(repo)).map(({ path }) => path)),
    cycles: findImportCycles(graph)
      .map(({ files }) => toIndexes(files))
      .filter(({ length }) => length > 0),
    weeks: computeWeeklyActivity(history),
    records: await loadRecordData(repo, indexByPath),
    unknown: health.warnings,
  });
}
