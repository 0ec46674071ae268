/** Converts a review finding to a task, a debt item or a memory. */

import type { ReviewFinding, ReviewRecord } from '../../knowledge/reviews/reviews.js';
import { composeTask, truncateTitle } from '../../knowledge/tasks/create.js';
import { TASKS_DIRECTORY } from '../../knowledge/tasks/task.js';
import { formatCodeSpan, formatMarkdownLink, toSingleLine } from '../../util/markdown-escape.js';
import { splitSymbol } from '../../util/path-patterns.js';
import type { Repo } from '../../workspace/repo.js';

export const FOLLOW_UP_KINDS = ['task', 'debt', 'memory'] as const;
export type FollowUpKind = (typeof FOLLOW_UP_KINDS)[number];

export async function createFollowUp(
  repo: Repo,
  review: ReviewRecord,
  { text, at: location, note }: ReviewFinding,
  kind: FollowUpKind,
): Promise<{ id: string; path: string; text: string }> {
  const title = truncateTitle(
    toSingleLine(text)
      .split(/(?<=\w)\. /)[0]!
      .replace(/\.$/, ''),
  );
  // The fix may have moved the line, or deleted the file.
  const pathWithSymbol = location?.replace(/:\d+([-:]\d+)?$/, '');
  const file = pathWithSymbol && splitSymbol(pathWithSymbol)[0];
  const scope = file && repo.snapshot.has(file) ? [file] : [];
  if (kind === 'memory') {
    const { composeMemory } = await import('../../knowledge/memory/write.js');
    const body = [text, note].filter(Boolean).join('\n\n');
    return composeMemory(repo, { title, type: 'lesson', body, about: scope, source: review.id, by: review.by });
  }
  const link = formatMarkdownLink(review.id, `${TASKS_DIRECTORY}/task.md`, review.path);
  const brief = [text, note, `Found${location ? ` at ${formatCodeSpan(location)}` : ''} in ${link}.`]
    .filter(Boolean)
    .join('\n\n');
  return composeTask(repo, {
    title,
    brief,
    kind,
    scope,
    criteria: [`Resolved: ${toSingleLine(text)}`],
    checks: [],
    after: [],
  });
}
