/** Results and formatters for the commands that edit user-owned files. */
import {
  type ChangePlan,
  type ManualStep,
  type PlannedFileChange,
  writeChanges,
} from '../../../workflows/install/edits/changes.js';
import type { Repo } from '../../../workspace/repo.js';
import type { OutputSection } from '../../command.js';

export interface EditedFile {
  path: string;
  action: 'create' | 'edit' | 'remove';
}

export interface EditedFiles {
  files: EditedFile[];
  /** Edits that ctx could not apply, each with the snippet to add manually. */
  manualSteps: ManualStep[];
}

function getFileAction({ before, after }: PlannedFileChange): EditedFile['action'] {
  if (before === undefined) return 'create';
  return after === undefined ? 'remove' : 'edit';
}

export function summarizeChangePlan({ changes, manualSteps }: ChangePlan): EditedFiles {
  return { files: changes.map((change) => ({ path: change.path, action: getFileAction(change) })), manualSteps };
}

export function formatEditedFiles({ files, manualSteps }: EditedFiles, title: string): OutputSection[] {
  return [
    { title, lines: files.map(({ path, action }) => `${action.padEnd(6)}  ${path}`) },
    ...manualSteps.map(({ path, reason, snippet }) => {
      const cause = `Skipped ${path}: ${reason}.`;
      return snippet
        ? { title: `${cause} Add this manually`, lines: snippet.trimEnd().split('\n') }
        : { lines: [cause] };
    }),
  ];
}

export const DRY_RUN = { type: 'boolean', description: 'Show the changes without writing them.' } as const;

export interface InstallResult extends EditedFiles {
  dryRun: boolean;
  /** The changed lines of each file, in a dry run. */
  diff?: string;
  notes: string[];
}

async function formatDiff(changes: PlannedFileChange[]): Promise<string> {
  const { structuredPatch } = await import('diff');
  const lines = changes.flatMap(({ path, before = '', after = '' }) => {
    const { hunks } = structuredPatch(path, path, before, after, '', '', { context: 1, stripTrailingCr: true });
    return [`--- ${path}`, ...hunks.flatMap((hunk) => hunk.lines)];
  });
  return lines.join('\n');
}

export async function applyChangePlan(
  repo: Repo,
  plan: ChangePlan,
  dryRun: boolean,
  notes: string[],
): Promise<InstallResult> {
  if (!dryRun) writeChanges(repo, plan.changes);
  return { ...summarizeChangePlan(plan), dryRun, diff: dryRun ? await formatDiff(plan.changes) : undefined, notes };
}

export function formatInstallResult(result: InstallResult): OutputSection[] {
  const { files, manualSteps, dryRun, diff, notes } = result;
  return [
    { lines: files.length + manualSteps.length === 0 ? ['Nothing to change.'] : [] },
    ...formatEditedFiles(result, dryRun ? 'Would change' : 'Changed'),
    { lines: diff ? diff.split('\n') : [] },
    { lines: notes },
  ];
}

/** Returns exit code 1 if a manual step has a snippet, and 0 otherwise. */
export function getInstallExitCode({ manualSteps }: InstallResult): number {
  return Number(manualSteps.some(({ snippet }) => snippet !== ''));
}
