/** Diffs of the files that a task or review command wrote, or would write in a dry run. */
import type { FileChange } from '../../../knowledge/tasks/transaction.js';
import type { OutputSection } from '../../command.js';

export interface FileDiff {
  path: string;
  /** The diff lines, each prefixed with `+ ` or `- `. */
  diff: string[];
}

export async function computeDiffs(fileChanges: FileChange[]): Promise<FileDiff[]> {
  const { listChangedLines } = await import('../../../util/diff-preview.js');
  return fileChanges.map(({ path, before, after }) => ({ path, diff: listChangedLines(before, after) }));
}

export function formatDryRun(changes: FileDiff[]): OutputSection[] {
  return [
    { lines: ['Dry run: no files were written.'] },
    ...changes.map(({ path, diff }) => ({ title: `Would write ${path}`, lines: diff })),
  ];
}
