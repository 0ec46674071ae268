/** Defines the `ctx gate` command. */
import { getGitPrefix } from '../platform/git/root.js';
import { Failure } from '../util/errors.js';
import { formatAnnotation } from '../workflows/gate/annotations.js';
import { type GateReport, runGate } from '../workflows/gate/gate.js';
import { createSarifLog } from '../workflows/gate/sarif.js';
import { defineCommand } from './command.js';
import { escapeControlCharacters, renderText } from './shared/text-view.js';
import { listUntrackedInputs } from './shared/untracked-files.js';
import { formatGateReport, formatGateSummary } from './shared/views/gate.js';

export interface GateResult extends GateReport {
  /** Untracked source files, manifests and documents, which were not checked. */
  untracked: string[];
  /** The project's path relative to the git root. Empty if the project is at the git root. */
  prefix: string;
}

export default defineCommand({
  summary: 'Check artifacts, records, links and the rules of accepted decisions. Exits 1 on an error.',
  effect: 'read',
  parameters: {
    staged: { type: 'boolean', description: "Check the staged changes, as they are in git's index." },
    changed: { type: 'boolean', description: 'Check the work tree against HEAD.' },
    since: { type: 'string', description: 'Check the changes since this branch, tag or commit.' },
    sarif: { type: 'boolean', description: 'Print a SARIF 2.1.0 log.' },
    github: { type: 'boolean', description: 'Print annotations for GitHub Actions.' },
  },
  async run({ staged, changed, since, sarif, github }, session): Promise<GateResult> {
    if (sarif && github)
      throw new Failure({ message: '--sarif and --github cannot be used together.', remedy: 'Pass only one of them.' });
    const repo = await session.open({ staged });
    const hasBase = staged || changed || since !== undefined;
    const change = hasBase ? await (await import('../workspace/change.js')).computeChangeSince(repo, since) : undefined;
    return {
      ...(await runGate(repo, change)),
      untracked: listUntrackedInputs(repo),
      prefix: getGitPrefix(repo.root),
    };
  },
  text(result, { sarif, github }) {
    const { findings, prefix } = result;
    if (sarif) return `${JSON.stringify(createSarifLog(findings, prefix))}\n`;
    if (!github) return formatGateReport(result);
    const annotations = findings.map((finding) => `${escapeControlCharacters(formatAnnotation(finding, prefix))}\n`);
    return annotations.join('') + renderText(formatGateSummary(result));
  },
  exitCode: ({ passed }) => Number(!passed),
});
