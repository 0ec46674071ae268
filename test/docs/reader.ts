// Runs the manual's shell commands in a copy of the example project.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { executeCommand, validateInput } from '../../src/commands/execute.js';
import { COMMAND_NAMES, loadCommand } from '../../src/commands/registry.js';
import { renderText } from '../../src/commands/shared/text-view.js';
import { parseArguments } from '../../src/frontends/cli/arguments.js';
import { quoteShellArgument } from '../../src/util/text.js';
import { readFiles } from '../support/artifacts.js';
import { createExampleProject } from '../support/example.js';
import { CLI, createSandbox, ENV } from '../support/sandbox.js';

const RECORD_CREATION = /\bctx (\w+ new|memory add|canon import|task plan)\b/;

/**
 * Runs the command in `args` in-process. Returns undefined if the command is unknown, changes settings or starts
 * subprocesses, and so requires a separate process.
 */
async function runCommandInProcess(root, args) {
  const name = [args.slice(0, 2).join(' '), args[0]].find((candidate) => COMMAND_NAMES.includes(candidate));
  const command = name && (await loadCommand(name));
  if (!/^(read|write)$/.test(command?.effect) || args.some((word) => /^(--help|--root|--run|-)$/.test(word)))
    return undefined;
  try {
    const { request, budget } = parseArguments(name, command, args.slice(name.split(' ').length));
    const input = validateInput(command, request);
    const result = await executeCommand(command, input, { directory: root });
    return { status: command.exitCode?.(result) ?? 0, output: renderText(command.text(result, input), budget) };
  } catch (error) {
    return { status: error.exitCode ?? 2, output: error.message };
  }
}

async function runWatchCommand(root, args) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd: root, env: ENV });
  const exit = once(child, 'exit');
  let output = '';
  child.stderr.on('data', (data) => {
    output += data;
    if (output.includes('Watching')) child.kill();
  });
  await exit;
  return { status: output.includes('Watching') ? 0 : 2, output };
}

/**
 * Returns the highest exit code of the ctx invocations only, because other programs in `line`, such as jq, may be
 * missing.
 */
function runShellLine(sandbox, line) {
  const bin = createSandbox({ statuses: '' }, { git: false });
  const [node, cli, statuses] = [process.execPath, CLI, join(bin.root, 'statuses')].map(quoteShellArgument);
  bin.write({ ctx: `#!/bin/sh\n${node} ${cli} "$@"\nstatus=$?\necho $status >> ${statuses}\nexit $status\n` });
  chmodSync(join(bin.root, 'ctx'), 0o755);
  const env = { PATH: bin.root + delimiter + ENV.PATH, npm_config_offline: 'true' };
  const { status, stdout, stderr } = sandbox.run('sh', ['-c', line], { env, input: '' });
  const ctxExitCodes = bin.read('statuses').match(/\d+/g) ?? [status === 0 ? 0 : 2];
  return { status: Math.max(...ctxExitCodes), output: stdout + stderr };
}

async function runCommandLine(sandbox, line) {
  const isSimpleCommand = /^ctx [^|<>;&$`(]*$/.test(line.replace(/'[^']*'|"[^"$`]*"|\s#.*/g, ''));
  if (!isSimpleCommand) return runShellLine(sandbox, line);
  const args = sandbox
    .run('sh', ['-c', `printf '%s\\0' ${line}`])
    .stdout.split('\0')
    .slice(1, -1);
  return args.includes('--watch')
    ? runWatchCommand(sandbox.root, args)
    : ((await runCommandInProcess(sandbox.root, args)) ?? runShellLine(sandbox, line));
}

/** Returns a function that runs one command line, with `ID` replaced by the id of the most recently created record. */
export function createCommandRunner() {
  const sandbox = createExampleProject();
  sandbox.edit('src/pay/retry.ts', '100 * 2', '50 * 2');
  sandbox.commit('Wait less');
  const listRecordIds = () =>
    Object.values(readFiles(sandbox.root, ['.metaproject/{canon,memory,wiki,tasks,reviews}/**']))
      .join('\n')
      .match(/(?<=^id: ).*/gm);
  let id = 'ID';
  return async (line) => {
    const before = RECORD_CREATION.test(line) && listRecordIds();
    const result = await runCommandLine(sandbox, line.replace(/\bID\b/g, id));
    if (before) id = listRecordIds().find((candidate) => !before.includes(candidate)) ?? id;
    return result;
  };
}
