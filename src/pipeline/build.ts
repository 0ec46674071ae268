/** The build pipeline: list, parse, link, plan, write. */
import { existsSync } from 'node:fs';
import { loadGraph } from '../code/indexer/load-graph.js';
import { INDEX_FILE, METAPROJECT_DIRECTORY } from '../platform/fs/layout.js';
import { Failure } from '../util/errors.js';
import { type Repo, requireInitialisedRepo } from '../workspace/repo.js';
import { getTrackedView } from '../workspace/tracked-view.js';
import { computeBuildDelta, saveBuildState } from './build-state.js';
import { type ArtifactDifferences, compareArtifacts, isFresh } from './compare.js';
import { OUTPUT_VERSION } from './manifest.js';
import { saveArtifactPaths } from './ownership.js';
import { openArtifactStore } from './stores/open-store.js';
import { writeArtifacts } from './write.js';

function requireCheckedOut({ root, snapshot }: Repo): void {
  if (existsSync(`${root}/${INDEX_FILE}`) || !snapshot.listing.files.get(INDEX_FILE)?.sparse) return;
  throw new Failure({
    message: `Cannot build: the sparse checkout excludes ${INDEX_FILE}.`,
    remedy: `Run \`git sparse-checkout add ${METAPROJECT_DIRECTORY}\`.`,
  });
}

/**
 * Returns the differences between the stored artifacts and the plan. With `write`, also corrects them, except for
 * foreign files.
 */
export async function buildArtifacts(fullRepo: Repo, { write }: { write: boolean }): Promise<ArtifactDifferences> {
  // List: the files that a commit would contain.
  const repo = getTrackedView(requireInitialisedRepo(fullRepo));
  if (write || repo.snapshot.isWorkTree) requireCheckedOut(repo);
  const store = openArtifactStore(repo);
  const delta = await computeBuildDelta(repo, store);
  if (delta?.changed.size === 0)
    return { changed: [], missing: [], extraneous: [], foreign: [], version: OUTPUT_VERSION };

  // Parse each file that has no cached facts, and link references to definitions.
  const graph = await loadGraph(repo);

  // Plan: render the artifacts in memory. A no-change build never loads the generators.
  const { planArtifacts } = await import('./plan.js');
  const plan = await planArtifacts(repo, graph, delta);
  let differences = compareArtifacts(repo, plan, store);

  // Write: the only step that `--check` skips.
  if (write) {
    differences = writeArtifacts(repo, store, plan, differences);
    saveArtifactPaths(repo, store, differences.foreign);
  }
  if (write ? differences.foreign.length === 0 : isFresh(differences)) saveBuildState(repo, store, plan.planInputs);
  return differences;
}
