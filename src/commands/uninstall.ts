/** Defines the `ctx uninstall` command. */
import { createWorkTreeStore } from '../pipeline/stores/work-tree-store.js';
import { GENERATED_DIRECTORY, INDEX_FILE, METAPROJECT_DIRECTORY } from '../platform/fs/layout.js';
import { listAllAgentEdits } from '../workflows/install/agents/config-edits.js';
import { CI_HOSTS, createCiEdits } from '../workflows/install/ci.js';
import { planChanges } from '../workflows/install/edits/changes.js';
import type { ReversibleEdit } from '../workflows/install/edits/edit.js';
import { listForeignArtifacts } from '../workflows/install/foreign-artifacts.js';
import { planHookInstall } from '../workflows/install/hooks/hook-managers.js';
import { listAllSetupEdits } from '../workflows/install/setup.js';
import type { Repo } from '../workspace/repo.js';
import { defineCommand } from './command.js';
import { applyChangePlan, DRY_RUN, formatInstallResult, type InstallResult } from './shared/views/edited-files.js';

const EDITS_BY_PART = {
  agents: listAllAgentEdits,
  hooks: (repo) => (repo.snapshot.inGit ? planHookInstall(repo).possibleEdits : []),
  ci: async (repo) =>
    repo.snapshot.inGit ? (await Promise.all(CI_HOSTS.map((host) => createCiEdits(repo, host)))).flat() : [],
} satisfies Record<string, (repo: Repo) => ReversibleEdit[] | Promise<ReversibleEdit[]>>;

const RETAINED_FILES_NOTE = `Kept ${METAPROJECT_DIRECTORY}/ and the block in AGENTS.md. \`ctx uninstall all\` also removes what \`ctx init\` wrote.`;

function listGeneratedArtifacts(repo: Repo): string[] {
  const foreignPaths = new Set(listForeignArtifacts(repo));
  return [...createWorkTreeStore(repo).keys.keys()].filter((path) => !foreignPaths.has(path));
}

function removeOutput(repo: Repo, artifacts: string[]): void {
  createWorkTreeStore(repo).update([], artifacts);
  repo.cache.remove();
}

export interface UninstallResult extends InstallResult {}

export default defineCommand({
  summary: 'Remove what `ctx install` added. Records are never removed.',
  effect: 'setup',
  parameters: {
    part: {
      type: 'string',
      positional: true,
      choices: ['agents', 'hooks', 'ci', 'all'],
      description:
        'What to remove. Defaults to agents, hooks and ci. `all` also reverts `ctx init` and deletes the artifacts.',
    },
    dryRun: DRY_RUN,
  },
  async run({ part, dryRun }, session): Promise<UninstallResult> {
    const repo = await session.open();
    const isAll = part === 'all';
    const parts = part && !isAll ? [EDITS_BY_PART[part]] : Object.values(EDITS_BY_PART);
    const editListers = isAll ? [...parts, listAllSetupEdits] : parts;
    const edits = (await Promise.all(editListers.map((listEdits) => listEdits(repo)))).flat();
    const plan = planChanges(repo, edits, 'revert');
    const artifacts = isAll ? listGeneratedArtifacts(repo) : [];
    const outputPaths = [INDEX_FILE, `${GENERATED_DIRECTORY}/`].filter((prefix) =>
      artifacts.some((path) => path.startsWith(prefix)),
    );
    if (isAll && !dryRun) removeOutput(repo, artifacts);
    const result = await applyChangePlan(repo, plan, dryRun, part || !repo.isInitialised ? [] : [RETAINED_FILES_NOTE]);
    return { ...result, files: [...result.files, ...outputPaths.map((path) => ({ path, action: 'remove' as const }))] };
  },
  text: formatInstallResult,
});
