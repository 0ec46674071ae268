/** Selects the git index and work tree that a commit hook operates on. */
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { findUp } from '../../../platform/fs/layout.js';
import { resolveGitPaths } from '../../../platform/git/state.js';

/**
 * In a linked worktree git sets only GIT_DIR, and would then treat a project in a subdirectory as the work tree root.
 */
export function setGitWorkTree(root: string): void {
  if (process.env.GIT_DIR) process.env.GIT_WORK_TREE ??= findUp(root, ['.git']);
}

/** Assigning undefined to a `process.env` key would store the string "undefined". */
function setIndexFile(file: string | undefined): void {
  if (file === undefined) delete process.env.GIT_INDEX_FILE;
  else process.env.GIT_INDEX_FILE = file;
}

async function runWithIndexFile<T>(file: string | undefined, operation: () => Promise<T>): Promise<T> {
  const previousIndexFile = process.env.GIT_INDEX_FILE;
  setIndexFile(file);
  try {
    return await operation();
  } finally {
    setIndexFile(previousIndexFile);
  }
}

/**
 * Runs `operation` on `index.lock`, so that the index matches the commit afterwards. `git commit PATH` commits from a
 * temporary index, and stores the pending repository index in that file.
 */
export async function runOnPendingIndex(root: string, operation: () => Promise<void>): Promise<void> {
  if (!basename(process.env.GIT_INDEX_FILE ?? '').startsWith('next-index-')) return;
  const pendingIndexFile = await runWithIndexFile(undefined, async () => `${resolveGitPaths(root, ['index'])[0]}.lock`);
  if (existsSync(pendingIndexFile)) await runWithIndexFile(pendingIndexFile, operation);
}
