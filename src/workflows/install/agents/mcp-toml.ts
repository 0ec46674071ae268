/**
 * Edits the `[mcp_servers.ctx]` table. TOML editors insert new tables before a trailing comment, so other tables may
 * appear between ctx's markers.
 */
import { isDeepStrictEqual } from 'node:util';
import { parse, TomlError } from 'smol-toml';
import { createManagedBlockEdit, findBlock } from '../edits/block.js';
import { type ReversibleEdit, UneditableFileError } from '../edits/edit.js';
import { formatJson } from '../edits/json-text.js';
import { LAUNCHERS, type LauncherCommand } from '../launcher.js';

interface McpTomlSettings {
  mcp_servers?: Record<string, { command?: string; args?: string[] }>;
}

const TABLE_HEADER = /^\s*\[\[?\s*(?:[\w-]+|"[^"]*"|'[^']*')(?:\s*\.\s*(?:[\w-]+|"[^"]*"|'[^']*'))*\s*\]/;
const CTX_TABLE_HEADER = /^\s*\[\[?\s*mcp_servers\s*\.\s*(["']?)ctx\1\s*[.\]]/;

function parseSettings(text: string, reason?: string): McpTomlSettings {
  try {
    return parse(text);
  } catch (error) {
    throw error instanceof TomlError
      ? new UneditableFileError(reason ?? `line ${error.line} is not valid TOML`)
      : error;
  }
}

function formatTable([command, ...args]: LauncherCommand): string {
  return `[mcp_servers.ctx]\ncommand = "${command}"\nargs = ${formatJson([...args, 'mcp'])}`;
}

/** Removes the server's table and its subtables, and keeps comments. */
function removeCtxTables(text: string): string {
  let isInCtxTable = false;
  const lines = text.split(/(?<=\n)/).filter((line) => {
    if (TABLE_HEADER.test(line) || line.includes('# ctx:end')) isInCtxTable = CTX_TABLE_HEADER.test(line);
    return !isInCtxTable || /^\s*(#|$)/.test(line);
  });
  return lines.join('');
}

export function createTomlServerEdit(path: string, launcher: LauncherCommand): ReversibleEdit {
  const edit = createManagedBlockEdit(path, formatTable(launcher), {
    formerBodies: LAUNCHERS.map(formatTable),
    isIndivisible: true,
  });
  return {
    ...edit,
    apply(text = '') {
      const server = parseSettings(text).mcp_servers?.ctx;
      const isOutdated = LAUNCHERS.some(
        (otherLauncher) =>
          otherLauncher !== launcher &&
          isDeepStrictEqual([...otherLauncher, 'mcp'], [server?.command, server?.args].flat()),
      );
      if (server && !(isOutdated && findBlock(text))) return text;
      const result = edit.apply(text)!;
      parseSettings(result, 'its mcp_servers is an inline table');
      return result;
    },
    revert(text) {
      if (!findBlock(text)) return text;
      const { mcp_servers: { ctx: _, ...servers } = {}, ...settings } = parseSettings(text);
      const result = edit.revert(removeCtxTables(text));
      const reason = 'its [mcp_servers.ctx] table cannot be removed without changing other settings';
      const { mcp_servers: remainingServers, ...remainingSettings } = parseSettings(result ?? '', reason);
      const isPreserved = isDeepStrictEqual([servers, settings], [{ ...remainingServers }, remainingSettings]);
      if (!isPreserved) throw new UneditableFileError(reason);
      return result;
    },
  };
}
