/** Defines the `ctx mcp` command. */
import { Failure } from '../util/errors.js';
import { defineCommand } from './command.js';

/** The result is empty, because the server writes only protocol messages to stdout. */
export type McpResult = Record<string, never>;

export default defineCommand({
  summary: 'Start an MCP server for the read-only commands, on standard input and output.',
  effect: 'setup',
  parameters: {
    allowWrite: { type: 'boolean', description: 'Also expose the commands that write records.' },
  },
  // The CLI frontend, which controls stdin and stdout, replaces `run` with a function that starts the server.
  async run(): Promise<McpResult> {
    throw new Failure({ message: 'Cannot start the MCP server from the library.', remedy: 'Run `ctx mcp`.' });
  },
  text: () => '',
});
