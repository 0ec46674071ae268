/** Writes a plan to the artifact stores. */
import { Refusal } from '../util/errors.js';
import type { Repo } from '../workspace/repo.js';
import { type ArtifactDifferences, type ArtifactPlan, compareArtifacts, isFresh } from './compare.js';
import type { PlannedFile } from './generator.js';
import { MANIFEST } from './manifest.js';
import type { ArtifactStore } from './stores/artifact-store.js';
import { createWorkTreeStore } from './stores/work-tree-store.js';

/** Without a manifest, the output directory may belong to the user, so a foreign file at a planned path stops the build. */
function refuseForeignOverwrites(
  { snapshot }: Repo,
  store: ArtifactStore,
  { planned }: ArtifactPlan,
  { foreign, version }: ArtifactDifferences,
): void {
  const isManifestDeleted = !store.keys.has(MANIFEST.path) && snapshot.listing.files.has(MANIFEST.path);
  if (version !== undefined || isManifestDeleted) return;
  const problems = planned
    .filter(({ path }) => foreign.includes(path))
    .map(({ path }) => ({
      file: path,
      message: 'Refusing to overwrite a file that ctx did not generate.',
      remedy: 'Move or delete it, then run `ctx build` again.',
    }));
  if (problems.length > 0) throw new Refusal(problems);
}

function applyDifferences(
  repo: Repo,
  store: ArtifactStore,
  plan: ArtifactPlan,
  differences: ArtifactDifferences,
): void {
  refuseForeignOverwrites(repo, store, plan, differences);
  const { changed, missing, extraneous } = differences;
  store.update([...changed, ...missing], extraneous);
}

/** Reclassifies the pending writes to `foreignPaths` as foreign files. */
function omitForeignWrites(differences: ArtifactDifferences, foreignPaths: string[]): ArtifactDifferences {
  const { changed, missing, foreign } = differences;
  const isWritable = ({ path }: PlannedFile) => !foreignPaths.includes(path);
  const omitted = [...changed, ...missing].filter((file) => !isWritable(file)).map(({ path }) => path);
  return {
    ...differences,
    changed: changed.filter(isWritable),
    missing: missing.filter(isWritable),
    foreign: [...foreign, ...omitted].sort(),
  };
}

/** `differences` is the result of comparing `plan` with `store`. Returns the differences as they were applied. */
export function writeArtifacts(
  repo: Repo,
  store: ArtifactStore,
  plan: ArtifactPlan,
  differences: ArtifactDifferences,
): ArtifactDifferences {
  if (isFresh(differences)) return differences;
  let applied = differences;
  // The index store stages the work tree's copies, which must not include a foreign file.
  if (!repo.snapshot.isWorkTree) {
    const workTree = createWorkTreeStore(repo);
    const workTreeDifferences = compareArtifacts(repo, plan, workTree);
    applyDifferences(repo, workTree, plan, workTreeDifferences);
    applied = omitForeignWrites(differences, workTreeDifferences.foreign);
  }
  applyDifferences(repo, store, plan, applied);
  return applied;
}
