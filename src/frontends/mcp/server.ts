/** The MCP server, over standard input and output. */
import { finished } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import { createCallHandler } from './call-handler.js';
import { CACHE_HINTS, getStatelessFields, SERVER_INFO, STATELESS_VERSIONS } from './stateless-protocol.js';
import { createTools } from './tools.js';

const INSTRUCTIONS =
  "Results reflect the repository's current files. A target is a root-relative path, path:line, " +
  'a name such as Queue.push, or an id such as src/queue.ts#Queue.push.';

/** Resolves when the client closes stdin. Calls in progress still send their responses. */
export async function serveMcp({ root, allowWrite }: { root: string; allowWrite: boolean }): Promise<void> {
  const tools = await createTools(allowWrite);
  const handleCall = createCallHandler(root);
  const description = { capabilities: { tools: {} }, instructions: INSTRUCTIONS };
  const server = new Server(SERVER_INFO, description);
  // Calls are serialized, so that concurrent requests share one repository load and each receives its own warnings.
  let previousCall: Promise<unknown> = Promise.resolve();
  server.fallbackRequestHandler = async (request) => {
    if (request.method !== 'server/discover') throw new McpError(ErrorCode.MethodNotFound, 'Method not found');
    return { ...getStatelessFields(request, CACHE_HINTS), supportedVersions: STATELESS_VERSIONS, ...description };
  };
  server.setRequestHandler(ListToolsRequestSchema, (request) => ({
    ...getStatelessFields(request, CACHE_HINTS),
    tools: tools.map(({ definition }) => definition),
  }));
  server.setRequestHandler(CallToolRequestSchema, async (request, { signal }) => {
    const { params } = request;
    const protocolFields = getStatelessFields(request);
    const tool = tools.find(({ definition }) => definition.name === params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `Unknown tool "${params.name}".`);
    const call = previousCall.then(async () => {
      // Yields twice so that the event loop polls stdin, and reads the cancellations that arrived during the previous
      // call.
      await setImmediate();
      await setImmediate();
      // The SDK sends no response to a cancelled request.
      return signal.aborted ? { content: [] } : handleCall(tool, params.arguments ?? {});
    });
    previousCall = call;
    return { ...protocolFields, ...(await call) };
  });
  await server.connect(new StdioServerTransport());
  await finished(process.stdin, { writable: false });
}
