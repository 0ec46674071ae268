/** Defines the `ctx gate baseline` command. */

import { createFile, updateFile } from '../../knowledge/records/store.js';
import { formatCount } from '../../util/text.js';
import { BASELINE_FILE, formatBaseline, isSuppressible, readBaseline } from '../../workflows/gate/baseline.js';
import { runChecks } from '../../workflows/gate/gate.js';
import { requireRule } from '../../workflows/gate/rules.js';
import { listOmittedFiles } from '../../workspace/tracked-view.js';
import { defineCommand } from '../command.js';

export interface GateBaselineResult {
  path: string;
  /** The number of entries in the baseline. */
  entries: number;
  /** The number of findings that a baseline cannot suppress: stale artifacts and invalid records. */
  unsuppressed: number;
}

export default defineCommand({
  summary: 'Record the current errors as a baseline, so that the gate fails only on new ones.',
  effect: 'setup',
  parameters: {
    rule: {
      type: 'list',
      description: "Record only this rule's findings, including warnings. Other entries are kept.",
    },
  },
  async run({ rule: rules }, session): Promise<GateBaselineResult> {
    for (const code of rules) requireRule(code);
    const repo = await session.open();
    const previousEntries = readBaseline(repo);
    const selectedRules = new Set([...rules, ...(rules.length > 0 ? [] : previousEntries.map(({ rule }) => rule))]);
    // The baseline is committed, so it must not contain the path of an untracked file.
    const untrackedPaths = new Set(listOmittedFiles(repo));
    const findings = (await runChecks(repo, undefined)).filter(
      ({ rule, severity, file }) =>
        !untrackedPaths.has(file) && (selectedRules.has(rule) || (rules.length === 0 && severity === 'error')),
    );
    const entries = [
      ...previousEntries.filter(({ rule }) => !selectedRules.has(rule)),
      ...findings.filter(isSuppressible),
    ];
    const text = formatBaseline(entries);
    if (repo.snapshot.has(BASELINE_FILE)) await updateFile(repo, BASELINE_FILE, () => text);
    else await createFile(repo, BASELINE_FILE, text);
    return {
      path: BASELINE_FILE,
      entries: entries.length,
      unsuppressed: findings.filter((finding) => !isSuppressible(finding)).length,
    };
  },
  text: ({ path, entries, unsuppressed }) => [
    { lines: [`Recorded ${formatCount(entries, 'finding')} in ${path}. Commit the file.`] },
    {
      lines:
        unsuppressed > 0
          ? [
              `Stale artifacts and invalid records (${unsuppressed}) cannot be suppressed. Run \`ctx gate\` to list them.`,
            ]
          : [],
    },
  ],
});
