/** Computes each source file's findings and scores from its structure, the graph, history and pinned data. */

import type { Graph } from '../../code/graph/graph.js';
import { loadGraph } from '../../code/indexer/load-graph.js';
import { type CommitHistory, loadHistory } from '../../history/history.js';
import { loadGoverningRecordLookup } from '../../knowledge/canon/governing-records.js';
import { compareText, groupBy, memoizeWeak } from '../../util/collections.js';
import type { Repo } from '../../workspace/repo.js';
import { loadCoverage, loadReports } from '../reports/pinned.js';
import { containsTests } from '../test-selection/import-closure.js';
import { findClones } from './clones.js';
import { findLowCohesion } from './cohesion.js';
import { findCycleMembers, findUntestedFiles, findUnusedDefinitions } from './graph-findings.js';
import { listHistoryFindings } from './history-findings.js';
import { loadHotspots } from './hotspots.js';
import { listLocalFindings } from './local-findings.js';
import { type FileMetrics, loadFileMetrics } from './metrics.js';
import { type CoverageSummary, checkCoverage, mergeCoverage, toHealthFinding } from './pinned-findings.js';
import type { HealthFinding } from './rules.js';
import { computeScores, estimateFixes, type HealthScores } from './scores.js';

export interface FileHealth extends FileMetrics {
  path: string;
  scores: HealthScores;
  /** The expected number of fixes in the next year. Null if there is no history. */
  expectedFixes: number | null;
  coverage: CoverageSummary | null;
  /** The file's findings, sorted by line. */
  findings: HealthFinding[];
}

export interface HealthAnalysis {
  /** The health of each file, in descending order of expected fixes. */
  files: FileHealth[];
  /** Tool findings about files that are not in `files`, or about no file. */
  otherFindings: HealthFinding[];
  /** Messages that describe what could not be measured. */
  warnings: string[];
}

/** The minimum cyclomatic complexity at which a file is reported as untested or as an ungoverned hotspot. */
const MIN_COMPLEXITY = 10;
const TOP_HOTSPOT_COUNT = 10;
/** The minimum churn at which a file is reported as a hotspot, regardless of its rank. */
const MIN_CHURN = 3;

async function findUngovernedHotspots(repo: Repo): Promise<HealthFinding[]> {
  const ranked = (await loadHotspots(repo)).slice(0, TOP_HOTSPOT_COUNT);
  const hotspots = ranked.filter(({ churn, complexity }) => churn >= MIN_CHURN && complexity >= MIN_COMPLEXITY);
  const getGoverningRecords = hotspots.length > 0 ? await loadGoverningRecordLookup(repo) : undefined;
  return hotspots
    .filter(({ path }) => getGoverningRecords!(path).length === 0)
    .map((hotspot) => {
      const message = `Hotspot #${ranked.indexOf(hotspot) + 1} has no governing canon record.`;
      return { rule: 'ungoverned-hotspot', file: hotspot.path, message };
    });
}

const hasTests = (graph: Graph) => graph.files.some(containsTests);

function describeMissingData(graph: Graph, history: CommitHistory, hasCoverage: boolean): string[] {
  const skipped = graph.files.filter(({ role, summary }) => role === 'source' && summary.skipped);
  return [
    ...(history.warning ? [history.warning] : []),
    ...(hasTests(graph) ? [] : ['No tests were found, so untested files are not reported.']),
    ...(hasCoverage ? [] : ['No coverage is pinned: see `ctx pin coverage`.']),
    ...skipped.map(({ path, summary }) => `${path} was not analyzed: ${summary.skipped}.`),
  ];
}

export const loadHealth = memoizeWeak(async (repo: Repo): Promise<HealthAnalysis> => {
  const [graph, history, metricsByFile] = [await loadGraph(repo), await loadHistory(repo), await loadFileMetrics(repo)];
  const pinned = await loadCoverage(repo);
  const sources = [...metricsByFile.keys()];
  const coverage = new Map(sources.map(({ path }) => [path, mergeCoverage(pinned.get(path))]));
  const teamSize = new Set(history.commits.map(({ author }) => author)).size;
  const filesNeedingTests = sources.filter(
    (source) => metricsByFile.get(source)!.complexity >= MIN_COMPLEXITY && !coverage.get(source.path)?.percent,
  );
  const computedFindings = [
    ...sources.flatMap((file) => [
      ...listLocalFindings(file.path, file.facts, repo.config.health.limits),
      ...findLowCohesion(graph, file),
      ...listHistoryFindings(history, file.path, teamSize),
      ...checkCoverage(file.path, coverage.get(file.path)!),
    ]),
    ...(await findClones(repo, sources)),
    ...findCycleMembers(graph),
    ...(await findUnusedDefinitions(repo)),
    ...(hasTests(graph) ? findUntestedFiles(graph, filesNeedingTests) : []),
    ...(await findUngovernedHotspots(repo)),
  ];
  const reports = (await loadReports(repo)).map(toHealthFinding);
  const byFile = groupBy([...computedFindings, ...reports], ({ file }) => file);
  const hasHistory = history.commits.length > 0 && !history.isPartial;
  const files = [...metricsByFile].map(([{ path }, fileMetrics]): FileHealth => {
    const findings = (byFile.get(path) ?? []).sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
    const fixes = hasHistory && !repo.snapshot.isUntracked(path) ? estimateFixes(fileMetrics) : null;
    const scores = computeScores(fixes, findings);
    return { path, scores, ...fileMetrics, expectedFixes: fixes, coverage: coverage.get(path)!, findings };
  });
  return {
    files: files.sort((a, b) => estimateFixes(b) - estimateFixes(a) || compareText(a.path, b.path)),
    otherFindings: reports.filter(({ file }) => !coverage.has(file)),
    warnings: describeMissingData(graph, history, pinned.size > 0),
  };
});
