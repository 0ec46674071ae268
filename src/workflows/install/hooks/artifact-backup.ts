/**
 * Backs up the artifacts before a commit hook's build, so that a blocked commit changes neither the index nor the work
 * tree.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createWorkTreeStore } from '../../../pipeline/stores/work-tree-store.js';
import { GENERATED_DIRECTORY, INDEX_FILE } from '../../../platform/fs/layout.js';
import { writeFileAtomic } from '../../../platform/fs/write-file.js';
import { resetIndexPaths, writeIndexTree } from '../../../platform/git/git-index.js';
import type { Repo } from '../../../workspace/repo.js';

/** Backs up the artifacts of `repo`, and returns a function that restores them. */
export async function backUpArtifacts(repo: Repo): Promise<() => Promise<void>> {
  const { root } = repo;
  const indexTree = await writeIndexTree(root);
  // An empty key marks an entry that is not a regular file.
  const files = [...createWorkTreeStore(repo).keys].filter(([, key]) => key !== '');
  const backups = new Map(files.map(([path, key]) => [path, { key, bytes: readFileSync(join(root, path)) }]));
  return async () => {
    await resetIndexPaths(root, indexTree, [INDEX_FILE, GENERATED_DIRECTORY]);
    const store = createWorkTreeStore(repo);
    const createdPaths = [...store.keys].flatMap(([path, key]) => (key === '' || backups.has(path) ? [] : path));
    store.update([], createdPaths);
    for (const [path, { key, bytes }] of backups) if (store.keys.get(path) !== key) writeFileAtomic(root, path, bytes);
  };
}
