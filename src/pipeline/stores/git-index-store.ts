/** The artifacts in git's index. */

import { isArtifact } from '../../platform/fs/layout.js';
import { removePathsFromIndex, stageFiles } from '../../platform/git/git-index.js';
import { readBlobs } from '../../platform/git/objects.js';
import { computeBlobId, decodeText } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';
import type { ArtifactStore } from './artifact-store.js';

export function createGitIndexStore({ root, snapshot: { listing } }: Repo): ArtifactStore {
  const keys = new Map(listing.symlinks.filter(isArtifact).map((path) => [path, '']));
  for (const [path, { blob }] of listing.files) if (isArtifact(path)) keys.set(path, blob!);
  return {
    keys,
    readTexts(paths) {
      const blobs = readBlobs(root, paths.map((path) => keys.get(path)!).filter(Boolean)).reverse();
      return paths.map((path) => (keys.get(path) ? decodeText(blobs.pop()!) : ''));
    },
    /** Stages the work tree's copies, which must have been written first. */
    update(written, removed) {
      removePathsFromIndex(root, removed);
      stageFiles(
        root,
        written.map(({ path }) => path),
      );
      for (const path of removed) keys.delete(path);
      for (const { path, content } of written) keys.set(path, computeBlobId(Buffer.from(content)));
    },
  };
}
