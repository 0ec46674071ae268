/** Runs a task's checks, and records each result with the digest of the files in scope. */
import { homedir } from 'node:os';
import { sep } from 'node:path';
import { runCommandWithLog } from '../../logs/logged-run.js';
import { deduplicateItems } from '../../util/collections.js';
import type { Repo } from '../../workspace/repo.js';
import { computeEvidenceDigest } from './digests.js';
import { findTask, loadTasks } from './load.js';
import { checkVerificationPreconditions, requirePreconditions } from './preconditions.js';
import { digestFileStates, readScopeStates } from './scope.js';
import type { CheckEvidence, TaskDetail } from './task.js';
import { type RecordTransaction, runTransaction } from './transaction.js';
import { listTaskChecks } from './verification-state.js';

export interface CheckRun {
  command: string;
  result: CheckEvidence['result'];
  exitCode: number;
  milliseconds: number;
  /** The summarized and redacted output. */
  lines: string[];
  /** The path of the full log, if it was written. */
  log?: string;
  /** Files in scope that changed while the check ran. */
  changedFiles: string[];
}

const TAIL = { first: 4, last: 4, width: 160 };

/**
 * Returns the last output lines and, on failure, the first lines too. The excerpt is committed, so the home directory
 * is replaced with `~`.
 */
function extractOutputExcerpt({ lines, result }: CheckRun): string[] {
  const nonBlankLines = lines.filter((line) => line.trim());
  const first = result === 'passed' ? [] : nonBlankLines.slice(0, -TAIL.last).slice(0, TAIL.first);
  const gap = first.length > 0 && nonBlankLines.length > TAIL.first + TAIL.last ? ['…'] : [];
  return [...first, ...gap, ...nonBlankLines.slice(-TAIL.last)].map((line) =>
    [...line.replaceAll(homedir() + sep, `~${sep}`)].slice(0, TAIL.width).join(''),
  );
}

async function runCheckOnce(
  open: RecordTransaction['open'],
  task: TaskDetail,
  command: string,
  timeoutSeconds: number,
) {
  const readStates = async (repo: Repo) => readScopeStates(repo, await loadTasks(repo), task);
  const repo = await open();
  const before = await readStates(repo);
  repo.reporter.note(`$ ${command}`);
  const { outcome, exitCode, milliseconds, lines, log } = await runCommandWithLog(repo, command, { timeoutSeconds });
  const after = await readStates(await open());
  const changedFiles = deduplicateItems([...before.keys(), ...after.keys()]).filter(
    (path) => before.get(path) !== after.get(path),
  );
  const result = outcome === 'passed' && changedFiles.length > 0 ? 'unsettled' : outcome;
  const run: CheckRun = { command, result, exitCode, milliseconds, lines, log, changedFiles };
  return { run, files: digestFileStates(after), repo };
}

/**
 * Runs a check, and reruns it once if it modified files in scope, as a formatter or a first build does. A pass is valid
 * only if those files did not change during the run.
 */
async function runCheckWithRetry(...args: Parameters<typeof runCheckOnce>): ReturnType<typeof runCheckOnce> {
  const first = await runCheckOnce(...args);
  if (first.run.result !== 'unsettled') return first;
  first.repo.reporter.note(`Files in scope changed during the check (${first.run.changedFiles[0]}). Running it again.`);
  return runCheckOnce(...args);
}

/** Returns the commands that `verifyTask` would run. */
export async function listChecksToRun(repo: Repo, task: TaskDetail): Promise<string[]> {
  const taskGraph = await loadTasks(repo);
  requirePreconditions(checkVerificationPreconditions(taskGraph, task));
  return listTaskChecks(repo, taskGraph, task);
}

/**
 * Runs the checks of `task`, holding the lock only while recording a result. A result's digest becomes invalid if the
 * task was amended during the run.
 */
export async function verifyTask(
  open: RecordTransaction['open'],
  repo: Repo,
  task: TaskDetail,
  timeoutSeconds: number,
): Promise<CheckRun[]> {
  const inputDigest = (await loadTasks(repo)).computeInputDigest(task);
  const runs: CheckRun[] = [];
  for (const check of await listChecksToRun(repo, task)) {
    const { run, files } = await runCheckWithRetry(open, task, check, timeoutSeconds);
    const runFields = { check, result: run.result, exitCode: `${run.exitCode}`, at: new Date().toISOString(), files };
    const tail = extractOutputExcerpt(run);
    await runTransaction({ open }, async (currentRepo) => {
      const current = await findTask(currentRepo, task.path);
      const expectedChecks = await listChecksToRun(currentRepo, current);
      const retainedEvidence = current.evidence.filter(
        (old) => old.check !== check && expectedChecks.includes(old.check),
      );
      return [
        {
          record: current,
          changes: {
            evidence: [
              ...retainedEvidence,
              { ...runFields, seal: computeEvidenceDigest(inputDigest, runFields), tail },
            ],
          },
        },
      ];
    });
    runs.push(run);
  }
  return runs;
}
