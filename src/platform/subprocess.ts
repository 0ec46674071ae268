/** Runs subprocesses other than git. Only commands that are documented to run a subprocess may use this module. */
import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import pidtree from 'pidtree';
import { getErrorCode } from '../util/errors.js';
import { decodeText } from '../util/text.js';

interface SubprocessOptions {
  /** The absolute path of the subprocess's working directory. */
  cwd: string;
  /** Seconds after which the subprocess and its descendants are terminated. 0 or undefined disables the timeout. */
  timeoutSeconds?: number;
  /** Environment variables that are added to the environment of the ctx process. */
  env?: Record<string, string>;
}

export interface SubprocessResult {
  /**
   * How the subprocess ended. `missing`: the executable was not found. `timeout` and `overflow`: the subprocess was
   * terminated for exceeding the timeout or the output limit.
   */
  outcome: 'passed' | 'failed' | 'missing' | 'timeout' | 'overflow';
  /**
   * The exit code, by shell convention: 127 if the executable is missing, 124 if ctx terminated the subprocess, and 128
   * plus the signal number after a fatal signal.
   */
  exitCode: number;
  stdout: string;
  /** stdout and stderr, interleaved in arrival order, with LF line endings and no ANSI escapes. */
  output: string;
  milliseconds: number;
}

export const OUTPUT_LIMIT_MB = 128;
const EXIT_STOPPED = 124;
const EXIT_MISSING = 127;
/** The delay between SIGTERM and SIGKILL, and the time allowed for the pipes to close after exit. */
const GRACE_MS = 1000;
const BATCH_BYTES = 100_000;
const FATAL_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

function sendSignal(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // The process has already exited.
    }
  }
}

/**
 * Signals both the process group, which includes orphans, and the process tree, which includes descendants that left
 * the group.
 */
async function terminateProcessTree(
  pid: number,
  isGroup: boolean,
  exited: Promise<unknown>,
  signal: NodeJS.Signals,
): Promise<void> {
  const tree = await pidtree(pid, { root: true }).catch(() => [pid]);
  const pids = isGroup ? [-pid, ...tree] : tree;
  sendSignal(pids, signal);
  await waitForEventOrTimeout(GRACE_MS, exited);
  sendSignal(pids, 'SIGKILL');
}

async function waitForEventOrTimeout(milliseconds: number, event: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([event, new Promise((resolve) => (timer = setTimeout(resolve, milliseconds)))]);
  clearTimeout(timer);
}

function waitForExit(child: ChildProcess): Promise<number> {
  return new Promise((resolve, reject) => {
    child.on('exit', (code, signal) => resolve(code ?? 128 + constants.signals[signal!]));
    child.on('error', (error) => (getErrorCode(error) === 'ENOENT' ? resolve(EXIT_MISSING) : reject(error)));
  });
}

/**
 * Converts `chunks` to plain text in line-aligned batches, because `replace` keeps all matches in memory and a log can
 * have millions of matches.
 */
function toPlainText(chunks: Buffer[]): string {
  const bytes = Buffer.concat(chunks);
  const batches: string[] = [];
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = bytes.indexOf('\n', start + BATCH_BYTES) + 1 || bytes.length;
    batches.push(stripVTControlCharacters(decodeText(bytes.subarray(start, end))));
  }
  return batches.join('');
}

/** Runs `command`: a string through the shell, or an argument vector directly. stdin is closed. */
export async function runSubprocess(command: string | string[], options: SubprocessOptions): Promise<SubprocessResult> {
  const startTime = performance.now();
  const [executable, ...args] = [command].flat();
  // Without a timeout, the subprocess stays in ctx's process group, so that it also receives signals sent to the group.
  const isGroup = !!options.timeoutSeconds && process.platform !== 'win32';
  const child = spawn(executable!, args, {
    cwd: options.cwd,
    env: { ...process.env, ...options.env },
    shell: typeof command === 'string',
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: isGroup,
    windowsHide: true,
  });
  const closed = new Promise((resolve) => child.on('close', resolve));
  let stopped: { outcome: SubprocessResult['outcome']; done: Promise<void> } | undefined;
  const stopSubprocess = (outcome: SubprocessResult['outcome'], signal: NodeJS.Signals = 'SIGTERM') => {
    stopped ??= { outcome, done: terminateProcessTree(child.pid!, isGroup, closed, signal) };
  };

  const [stdout, output]: [Buffer[], Buffer[]] = [[], []];
  let remainingBytes = OUTPUT_LIMIT_MB * 2 ** 20;
  const createCollector = (lists: Buffer[][]) => (chunk: Buffer) => {
    remainingBytes -= chunk.length;
    if (remainingBytes < 0) stopSubprocess('overflow');
    else for (const list of lists) list.push(chunk);
  };
  child.stdout?.on('data', createCollector([stdout, output]));
  child.stderr?.on('data', createCollector([output]));

  let interruption: NodeJS.Signals | undefined;
  const handleInterrupt = (signal: NodeJS.Signals) => {
    interruption = signal;
    stopSubprocess('failed', signal);
  };
  for (const signal of FATAL_SIGNALS) process.on(signal, handleInterrupt);
  const timeoutMs = Math.min((options.timeoutSeconds ?? 0) * 1000, 2 ** 31 - 1);
  const timer = timeoutMs > 0 ? setTimeout(stopSubprocess, timeoutMs, 'timeout') : undefined;
  try {
    const code = await waitForExit(child);
    clearTimeout(timer);
    // A background process that outlives the subprocess can keep the pipes open.
    await Promise.all([waitForEventOrTimeout(GRACE_MS, closed), stopped?.done]);
    return {
      outcome: stopped?.outcome ?? (code === 0 ? 'passed' : code === EXIT_MISSING ? 'missing' : 'failed'),
      exitCode: stopped ? EXIT_STOPPED : code,
      stdout: toPlainText(stdout),
      output: toPlainText(output),
      milliseconds: Math.round(performance.now() - startTime),
    };
  } finally {
    clearTimeout(timer);
    child.stdout?.destroy();
    child.stderr?.destroy();
    for (const signal of FATAL_SIGNALS) process.off(signal, handleInterrupt);
    if (interruption) process.kill(process.pid, interruption);
  }
}
