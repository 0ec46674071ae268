/** Formats tasks as lines of text. */

import type { TaskRow } from '../../../knowledge/tasks/status-report.js';
import type { TaskVerification } from '../../../knowledge/tasks/verification-state.js';
import { toSingleLine } from '../../../util/markdown-escape.js';

export function formatTaskState({ status, kind, progress, assignees, reason, pendingDependencies }: TaskRow): string {
  return [
    `${kind === 'task' ? '' : `${kind}, `}${kind === 'debt' && status === 'done' ? 'resolved' : status}${reason ? `: ${toSingleLine(reason)}` : ''}`,
    ...(progress ? [`${progress.closedCount} of ${progress.childCount} closed`] : []),
    ...(assignees.length > 0 ? [`assigned to ${assignees.join(' and ')}`] : []),
    ...(pendingDependencies.length > 0 ? [`waiting for ${pendingDependencies.join(' ')}`] : []),
  ].join(', ');
}

export function formatTaskRow(row: TaskRow): string {
  const state = formatTaskState(row);
  return `${row.id}  ${row.title}${state === 'todo' ? '' : `  (${state})`}`;
}

export function formatCriteria({ checks, criteria }: TaskVerification): string[] {
  return [
    ...checks.map(
      ({ command, state, fromConfig }) => `[${state}] $ ${command}${fromConfig ? '  (required by config)' : ''}`,
    ),
    ...criteria.map(
      ({ text, state, by }, index) => `[${state}] ${index + 1}. ${text}${by ? `  (reviewed by ${by})` : ''}`,
    ),
  ];
}
