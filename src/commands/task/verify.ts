/** Defines the `ctx task verify` command. */

import { findTask } from '../../knowledge/tasks/load.js';
import { getTaskStatusReport } from '../../knowledge/tasks/status-report.js';
import { requireRevision } from '../../knowledge/tasks/transaction.js';
import { type CheckRun, listChecksToRun, verifyTask } from '../../knowledge/tasks/verify.js';
import { defineCommand } from '../command.js';
import { TASK, WRITE_OPTIONS } from '../shared/task-options.js';

export interface TaskVerifyResult {
  id: string;
  path: string;
  revision: string;
  dryRun: boolean;
  /** The task's checks, including those that the config requires. */
  commands: string[];
  /** The result of each check run. Empty in a dry run. */
  runs: CheckRun[];
  /** The commands whose result is stale, because the files or the task changed after the command ran. */
  staleCommands: string[];
  /** Whether every run passed and no result is stale. */
  passed: boolean;
  /** The suggested next command. */
  next?: string;
}

function formatCheckRun({ command, result, exitCode, milliseconds, lines, log, changedFiles }: CheckRun): string[] {
  const header = `[${result}] $ ${command}  (exit ${exitCode}, ${(milliseconds / 1000).toFixed(1)} s)`;
  if (result === 'passed') return [header];
  const details =
    result === 'unsettled'
      ? [
          'The check passed, but these files in scope changed during both runs. Add them to .gitignore, or narrow the scope:',
          ...changedFiles,
        ]
      : [...lines, ...(log ? [`Full log: ${log}`] : [])];
  return [header, ...details.map((line) => `  ${line}`)];
}

export default defineCommand({
  summary: "Run a task's checks, and record the results as evidence.",
  effect: 'run',
  parameters: {
    ...TASK,
    timeout: {
      type: 'number',
      description: 'The timeout of each check, in seconds. Default: tasks.timeLimit in the config.',
    },
    ...WRITE_OPTIONS,
    dryRun: { type: 'boolean', description: 'List the commands without running them.' },
  },
  async run({ id, timeout, dryRun, expectRevision }, { open }): Promise<TaskVerifyResult> {
    const repo = await open();
    const task = await findTask(repo, id);
    requireRevision(task, expectRevision);
    const commands = await listChecksToRun(repo, task);
    const runs = dryRun ? [] : await verifyTask(open, repo, task, timeout || repo.config.tasks.timeLimit);
    const updatedRepo = await open();
    const { revision, next, checks } = await getTaskStatusReport(updatedRepo, await findTask(updatedRepo, task.path));
    const staleCommands = dryRun
      ? []
      : checks.filter(({ state }) => state === 'stale' || state === 'invalidated').map(({ command }) => command);
    const passed = runs.every(({ result }) => result === 'passed') && staleCommands.length === 0;
    return { id: task.id, path: task.path, revision, dryRun, commands, runs, staleCommands, passed, next };
  },
  text: ({ id, dryRun, commands, runs, staleCommands, next }) => [
    { lines: commands.length === 0 ? [`${id} has no checks to run.`] : [] },
    { title: 'Would run', lines: dryRun ? commands : [] },
    ...runs.map((run) => ({ lines: formatCheckRun(run) })),
    { title: 'Stale (files or criteria changed after the check ran)', lines: staleCommands },
    { lines: next ? [`Next: ${next}`] : [] },
  ],
  exitCode: ({ passed }) => Number(!passed),
});
