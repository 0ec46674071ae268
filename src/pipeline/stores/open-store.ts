/** Selects the artifact store that matches a repository's snapshot. */
import type { Repo } from '../../workspace/repo.js';
import type { ArtifactStore } from './artifact-store.js';
import { createGitIndexStore } from './git-index-store.js';
import { createWorkTreeStore } from './work-tree-store.js';

export function openArtifactStore(repo: Repo): ArtifactStore {
  return repo.snapshot.isWorkTree ? createWorkTreeStore(repo) : createGitIndexStore(repo);
}
