/** Defines the `ctx run` command. */
import { posix } from 'node:path';
import { type LoggedRun, runCommandWithLog } from '../logs/logged-run.js';
import { formatCount } from '../util/text.js';
import { defineCommand } from './command.js';
import { escapeControlCharacters } from './shared/text-view.js';

export interface RunResult extends LoggedRun {
  /** The path of the full log, relative to the working directory. Undefined if the cache is not writable. */
  log?: string;
}

export default defineCommand({
  summary: 'Run a noisy command, and print only its failures and summary. The full log is saved in the cache.',
  effect: 'run',
  parameters: {
    command: {
      type: 'list',
      positional: true,
      required: true,
      description: 'After `--`: a program and its arguments, or one quoted shell command.',
    },
    timeout: { type: 'number', description: 'Terminate the command after this many seconds.' },
    budget: {
      type: 'number',
      description: 'The approximate token limit of the output. Default: every failure is listed.',
    },
  },
  async run({ command, timeout }, { open, cwd }): Promise<RunResult> {
    const isShellCommand = command.length === 1 && /[\s|&;<>]/.test(command[0]!);
    const run = await runCommandWithLog(await open(), isShellCommand ? command[0]! : command, {
      cwd,
      timeoutSeconds: timeout,
    });
    return { ...run, log: run.log && posix.relative(`/${cwd}`, `/${run.log}`) };
  },
  text({ lines, exitCode, log, logLines }, { budget }) {
    const logSummary = log
      ? `${formatCount(logLines, 'line')} in ${log}`
      : 'The log was not saved, because the cache is not writable.';
    const footer = `Exit ${exitCode}. ${logSummary}`;
    if (budget !== undefined) return [{ lines }, { lines: [footer] }];
    return escapeControlCharacters(`${[...lines, footer].join('\n')}\n`);
  },
  exitCode: ({ exitCode }) => exitCode,
});
