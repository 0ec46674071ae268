/** Defines the `ctx trend` command. */
import { loadHealthTrend, type TrendPoint } from '../analysis/health/trend.js';
import { loadHistory } from '../history/history.js';
import { deduplicateItems } from '../util/collections.js';
import { isInside } from '../util/paths.js';
import { defineCommand } from './command.js';
import { resolvePathArgument } from './shared/resolve-path.js';

export interface TrendResult {
  /** The trend data points, in chronological order. */
  points: TrendPoint[];
  /** A warning that the git history is missing or incomplete. */
  warning?: string;
}

function formatCountChanges(currentCounts: Record<string, number>, previousCounts: Record<string, number>): string {
  const changes = deduplicateItems([...Object.keys(currentCounts), ...Object.keys(previousCounts)].sort()).flatMap(
    (rule) => {
      const delta = (currentCounts[rule] ?? 0) - (previousCounts[rule] ?? 0);
      return delta === 0 ? [] : `${delta > 0 ? '+' : ''}${delta} ${rule}`;
    },
  );
  return changes.length > 0 ? ` (${changes.join(', ')})` : '';
}

export default defineCommand({
  summary: 'Show how the number of health findings has changed, from the artifacts in past commits.',
  effect: 'read',
  parameters: { path: { type: 'string', positional: true, default: '.', description: 'A file or directory.' } },
  async run(input, session): Promise<TrendResult> {
    const repo = await session.open();
    const { path } = resolvePathArgument(repo, session.cwd, input.path);
    const points = await loadHealthTrend(repo, (file) => file === path || isInside(file, path));
    return { points, warning: (await loadHistory(repo)).warning };
  },
  text({ points, warning }) {
    const lines = points.map(({ commit, date, subject, findings, byRule }, index) => {
      const changeSummary = formatCountChanges(byRule, points[index - 1]?.byRule ?? byRule);
      return `${`${findings}`.padStart(5)}  ${date} ${commit.slice(0, 9)} ${subject}${changeSummary}`;
    });
    return [
      {
        lines:
          points.length > 0 ? [] : ['No commit contains health artifacts. Run `ctx build`, and commit the result.'],
      },
      { title: 'Findings, newest first', lines: lines.reverse() },
      { lines: warning ? [warning] : [] },
    ];
  },
});
