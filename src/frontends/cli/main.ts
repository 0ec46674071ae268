/** The `ctx` executable: finds the command, runs it, prints its result and sets the exit code. */
import { resolve } from 'node:path';
import type { Command } from '../../commands/command.js';
import { executeCommand, validateInput } from '../../commands/execute.js';
import { COMMAND_NAMES, loadCommand } from '../../commands/registry.js';
import { escapeControlCharacters, renderText } from '../../commands/shared/text-view.js';
import { enableV8Tuning, tuneV8ForFileCount } from '../../platform/runtime/v8-flags.js';
import { convertSystemError, Failure, getErrorCode } from '../../util/errors.js';
import { parseArguments } from './arguments.js';
import { matchCommand } from './dispatch.js';
import { createTerminalCaller } from './terminal.js';

function formatJsonLine(value: unknown): string {
  return `${escapeControlCharacters(JSON.stringify(value))}\n`;
}

/** The registry only declares `mcp`, because the server is a frontend and commands must not import frontends. */
const runMcpServer: Command['run'] = async ({ allowWrite }, { root }) => {
  await (await import('../mcp/server.js')).serveMcp({ root, allowWrite: allowWrite === true });
  return {};
};

/** Whether the process runs the MCP server, whose pending calls must finish after stdin closes. */
let isMcpServer = false;

async function main(processArgv: string[]): Promise<number> {
  const { name, argv, groupParser } = matchCommand(processArgv);
  if (groupParser && !COMMAND_NAMES.includes(name)) {
    await (await import('./help.js')).handleMissingCommand(groupParser, name);
    return 0;
  }
  isMcpServer = name === 'mcp';
  if (!isMcpServer) enableV8Tuning();
  const command = { ...(await loadCommand(name)), ...(isMcpServer && { run: runMcpServer }) };
  const parsed = parseArguments(name, command, argv);
  if (!parsed) return 0;
  const input = validateInput(command, parsed.request);
  const caller = { ...createTerminalCaller(resolve(parsed.root ?? '.')), onFilesListed: tuneV8ForFileCount };
  const result = await executeCommand(command, input, caller);
  process.stdout.write(parsed.json ? formatJsonLine(result) : renderText(command.text(result, input), parsed.budget));
  return command.exitCode?.(result) ?? 0;
}

function reportError(error: unknown, json: boolean): number {
  const cause = convertSystemError(error);
  const failure =
    cause instanceof Failure
      ? cause
      : new Failure({ message: `This is a bug in ctx ${CTX_VERSION}. ${(error as Error).stack ?? error}` });
  if (json) process.stdout.write(formatJsonLine({ errors: failure.problems, ...failure.details }));
  process.stderr.write(`${escapeControlCharacters(failure.message)}\n`);
  return failure.exitCode;
}

process.stdout.on('error', (error) => {
  // EPIPE is not an error: the reader closed the pipe, as in `ctx export calls | head`.
  process.exit(getErrorCode(error) === 'EPIPE' ? process.exitCode : reportError(error, false));
});
// A failed write to stderr must not abort the command.
process.stderr.on('error', () => {});
const argv = process.argv.slice(2);
void main(argv)
  .catch((error) => reportError(error, argv.includes('--json')))
  .then((exitCode) => {
    process.exitCode = exitCode;
    // Exits once the output is flushed. A normal exit would first tear down the heap and wait for V8's compiler
    // threads.
    if (!isMcpServer) process.stderr.write('', () => process.stdout.write('', () => process.exit()));
  });
