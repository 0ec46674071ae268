import { expect, test } from 'vitest';
import { CLI, createSandbox, INITIALIZED_PROJECT } from '../../support/sandbox.js';

const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const _meta = { [VERSION_KEY]: '2026-07-28', 'io.modelcontextprotocol/clientCapabilities': {} };

/**
 * Sends `messages`, and returns the responses by id. The id of each message that is not a notification is its index.
 */
function sendMessages(sandbox, messages) {
  const lines = messages.map(([method, params], id) =>
    JSON.stringify({ jsonrpc: '2.0', id: method.startsWith('notifications/') ? undefined : id, method, params }),
  );
  const { stdout } = sandbox.run(process.execPath, [CLI, 'mcp', '--allow-write'], { input: `${lines.join('\n')}\n` });
  const responses = stdout.trim().split('\n').map(JSON.parse);
  return messages.map((_, id) => responses.find((response) => response.id === id));
}

const createCall = (name, parameters) => ['tools/call', { name, arguments: parameters }];
const getText = ({ result }) => result.content[0].text;

test('JSON stays valid within the budget, and counts what it omits', () => {
  const source = Array.from({ length: 300 }, (_, index) => `export function f${index}() {}\n`).join('');
  const request = { command: 'export', what: 'symbols', json: true };
  const [truncatedText, complete] = sendMessages(createSandbox({ 'a.ts': source }), [
    createCall('query', { ...request, budget: 200 }),
    createCall('query', { ...request, budget: 100_000 }),
  ]).map(getText);
  expect(truncatedText.length).toBeLessThanOrEqual(800);
  const { rows, truncated } = JSON.parse(truncatedText);
  expect(rows[0].name).toBe('f0');
  expect(rows.length + truncated.omittedItems).toBe(300);
  expect(JSON.parse(complete)).toEqual({ rows: expect.objectContaining({ length: 300 }) });
});

test('arguments may be a JSON string', () => {
  const [valid, ...invalid] = sendMessages(
    createSandbox({ 'a.ts': 'export function one() {}\n' }),
    ['{"what": "symbols"}', 'symbols', ['symbols']].map((value) =>
      createCall('query', { command: 'export', arguments: value }),
    ),
  ).map(getText);
  expect(JSON.parse(valid).name).toBe('one');
  for (const text of invalid) expect(text).toContain('"arguments" must be a JSON object');
});

test('a cancelled call that is still queued does not run', () => {
  const sandbox = createSandbox(INITIALIZED_PROJECT);
  const [, cancelled, , list] = sendMessages(sandbox, [
    createCall('query', { command: 'task list' }),
    createCall('record', { command: 'task new', title: 'Unwanted', criterion: 'Works' }),
    ['notifications/cancelled', { requestId: 1 }],
    createCall('query', { command: 'task list' }),
  ]);
  expect(cancelled).toBeUndefined();
  expect(getText(list)).not.toContain('Unwanted');
});

test('revision 2026-07-28 is served without a handshake', () => {
  const [discovery, list, call, unsupported, malformed, unknown] = sendMessages(createSandbox(INITIALIZED_PROJECT), [
    ['server/discover', { _meta }],
    ['tools/list', { _meta }],
    ['tools/call', { _meta, name: 'query', arguments: { command: 'task list' } }],
    ['tools/list', { _meta: { ..._meta, [VERSION_KEY]: '2099-01-01' } }],
    ['tools/list', { _meta: { [VERSION_KEY]: '2026-07-28' } }],
    ['prompts/list', { _meta }],
  ]);
  const cacheable = { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
  expect(discovery.result).toMatchObject({
    ...cacheable,
    supportedVersions: ['2026-07-28'],
    capabilities: { tools: {} },
  });
  expect(list.result).toMatchObject(cacheable);
  expect(new Set(list.result.tools.map(({ annotations }) => annotations.openWorldHint))).toEqual(new Set([false]));
  expect(call.result).toMatchObject({ resultType: 'complete', isError: false });
  expect(unsupported.error).toMatchObject({
    code: -32022,
    data: { supported: ['2026-07-28'], requested: '2099-01-01' },
  });
  expect([malformed.error.code, unknown.error.code]).toEqual([-32602, -32601]);
});
