// The CLI, MCP and library frontends behind one interface. `call` returns the result of a mutation, and undefined for a
// query.
import { fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CLI, ENV, getCpuTime } from './machine.mjs';

const MCP_REQUEST_OPTIONS = { timeout: 600_000 };

export const toMethodName = (command) => command.replace(/ (\w)/, (_, letter) => letter.toUpperCase());

function toCliArguments({ command, positionals, options, isQuery }) {
  const flags = Object.entries(options).flatMap(([name, values]) =>
    [values].flat().map((value) => `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}=${value}`),
  );
  return [...command.split(' '), ...flags, ...(isQuery ? [] : ['--json']), '--', ...Object.values(positionals).flat()];
}

export async function openCli(root) {
  return {
    hasCommand: () => true,
    getCpuTime: () => getCpuTime(process.pid, { childrenOnly: true }),
    async call(step) {
      const options = { cwd: root, env: ENV, encoding: 'utf8', maxBuffer: 2 ** 30 };
      const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...toCliArguments(step)], options);
      const hasResult = status === 0 || (status === 1 && stdout !== '' && !stdout.startsWith('{"errors"'));
      if (!hasResult) throw new Error(`ctx ${step.command} exited with ${status}: ${stderr}`);
      return step.isQuery ? undefined : JSON.parse(stdout);
    },
    async close() {},
  };
}

export async function openMcpServer(root) {
  const client = new Client({ name: 'bench', version: '1' });
  const server = { command: process.execPath, args: [CLI, 'mcp', '--allow-write'], cwd: root, env: ENV };
  const transport = new StdioClientTransport(server);
  await client.connect(transport);
  const { tools } = await client.listTools();
  const findTool = (command) =>
    tools.find(({ name }) => name === command) ??
    tools.find(({ description }) => new RegExp(`[:;] ${command}\\(`).test(description));
  return {
    hasCommand: (command) => findTool(command) !== undefined,
    getCpuTime: () => getCpuTime(transport.pid),
    async call({ command, positionals, options, isQuery }) {
      const { name } = findTool(command);
      const request = { ...positionals, ...options, json: !isQuery };
      const call = { name, arguments: name === command ? request : { command, arguments: request } };
      const { content, isError } = await client.callTool(call, undefined, MCP_REQUEST_OPTIONS);
      if (isError) throw new Error(content[0].text);
      return isQuery ? undefined : JSON.parse(content[0].text);
    },
    close: () => client.close(),
  };
}

export async function openLibrary(root) {
  const host = fork(new URL('library-host.mjs', import.meta.url), { cwd: root, env: ENV });
  await once(host, 'message');
  return {
    hasCommand: () => true,
    getCpuTime: () => getCpuTime(host.pid),
    async call({ command, positionals, options, isQuery }) {
      host.send({ method: toMethodName(command), request: { ...positionals, ...options }, returnsResult: !isQuery });
      const [{ result, error }] = await once(host, 'message');
      if (error) throw new Error(error);
      return result;
    },
    async close() {
      host.disconnect();
      await once(host, 'exit');
    },
  };
}
