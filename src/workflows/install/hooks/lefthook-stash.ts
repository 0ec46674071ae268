/**
 * During its hooks, lefthook moves the unstaged changes of partially staged files into one patch. If an artifact in
 * that patch is modified, the entire patch fails to reapply, and the user's edits are lost.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isArtifact } from '../../../platform/fs/layout.js';
import { toRelativePath } from '../../../platform/fs/relative-path.js';
import { tryLstat } from '../../../platform/fs/stat-hash.js';
import { writeFileAtomic } from '../../../platform/fs/write-file.js';
import { listPatchedPaths } from '../../../platform/git/diff.js';
import { findGitRoot } from '../../../platform/git/root.js';
import { resolveGitPaths } from '../../../platform/git/state.js';
import type { Repo } from '../../../workspace/repo.js';

async function listStashedArtifacts(repo: Repo): Promise<string[]> {
  const { top: gitRoot } = findGitRoot(repo);
  const [patch] = resolveGitPaths(gitRoot, ['info/lefthook-unstaged.patch']);
  if (!tryLstat(patch!)?.size) return [];
  return (await listPatchedPaths(gitRoot, patch!))
    .map((path) => join(gitRoot, path))
    .filter((file) => isArtifact(toRelativePath(repo.root, file)) && tryLstat(file)?.isFile());
}

/**
 * Runs `build`, then restores the work tree copies of the artifacts in the patch. The index keeps the rebuilt
 * artifacts.
 */
export async function runPreservingLefthookStash<T>(repo: Repo, build: () => Promise<T>): Promise<T> {
  const backups = (await listStashedArtifacts(repo)).map((file) => [file, readFileSync(file)] as const);
  return build().finally(() => {
    for (const [file, bytes] of backups) writeFileAtomic(repo.root, toRelativePath(repo.root, file), bytes);
  });
}
