/** Runs a command, saves its full output in the cache, and returns its redacted failures and summary. */
import { join } from 'node:path';
import { OUTPUT_LIMIT_MB, runSubprocess, type SubprocessResult } from '../platform/subprocess.js';
import { createOutputRedactor } from '../scan/subprocess-output.js';
import type { Repo } from '../workspace/repo.js';
import { saveLog } from './log-store.js';
import { countLines } from './select-lines.js';
import { type CondensedLog, condenseLog } from './summarize.js';

export interface LoggedRun extends CondensedLog, Pick<SubprocessResult, 'outcome' | 'exitCode' | 'milliseconds'> {
  /** The path of the full log, relative to the root. Undefined if the cache is not writable. */
  log?: string;
  logLines: number;
}

interface LoggedRunOptions {
  /** The working directory, relative to the repository root. */
  cwd?: string;
  timeoutSeconds?: number;
  env?: Record<string, string>;
  /** Called once, with the complete and unredacted output. */
  onOutput?: (output: string) => void;
}

export async function runCommandWithLog(
  repo: Repo,
  command: string | string[],
  { cwd = '', timeoutSeconds, env, onOutput }: LoggedRunOptions,
): Promise<LoggedRun> {
  const { outcome, exitCode, milliseconds, output } = await runSubprocess(command, {
    cwd: join(repo.root, cwd),
    timeoutSeconds,
    env,
  });
  onOutput?.(output);
  const log = saveLog(repo, output);
  const redactOutput = createOutputRedactor(repo);
  const { failures, lines } = condenseLog(redactOutput(output), { passed: outcome === 'passed', root: repo.root });
  const notes: Partial<Record<SubprocessResult['outcome'], string>> = {
    timeout: `Timed out after ${timeoutSeconds} s.`,
    overflow: `Terminated: the output exceeded ${OUTPUT_LIMIT_MB} MB.`,
    missing: output ? undefined : `Command not found: "${[command].flat()[0]}" is not on PATH.`,
  };
  const logLines = output ? countLines(output.trimEnd()) : 0;
  return { outcome, exitCode, milliseconds, failures, lines: lines.concat(notes[outcome] ?? []), log, logLines };
}
