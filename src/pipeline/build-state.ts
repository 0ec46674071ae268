/**
 * Stores the inputs and outputs of the last build, for incremental builds.
 *
 * Invariant: a state is saved only when the artifacts match the plan, and the plan is a pure function of the config,
 * the file listing and the content of the read dependencies. So the artifacts are still fresh if `fileSetDigest` and
 * every key in `inputs` are unchanged.
 *
 * If `fileSetDigest` differs, all artifacts are planned. If only source files in `inputs` differ, `findChangedSources`
 * selects the pages to plan, provided that `globalInputsDigest` is unchanged. Any other edit, or a missing state,
 * causes a full plan.
 */
import type { FileRevisions } from '../code/graph/revisions.js';
import { computeDigest } from '../util/text.js';
import type { Repo } from '../workspace/repo.js';
import type { ArtifactStore } from './stores/artifact-store.js';

/** The graph state that a plan was computed from. */
export interface PlanInputs {
  revisions: FileRevisions;
  /** A digest of every generator's `getGlobalInputs` result. */
  globalInputsDigest: string;
}

interface BuildState extends PlanInputs {
  /** A digest of the config, the file listing, and the path and content key of every artifact. */
  fileSetDigest: string;
  inputs: [path: string, key: string][];
}

export interface BuildDelta extends Pick<PlanInputs, 'globalInputsDigest'> {
  /** The source files whose pages may be stale. If empty, the artifacts are fresh. */
  changed: Set<string>;
}

const CACHE_ENTRIES = ['build.json', 'build-staged.json'];

/**
 * Returns the build state cache entries, starting with the entry for the snapshot's kind, work tree or index. The other
 * entry is also valid if the work tree and the index have the same files.
 */
function listCacheEntries({ snapshot }: Repo): string[] {
  return snapshot.isWorkTree ? CACHE_ENTRIES : CACHE_ENTRIES.toReversed();
}

function computeFileSetDigest({ snapshot, config, files }: Repo, { keys }: ArtifactStore): string {
  const artifacts = [...keys].map(([path, key]) => path + key).sort();
  const { submodules, symlinks } = snapshot.listing;
  const included = files.length === snapshot.paths.length ? [] : files;
  const lists = [snapshot.paths, included, submodules, symlinks, artifacts].map((list) => list.join('\0'));
  return computeDigest([JSON.stringify(config), ...lists].join('\0\0'));
}

function writeBuildState(repo: Repo, fileSetDigest: string, { revisions, globalInputsDigest }: PlanInputs): void {
  const state: BuildState = {
    fileSetDigest,
    inputs: [...repo.snapshot.readDependencies],
    revisions,
    globalInputsDigest,
  };
  repo.cache.writeJson(listCacheEntries(repo)[0]!, state);
}

/** Saves the build state. The artifacts in `store` must be up to date. */
export function saveBuildState(repo: Repo, store: ArtifactStore, planInputs: PlanInputs): void {
  writeBuildState(repo, computeFileSetDigest(repo, store), planInputs);
}

/** Returns the changes since the last build, or undefined if any artifact may be stale, which requires a full plan. */
export async function computeBuildDelta(repo: Repo, store: ArtifactStore): Promise<BuildDelta | undefined> {
  const fileSetDigest = computeFileSetDigest(repo, store);
  for (const entry of listCacheEntries(repo)) {
    const previous = repo.cache.readJson<BuildState>(entry);
    if (previous?.fileSetDigest !== fileSetDigest) continue;
    const { inputs, revisions, globalInputsDigest } = previous;
    const edited = inputs.filter(([path, key]) => repo.snapshot.getContentKey(path) !== key);
    if (edited.length === 0) return { changed: new Set(), globalInputsDigest };
    const changed = await (await import('./changed-sources.js')).findChangedSources(repo, edited, revisions);
    if (changed?.size === 0) writeBuildState(repo, fileSetDigest, previous);
    if (changed) return { changed, globalInputsDigest };
  }
  return undefined;
}
