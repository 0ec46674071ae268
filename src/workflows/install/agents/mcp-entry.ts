/** Edits that add the `ctx` server to an agent's MCP settings. */
import { parse } from 'jsonc-parser';
import { createManagedBlockEdit } from '../edits/block.js';
import type { ReversibleEdit } from '../edits/edit.js';
import { createJsonEdit } from '../edits/json.js';
import { LAUNCHERS, type LauncherCommand } from '../launcher.js';
import type { McpEntryFormat, McpFile } from './adapter.js';
import { createTomlServerEdit } from './mcp-toml.js';

function createServerEntry(format: McpEntryFormat, [command, ...launcherArgs]: LauncherCommand): object {
  const args = [...launcherArgs, 'mcp'];
  if (format === 'local') return { type: 'local', command: [command, ...args] };
  return format === 'stdio' ? { type: 'stdio', command, args } : { command, args };
}

function createCrushrcEdit(path: string, launcher: LauncherCommand): ReversibleEdit {
  const formatLine = (lineLauncher: LauncherCommand) =>
    `mcp add ctx --command ${[...lineLauncher, 'mcp'].join(' --args ')}`;
  const knownLines = LAUNCHERS.map(formatLine);
  const edit = createManagedBlockEdit(path, formatLine(launcher), { formerBodies: knownLines });
  const isCustomized = (text = '') => text.match(/^mcp add ctx .*/gm)?.some((line) => !knownLines.includes(line));
  return { ...edit, apply: (text) => (isCustomized(text) ? text : edit.apply(text)) };
}

function hasTopLevelServers(text = ''): boolean {
  const settings: Record<string, { command?: unknown; url?: unknown } | null> = parse(text) ?? {};
  return !settings.mcpServers && Object.values(settings).some((server) => server?.command ?? server?.url);
}

const ANY_SERVER_ENTRY = /^(?=.*("ctx"|metaproject-ctx))(?=.*"mcp")/;

export function createMcpEdit(
  { path, format, key = 'mcpServers', allowsTopLevel }: McpFile,
  launcher: LauncherCommand,
): ReversibleEdit {
  if (format === 'toml') return createTomlServerEdit(path, launcher);
  if (format === 'crushrc') return createCrushrcEdit(path, launcher);
  const entry = {
    key: 'ctx',
    value: createServerEntry(format, launcher),
    formerValues: LAUNCHERS.filter((otherLauncher) => otherLauncher !== launcher).map((otherLauncher) =>
      createServerEntry(format, otherLauncher),
    ),
    valuePattern: ANY_SERVER_ENTRY,
  };
  const nestedEdit = createJsonEdit(path, { ...entry, keyPaths: [[key]] });
  const selectEdit = (text?: string) =>
    allowsTopLevel && hasTopLevelServers(text) ? createJsonEdit(path, { ...entry, keyPaths: [[]] }) : nestedEdit;
  return {
    ...nestedEdit,
    apply: (text) => selectEdit(text).apply(text),
    revert: (text) => selectEdit(text).revert(text),
  };
}

/** Returns whether the `ctx` server entry in the JSON `text` equals the entry that ctx generates. */
export function isDefaultServerEntry({ format, key = 'mcpServers' }: McpFile, text: string): boolean {
  const entry = JSON.stringify(parse(text)?.[key]?.ctx);
  return LAUNCHERS.some((launcher) => JSON.stringify(createServerEntry(format, launcher)) === entry);
}
