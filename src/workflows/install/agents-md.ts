/**
 * Edits that direct agents to ctx: the routing block in AGENTS.md, and an import of AGENTS.md in any file that
 * overrides it.
 */
import agentsBlock from '../../../templates/install/agents-block.md';
import releasedBlock from '../../../templates/install/agents-block-0.1.0.md';
import { getDirectory } from '../../util/paths.js';
import type { Repo } from '../../workspace/repo.js';
import { createManagedBlockEdit } from './edits/block.js';
import { readEditableText } from './edits/changes.js';
import type { ReversibleEdit } from './edits/edit.js';

export const AGENTS_FILE = 'AGENTS.md';
const INITIAL_TEXT = '# Instructions for agents\n';
const BLOCK_SIGNATURE = 'ctx context "<task>"';
export const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md'];
/** The files whose existence makes Claude Code ignore AGENTS.md. */
export const CLAUDE_OVERRIDE_FILES = [...CLAUDE_FILES, 'CLAUDE.local.md'];
/** Codex truncates a project's instructions at this size by default. */
export const MAX_INSTRUCTION_BYTES = 32 * 1024;

/** Returns the byte offset of the end of the routing block in `text`, or undefined if there is none. */
export function findRoutingBlockEnd(text: string): number | undefined {
  const end = text.includes(BLOCK_SIGNATURE) ? /^<!-- ctx:end\b.*/m.exec(text) : null;
  return end ? Buffer.byteLength(text.slice(0, end.index + end[0].length)) : undefined;
}

/** Appends the block, or prepends it if it would otherwise end beyond `MAX_INSTRUCTION_BYTES`. */
function createRoutingEdit(path: string): ReversibleEdit {
  // When the template changes, add its released text to `formerBodies`, or an upgrade preserves that text as user
  // content.
  const options = { isMarkdown: true, initialText: INITIAL_TEXT, formerBodies: [releasedBlock] };
  const appendEdit = createManagedBlockEdit(path, agentsBlock, options);
  const findFrontMatterEnd = (text: string) => /^---\r?\n.*?\n---(?=\r?\n)/s.exec(text)?.[0].length ?? 0;
  const prependEdit = createManagedBlockEdit(path, agentsBlock, { ...options, findInsertOffset: findFrontMatterEnd });
  return {
    ...appendEdit,
    apply(text) {
      const result = appendEdit.apply(text)!;
      const isTruncated = (findRoutingBlockEnd(result) ?? 0) > MAX_INSTRUCTION_BYTES;
      return isTruncated ? prependEdit.apply(appendEdit.revert(result)) : result;
    },
  };
}

export const AGENTS_BLOCK_EDIT: ReversibleEdit = createRoutingEdit(AGENTS_FILE);

/** Returns an edit that adds the routing block to `path`, a file that an agent reads instead of AGENTS.md. */
export function createBlockCopyEdit(path: string): ReversibleEdit {
  const edit = createRoutingEdit(path);
  return { ...edit, revert: (text) => (text.includes(BLOCK_SIGNATURE) ? edit.revert(text) : text) };
}

/**
 * Returns an edit that adds an import of AGENTS.md to `path`, unless the file already has the import or the routing
 * block, as a symlink to AGENTS.md does.
 */
export function createAgentsImportEdit(path: string): ReversibleEdit {
  const edit = createManagedBlockEdit(path, `@${getDirectory(path) && '../'}${AGENTS_FILE}`, {
    initialText: INITIAL_TEXT,
    isCovered: (text) => /(^|\s)@(\.\.?\/)*AGENTS\.md\b/.test(text.replace(/```.*?```|`[^`\n]*`/gs, '')),
  });
  return {
    ...edit,
    apply: (text) => (text?.includes(BLOCK_SIGNATURE) ? text : edit.apply(text)),
    revert: (text) => (text.includes(BLOCK_SIGNATURE) ? text : edit.revert(text)),
  };
}

export function createRoutingEdits(repo: Repo): ReversibleEdit[] {
  const overrideFile = CLAUDE_OVERRIDE_FILES.find((path) => readEditableText(repo, path) !== undefined);
  return [AGENTS_BLOCK_EDIT, ...(overrideFile ? [createAgentsImportEdit(overrideFile)] : [])];
}
