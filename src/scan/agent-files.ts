/** Identifies the files that agents read. */
import { isArtifact, METAPROJECT_DIRECTORY } from '../platform/fs/layout.js';
import { isInside } from '../util/paths.js';
import type { Repo } from '../workspace/repo.js';

const DOCUMENT = /\.(?:md|markdown|mdx|mdc|rst|adoc|txt)$|(?:^|\/)(?:README|CONTRIBUTING)$/i;
const AGENT_FILE = new RegExp(
  [
    '(?:AGENTS?|CLAUDE|GEMINI|QWEN|WARP|CRUSH|SKILL)(?:\\.\\w+)?\\.md$',
    '\\.(?:cursorrules|windsurfrules|clinerules|roorules|goosehints|rules)(?:/|$)',
    '\\.?(?:mcp|opencode)\\.jsonc?$',
    '\\.(?:agents|claude|codex|cursor|gemini|kiro|windsurf|roo|continue|amazonq|junie|kilocode|openhands)/',
    '\\.github/(?:copilot-instructions\\.md|(?:instructions|prompts|agents|skills)/)',
  ]
    .map((pattern) => `(?:^|/)${pattern}`)
    .join('|'),
);

/** Whether agents treat `path` as instructions: ctx's records, and agent rules, skills and settings. */
export function isAgentInstructionFile(path: string): boolean {
  return (isInside(path, METAPROJECT_DIRECTORY) && !isArtifact(path)) || AGENT_FILE.test(path);
}

/**
 * Lists the files that agents may read, including instruction files that match `exclude`, because agents load them
 * regardless of ctx's config.
 */
export function listAgentReadableFiles({ snapshot, files }: Repo): string[] {
  const included = new Set(files);
  return snapshot.paths.filter((path) => isAgentInstructionFile(path) || (DOCUMENT.test(path) && included.has(path)));
}
