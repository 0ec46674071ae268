/**
 * MCP revision 2026-07-28, which has no `initialize` handshake: each request states its version in `_meta`.
 * The SDK implements only the earlier revisions.
 */
import { ErrorCode, McpError, type Request, type Result } from '@modelcontextprotocol/sdk/types.js';

export const SERVER_INFO = { name: 'ctx', version: CTX_VERSION };
export const STATELESS_VERSIONS = ['2026-07-28'];
/** The tool list depends on the server's arguments, and changes only with a restart. */
export const CACHE_HINTS = { ttlMs: 0, cacheScope: 'private' };

const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const CAPABILITIES_KEY = 'io.modelcontextprotocol/clientCapabilities';
const UNSUPPORTED_PROTOCOL_VERSION = -32022;

/**
 * Validates the protocol fields of `request`, and returns the protocol fields of its result. Returns undefined if
 * `request` uses an earlier revision.
 */
export function getStatelessFields({ method, params }: Request, extraFields: Result = {}): Result | undefined {
  const requested = params?._meta?.[VERSION_KEY];
  if (requested === undefined && method !== 'server/discover') return undefined;
  if (typeof requested === 'string' && !STATELESS_VERSIONS.includes(requested)) {
    const data = { supported: STATELESS_VERSIONS, requested };
    throw new McpError(UNSUPPORTED_PROTOCOL_VERSION, 'Unsupported protocol version', data);
  }
  if (typeof requested !== 'string' || !params?._meta?.[CAPABILITIES_KEY])
    throw new McpError(ErrorCode.InvalidParams, `_meta must have "${VERSION_KEY}" and "${CAPABILITIES_KEY}".`);
  return { resultType: 'complete', _meta: { 'io.modelcontextprotocol/serverInfo': SERVER_INFO }, ...extraFields };
}
