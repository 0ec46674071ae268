/** Defines the `ctx install hooks` command. */
import { planChanges } from '../../workflows/install/edits/changes.js';
import { planHookInstall } from '../../workflows/install/hooks/hook-managers.js';
import { requireInitialisedRepo } from '../../workspace/repo.js';
import { defineCommand } from '../command.js';
import {
  applyChangePlan,
  DRY_RUN,
  formatInstallResult,
  getInstallExitCode,
  type InstallResult,
} from '../shared/views/edited-files.js';

export interface InstallHooksResult extends InstallResult {}

export default defineCommand({
  summary: 'Add git hooks that rebuild the artifacts and run the gate on each commit.',
  effect: 'setup',
  parameters: { dryRun: DRY_RUN },
  async run({ dryRun }, session): Promise<InstallHooksResult> {
    const repo = requireInitialisedRepo(await session.open());
    const { edits, notes, checkActivation } = planHookInstall(repo);
    const result = await applyChangePlan(repo, planChanges(repo, edits), dryRun, notes);
    const inactiveProblem = dryRun || result.manualSteps.length > 0 ? undefined : checkActivation();
    return {
      ...result,
      notes: [...notes, ...(inactiveProblem ? [`${inactiveProblem.message} ${inactiveProblem.remedy}`] : [])],
    };
  },
  text: formatInstallResult,
  exitCode: getInstallExitCode,
});
