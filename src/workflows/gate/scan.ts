/** Runs only the scan rules, with the gate's severities and baseline. */
import { scanFiles } from '../../scan/scan.js';
import type { Repo } from '../../workspace/repo.js';
import { scanAgentContent } from './agent-content.js';
import { getConfiguredRules, toFinding } from './rules.js';
import { addRemedy } from './scan-rules.js';
import { computeVerdict, type GateVerdict } from './verdict.js';

export interface ScanReport extends GateVerdict {
  /** The number of files scanned. */
  scanned: number;
}

/** Scans `paths` or, if it is undefined, the content that agents read. */
export async function runScan(repo: Repo, paths: string[] | undefined): Promise<ScanReport> {
  const content = paths
    ? { files: paths, findings: await scanFiles(repo, 'selected', paths) }
    : await scanAgentContent(repo);
  const rules = getConfiguredRules(repo);
  const findings = content.findings.flatMap((finding) => toFinding(addRemedy(finding), rules) ?? []);
  return { ...computeVerdict(repo, findings), scanned: content.files.length };
}
