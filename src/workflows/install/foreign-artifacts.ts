/** Finds files at artifact paths that ctx did not write. */
import { listForeignFiles } from '../../pipeline/ownership.js';
import { createWorkTreeStore } from '../../pipeline/stores/work-tree-store.js';
import type { Repo } from '../../workspace/repo.js';

export function listForeignArtifacts(repo: Repo): string[] {
  const store = createWorkTreeStore(repo);
  const paths = [...store.keys.keys()];
  // A symlink has an empty content key, and ctx never writes symlinks.
  return [...listForeignFiles(store, paths), ...paths.filter((path) => store.keys.get(path) === '')].sort();
}
