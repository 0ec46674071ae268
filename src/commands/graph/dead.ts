/** Defines the `ctx graph dead` command. */

import { CONFIDENCES } from '../../code/dead-code/confidence.js';
import { type DeadCode, findDeadCode } from '../../code/dead-code/dead-code.js';
import { loadGraph } from '../../code/indexer/load-graph.js';
import { findIncompleteAnalysis, type IncompleteAnalysis } from '../../code/queries/incomplete-analysis.js';
import { formatCount } from '../../util/text.js';
import { formatLocation } from '../../workflows/format.js';
import { defineCommand } from '../command.js';
import { createPathFilter, formatIncompleteAnalysisSection, PATHS } from '../shared/graph-options.js';

export interface GraphDeadResult {
  /** The dead code findings, in descending order of confidence. */
  dead: DeadCode[];
  /** The number of findings below the requested confidence. */
  omittedCount: number;
  gaps: IncompleteAnalysis;
}

export default defineCommand({
  summary: 'List unused definitions, by confidence level.',
  effect: 'read',
  parameters: {
    paths: PATHS,
    confidence: {
      type: 'string',
      choices: CONFIDENCES,
      default: 'medium',
      description: 'Minimum confidence level.',
    },
  },
  async run({ paths, confidence }, session): Promise<GraphDeadResult> {
    const repo = await session.open();
    const isInScope = createPathFilter(repo, session, paths);
    const report = await findDeadCode(repo);
    const findingsInScope = report.dead.filter(({ file }) => isInScope(file));
    const dead = findingsInScope.filter(
      (finding) => CONFIDENCES.indexOf(finding.confidence) <= CONFIDENCES.indexOf(confidence),
    );
    return {
      dead,
      omittedCount: findingsInScope.length - dead.length,
      gaps: { ...findIncompleteAnalysis(await loadGraph(repo)), unsearched: report.unsearched },
    };
  },
  text: ({ dead, omittedCount, gaps }) => [
    { lines: dead.length === 0 ? ['No dead code found.'] : [] },
    ...CONFIDENCES.map((confidence) => ({
      title: `Unused (${confidence} confidence)`,
      lines: dead
        .filter((finding) => finding.confidence === confidence)
        .map(
          (finding) =>
            `${formatLocation(finding)} (${finding.kind})${confidence === 'high' ? '' : `: ${finding.reason}`}`,
        ),
    })),
    {
      lines:
        omittedCount > 0
          ? [`${formatCount(omittedCount, 'lower-confidence finding')} omitted. Use --confidence low to list all.`]
          : [],
    },
    formatIncompleteAnalysisSection(gaps),
  ],
});
