/** Defines the `ctx doctor` command. */

import { formatDiagnostic } from '../util/errors.js';
import { type ComponentDiagnostic, diagnoseInstallation } from '../workflows/install/doctor.js';
import { requireInitialisedRepo } from '../workspace/repo.js';
import { defineCommand } from './command.js';

export interface DoctorResult {
  /** Whether no check has the status `error`. */
  healthy: boolean;
  checks: ComponentDiagnostic[];
}

export default defineCommand({
  summary: 'Check the installation, and suggest a fix for each problem. Exits 1 on an error.',
  effect: 'read',
  parameters: {},
  async run(_, session): Promise<DoctorResult> {
    const checks = await diagnoseInstallation(async () => requireInitialisedRepo(await session.open()));
    return { healthy: checks.every(({ status }) => status !== 'error'), checks };
  },
  text: ({ checks }) => [
    {
      lines: checks.map(({ status, component, ...problem }) => {
        const label = `${status.padEnd(9)}${component.padEnd(12)}`;
        return label + formatDiagnostic(problem).replace(/\n */g, `\n${' '.repeat(label.length)}`);
      }),
    },
  ],
  exitCode: ({ healthy }) => Number(!healthy),
});
