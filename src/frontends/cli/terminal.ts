/** The command line's `Caller`: writes warnings and progress to stderr, and prompts only on an interactive terminal. */
import type { FrontendContext } from '../../commands/execute.js';
import { escapeControlCharacters } from '../../commands/shared/text-view.js';
import { formatDiagnostic } from '../../util/errors.js';
import type { Reporter } from '../../util/reporter.js';
import { decodeText } from '../../util/text.js';

const PROGRESS_DELAY_MS = 500;
const REDRAW_INTERVAL_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

function createStderrReporter(): Reporter {
  let nextDrawTime = PROGRESS_DELAY_MS;
  let isDrawn = false;
  const writeStderr = (text: string) => {
    process.stderr.write(`${isDrawn ? CLEAR_LINE : ''}${escapeControlCharacters(text)}`);
    isDrawn = false;
  };
  return {
    warn: (problem) => writeStderr(`warning: ${formatDiagnostic(problem)}\n`),
    note: (text) => writeStderr(`${text}\n`),
    progress(activity, done, total) {
      if (done === total && isDrawn) writeStderr('');
      if (done === total || performance.now() < nextDrawTime || !process.stderr.isTTY) return;
      writeStderr(`${activity} ${done}/${total}`);
      isDrawn = true;
      nextDrawTime = performance.now() + REDRAW_INTERVAL_MS;
    },
  };
}

async function promptConfirmation(message: string): Promise<boolean> {
  const prompts = await import('@clack/prompts');
  return (await prompts.confirm({ message, output: process.stderr })) === true;
}

async function readInput(): Promise<string> {
  return decodeText(await (await import('node:stream/consumers')).buffer(process.stdin));
}

export function createTerminalCaller(directory: string): FrontendContext {
  const { isatty } = process.getBuiltinModule('node:tty');
  return {
    directory,
    reporter: createStderrReporter(),
    ...(isatty(0) ? isatty(2) && { confirm: promptConfirmation } : { readInput }),
  };
}
