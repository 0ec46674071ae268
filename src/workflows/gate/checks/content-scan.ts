/** Checks the content that agents read for secrets and prompt injection. */
import { isArtifact } from '../../../platform/fs/layout.js';
import type { ScanFinding } from '../../../scan/match.js';
import { groupBy } from '../../../util/collections.js';
import type { ChangeSet } from '../../../workspace/change.js';
import { scanAgentContent, scanPages } from '../agent-content.js';
import type { GateCheck } from '../check.js';
import { addRemedy, SCAN_RULES } from '../scan-rules.js';

/**
 * The key includes `advisory`, so that a finding whose severity changes from warning to error is not classified as
 * pre-existing.
 */
const getFindingKey = ({ rule, file, key, advisory }: ScanFinding) => [rule, file, key, advisory].join('\0');

/**
 * Returns the `findings` that predate the change. `files` excludes generated pages, so a finding in a page is compared
 * with the findings of the same page in `base`.
 */
async function findPreexistingFindings(findings: ScanFinding[], { base, files }: ChangeSet): Promise<Set<ScanFinding>> {
  const changedFiles = new Set(files);
  const pages = new Set(findings.map(({ file }) => file).filter(isArtifact));
  const basePages = base && pages.size > 0 ? await scanPages(base, 'base-pages', (path) => pages.has(path)) : undefined;
  const baseFindings = groupBy(basePages?.findings ?? [], getFindingKey);
  return new Set(
    findings.filter((finding) =>
      pages.has(finding.file) ? baseFindings.get(getFindingKey(finding))?.pop() : !changedFiles.has(finding.file),
    ),
  );
}

export const contentScanCheck: GateCheck = {
  rules: SCAN_RULES,
  async run(repo, change) {
    const { findings } = await scanAgentContent(repo);
    const preexisting = change ? await findPreexistingFindings(findings, change) : new Set();
    // A pre-existing finding is dropped if it is advisory, and otherwise becomes advisory.
    return findings
      .filter((finding) => !(preexisting.has(finding) && finding.advisory))
      .map((finding) => addRemedy({ ...finding, advisory: finding.advisory || preexisting.has(finding) }));
  },
};
