/** Defines the `ctx hotspots` command. */

import { type FileHotspot, findHiddenCoupling, loadHotspots } from '../analysis/health/hotspots.js';
import { isAnalyzable } from '../analysis/health/local-findings.js';
import { loadGraph } from '../code/indexer/load-graph.js';
import { loadHistory } from '../history/history.js';
import { groupBy } from '../util/collections.js';
import { formatCount } from '../util/text.js';
import { defineCommand } from './command.js';
import { resolvePathArgument } from './shared/resolve-path.js';

/** Two source files that change together, although neither depends on the other. */
export interface CoupledFiles {
  file: string;
  coChangedFile: string;
  /** The number of the last `totalCommits` commits to `file` that also changed `coChangedFile`. */
  sharedCommits: number;
  totalCommits: number;
}

export interface HotspotsResult {
  /** The hotspots, in descending order of score. */
  hotspots: FileHotspot[];
  coupled: CoupledFiles[];
  /** A warning that the git history is missing or incomplete. */
  warning?: string;
}

const MAX_SHOWN_LINES = 15;

function truncateLines(lines: string[]): string[] {
  const omittedCount = lines.length - MAX_SHOWN_LINES;
  return omittedCount > 0
    ? [...lines.slice(0, MAX_SHOWN_LINES), `… and ${omittedCount} more (use --json to list all).`]
    : lines;
}

export default defineCommand({
  summary: 'Rank source files by churn times complexity, and list files that change together without a dependency.',
  effect: 'read',
  parameters: {
    path: { type: 'string', positional: true, description: 'Limit the result to this file or directory.' },
  },
  async run({ path }, session): Promise<HotspotsResult> {
    const repo = await session.open();
    const selectedPaths = new Set(path === undefined ? repo.files : resolvePathArgument(repo, session.cwd, path).files);
    const [graph, history] = [await loadGraph(repo), await loadHistory(repo)];
    const pairs = graph.files
      .filter((file) => isAnalyzable(file) && selectedPaths.has(file.path))
      .flatMap((file) =>
        findHiddenCoupling(graph, history, file).map((coChangedFile) => ({ file: file.path, ...coChangedFile })),
      )
      .sort((a, b) => b.together - a.together || a.outOf - b.outOf);
    const groupedPairs = groupBy(pairs, (pair) => [pair.file, pair.path].sort().join('\0'));
    return {
      hotspots: (await loadHotspots(repo)).filter((hotspot) => selectedPaths.has(hotspot.path)),
      coupled: [...groupedPairs.values()].map(([first]) => {
        const { file, path: coChangedFile, together, outOf } = first!;
        return { file, coChangedFile, sharedCommits: together, totalCommits: outOf };
      }),
      warning: history.warning,
    };
  },
  text({ hotspots, coupled, warning }) {
    const hotspotLines = hotspots.map(({ path, score, churn, complexity, commits }) => {
      return `${score.toFixed(0).padStart(5)}  ${path}: churn ${churn.toFixed(1)} from ${formatCount(commits, 'commit')}, complexity ${complexity}`;
    });
    const pairs = coupled.map(({ file, coChangedFile, sharedCommits, totalCommits }) => {
      return `${file}: changed with ${coChangedFile} in ${sharedCommits} of its last ${totalCommits} commits`;
    });
    return [
      {
        lines: warning
          ? [warning]
          : hotspots.length === 0
            ? ['No hotspots: no source file has both commits and functions.']
            : [],
      },
      { title: 'Hotspots, by churn times complexity', lines: truncateLines(hotspotLines) },
      { title: 'Changed together without a dependency', lines: truncateLines(pairs) },
    ];
  },
});
