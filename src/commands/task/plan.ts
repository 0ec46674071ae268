/** Defines the `ctx task plan` command. */

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { rejectSecrets } from '../../knowledge/reject-secrets.js';
import { parseTaskText } from '../../knowledge/tasks/load.js';
import { composePlanFiles, readPlan, writePlan } from '../../knowledge/tasks/plan/plan.js';
import type { TaskKind, TaskSpec } from '../../knowledge/tasks/task.js';
import { runTransaction } from '../../knowledge/tasks/transaction.js';
import { Failure } from '../../util/errors.js';
import { decodeText, formatCount } from '../../util/text.js';
import type { CommandSession } from '../command.js';
import { defineCommand } from '../command.js';
import { DRY_RUN } from '../shared/task-options.js';

export interface PlannedTask extends Omit<TaskSpec, 'scope'> {
  id: string;
  path: string;
  title: string;
  kind: TaskKind;
  parent?: string;
}

export interface TaskPlanResult {
  /** The planned tasks, in the order of the plan's items. */
  tasks: PlannedTask[];
  /** The titles of checked items, for which no task is created. */
  skippedItems: string[];
  dryRun: boolean;
}

async function readPlanText(
  { file, body }: { file?: string; body?: string },
  { root, cwd, readInput }: CommandSession,
): Promise<string> {
  if (file === undefined && body !== undefined) return decodeText(Buffer.from(body));
  if (body === undefined && file === '-' && readInput) return readInput();
  if (body === undefined && file && file !== '-') return decodeText(readFileSync(resolve(root, cwd, file)));
  throw new Failure({
    message: 'Expected exactly one source for the plan.',
    remedy: 'Pass a file, `-` with piped input, or --body.',
  });
}

export default defineCommand({
  summary: 'Create tasks atomically from a Markdown plan or checklist.',
  effect: 'write',
  parameters: {
    file: {
      type: 'string',
      positional: true,
      effect: 'setup',
      description: 'The Markdown file, or - to read stdin.',
    },
    body: { type: 'string', description: 'The Markdown text, instead of a file.' },
    parent: { type: 'string', description: 'An existing task to use as the parent.' },
    check: { type: 'list', description: 'A check to add to every task that has no children.' },
    ...DRY_RUN,
  },
  async run(input, session): Promise<TaskPlanResult> {
    const { file = 'the plan', parent, check: checks, dryRun } = input;
    const request = { file, text: await readPlanText(input, session), parent, checks };
    rejectSecrets(request.text, file);
    const plan = readPlan(request);
    const fileChanges = await runTransaction(
      { open: session.open, dryRun },
      (repo) => composePlanFiles(repo, request, plan),
      writePlan,
    );
    const createdTasks = await Promise.all(fileChanges.map(({ after, path }) => parseTaskText(after, path)));
    const tasks = createdTasks.map(({ id, path, title, kind, parent, after, checks, criteria }) => ({
      id,
      path,
      title,
      kind,
      parent,
      after,
      checks,
      criteria,
    }));
    return { tasks, skippedItems: plan.checkedItems, dryRun };
  },
  text({ tasks, skippedItems, dryRun }) {
    const depths = new Map<string | undefined, number>();
    const lines = tasks.flatMap(({ id, title, parent, after, checks }) => {
      depths.set(id, (depths.get(parent) ?? -1) + 1);
      const taskLines = [
        `${id}  ${title}${after.length > 0 ? `  (after ${after.join(' ')})` : ''}`,
        ...checks.map((check) => `  $ ${check}`),
      ];
      return taskLines.map((line) => '  '.repeat(depths.get(id)!) + line);
    });
    return [
      { title: `${dryRun ? 'Would create' : 'Created'} ${formatCount(tasks.length, 'task')}`, lines },
      { title: 'Skipped (already checked)', lines: skippedItems },
      { lines: [dryRun ? 'Dry run: no files were written.' : 'Next: ctx task next'] },
    ];
  },
});
