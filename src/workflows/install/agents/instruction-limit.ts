/** Checks that the routing block ends within the byte limit at which Codex truncates instructions. */
import { parse, TomlError } from 'smol-toml';
import { findGitRoot } from '../../../platform/git/root.js';
import type { Diagnostic } from '../../../util/errors.js';
import { joinPath, listAncestorDirectories } from '../../../util/paths.js';
import type { Repo } from '../../../workspace/repo.js';
import { AGENTS_FILE, findRoutingBlockEnd, MAX_INSTRUCTION_BYTES } from '../agents-md.js';
import { readEditableText } from '../edits/changes.js';
import type { AgentAdapter } from './adapter.js';

function readByteLimit(repo: Repo, configFile: string): number {
  try {
    return Number(parse(readEditableText(repo, configFile) ?? '').project_doc_max_bytes ?? MAX_INSTRUCTION_BYTES);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return MAX_INSTRUCTION_BYTES;
  }
}

/** Checks the size limit of `adapter`, which counts one instruction file per directory from the git root to the project. */
export function checkInstructionLimit(repo: Repo, adapter: AgentAdapter): Diagnostic | undefined {
  const { name, truncatesInstructions, overrideFiles = [], mcp } = adapter;
  if (!truncatesInstructions) return undefined;
  const { top: gitRoot, prefix } = repo.snapshot.inGit ? findGitRoot(repo) : { top: repo.root, prefix: '' };
  const [projectText, ...ancestorTexts] = listAncestorDirectories(joinPath(prefix, AGENTS_FILE)).map(
    (directory) =>
      [...overrideFiles, AGENTS_FILE]
        .map((file) => readEditableText(repo, joinPath(directory, file), gitRoot))
        .find((text) => text !== undefined) ?? '',
  );
  const blockEnd = findRoutingBlockEnd(projectText!);
  if (blockEnd === undefined) {
    return {
      message: `The instructions that ${name} reads do not contain the ctx block.`,
      remedy: 'Run `ctx install agents`.',
    };
  }
  const endOffset = Buffer.byteLength(ancestorTexts.join('')) + blockEnd;
  const configFile = mcp![0]!.path;
  const byteLimit = readByteLimit(repo, configFile);
  if (endOffset <= byteLimit) return undefined;
  return {
    message: `${name} reads ${byteLimit} bytes of instructions, but the ctx block ends at byte ${endOffset}.`,
    remedy: `Shorten the instructions before it, or increase project_doc_max_bytes in ${configFile}.`,
  };
}
