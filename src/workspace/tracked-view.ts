/**
 * A view of the repository with only the content that a commit would include. Artifacts and the gate read this view;
 * queries read the full work tree.
 */

import { CONFIG_FILE, isArtifact, METAPROJECT_DIRECTORY } from '../platform/fs/layout.js';
import { memoizeWeak } from '../util/collections.js';
import { isInside } from '../util/paths.js';
import { parseConfig } from './config.js';
import { listConvertedFiles, listOpaqueFiles } from './git-attributes.js';
import { type Repo, removeExcludedPaths } from './repo.js';
import type { Snapshot } from './snapshot.js';
import { requireReadableRecords } from './unreadable-directories.js';

/** Files outside `.metaproject/` that `ctx init` may create. */
const INIT_FILES = new Set(['AGENTS.md', '.gitignore', '.prettierignore', '.markdownlintignore']);

function hasTrackedFiles({ listing }: Snapshot): boolean {
  if (listing.symlinks.length + listing.submodules.length > 0) return true;
  for (const { blob } of listing.files.values()) if (blob) return true;
  return false;
}

/**
 * `untracked` files are omitted. `converted` files are read from git's index, because deriving their committed content
 * from the work tree requires a filter, and ctx runs none.
 */
const classifyFiles = memoizeWeak(({ snapshot, cache }: Repo): { untracked: Set<string>; converted: Set<string> } => {
  if (!snapshot.inGit || !snapshot.isWorkTree) return { untracked: new Set(), converted: new Set() };
  const converted = new Set(listConvertedFiles(snapshot, cache));
  const isNewRepository = !hasTrackedFiles(snapshot);
  const isTreatedAsTracked = (path: string) =>
    !converted.has(path) && (isNewRepository || isInside(path, METAPROJECT_DIRECTORY) || INIT_FILES.has(path));
  const untracked = snapshot.paths.filter((path) => snapshot.isUntracked(path) && !isTreatedAsTracked(path));
  return { untracked: new Set(untracked), converted };
});

/** Returns the untracked files that the view omits and that the config does not exclude. */
export function listOmittedFiles(repo: Repo): string[] {
  const { untracked } = classifyFiles(repo);
  return untracked.size > 0 ? repo.files.filter((path) => untracked.has(path)) : [];
}

/** Returns the files whose work-tree state git ignores, except those that `snapshot` already reads from the index. */
function listHiddenFiles(snapshot: Snapshot): string[] {
  if (!snapshot.isWorkTree) return [];
  const { hiddenFromGit, files } = snapshot.listing;
  return hiddenFromGit.filter((path) =>
    snapshot.has(path) ? snapshot.isOnDisk(path) : files.has(path) && !isArtifact(path),
  );
}

const createView = memoizeWeak((repo: Repo): Repo => {
  requireReadableRecords(repo);
  const { untracked, converted } = classifyFiles(repo);
  const hidden = listHiddenFiles(repo.snapshot);
  const staged = new Set([...converted, ...hidden]);
  const snapshot = untracked.size + staged.size > 0 ? repo.snapshot.createView(untracked, staged) : repo.snapshot;
  // An opaque file stays in the snapshot, like an excluded file, so that a link to it is not reported as broken.
  const opaque = new Set(listOpaqueFiles(snapshot, snapshot.paths));
  if (snapshot === repo.snapshot && opaque.size === 0) return repo;
  const config = hidden.includes(CONFIG_FILE) ? parseConfig(snapshot.readText(CONFIG_FILE)) : repo.config;
  const included = hidden.length > 0 ? removeExcludedPaths(config, snapshot.paths) : repo.files;
  const files = included.filter((path) => !untracked.has(path) && !opaque.has(path));
  return { ...repo, snapshot, config, files, isTrackedView: true };
});

/** Returns `repo` itself if no file is omitted or read from the index, so that memoized data is shared. */
export function getTrackedView(repo: Repo): Repo {
  return repo.isTrackedView ? repo : createView(repo);
}
