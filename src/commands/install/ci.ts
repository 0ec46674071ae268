/** Defines the `ctx install ci` command. */

import { isAbsolute } from 'node:path';
import {
  CI_HOSTS,
  type CiHost,
  createCiEdits,
  detectCiHosts,
  selectCiInstallation,
} from '../../workflows/install/ci.js';
import { parsePackageSource } from '../../workflows/install/ci-package.js';
import { planChanges } from '../../workflows/install/edits/changes.js';
import { requireInitialisedRepo } from '../../workspace/repo.js';
import { defineCommand } from '../command.js';
import {
  applyChangePlan,
  DRY_RUN,
  formatInstallResult,
  getInstallExitCode,
  type InstallResult,
} from '../shared/views/edited-files.js';

export interface InstallCiResult extends InstallResult {
  /** The requested CI provider, or the detected providers if none was requested. */
  hosts: CiHost[];
}

export default defineCommand({
  summary: 'Add CI jobs that run the gate, summarize each change and propose rebuilds.',
  effect: 'setup',
  parameters: {
    host: {
      type: 'string',
      positional: true,
      choices: CI_HOSTS,
      description: 'The CI provider. Detected from CI files and git remotes by default, falling back to github.',
    },
    package: {
      type: 'string',
      description:
        'The source from which the jobs install ctx: the URL or path of a tarball, or a git URL. Required unless a lockfile lists ctx.',
    },
    dryRun: DRY_RUN,
  },
  async run({ host, package: packageInput, dryRun }, session): Promise<InstallCiResult> {
    const repo = requireInitialisedRepo(await session.open());
    const hosts = host ? [host] : await detectCiHosts(repo);
    const source = packageInput === undefined ? undefined : parsePackageSource(repo, session.cwd, packageInput);
    const edits = (
      await Promise.all(hosts.map((ciHost) => createCiEdits(repo, ciHost, selectCiInstallation(repo, ciHost, source))))
    ).flat();
    const notes =
      source && isAbsolute(source) ? [`${source} is outside the repository: it must exist on the CI runner.`] : [];
    return { hosts, ...(await applyChangePlan(repo, planChanges(repo, edits), dryRun, notes)) };
  },
  text: (result) => formatInstallResult(result),
  exitCode: (result) => getInstallExitCode(result),
});
