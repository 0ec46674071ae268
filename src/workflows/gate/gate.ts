/** Runs the gate's checks, and applies the configured severities and the baseline to their violations. */
import { loadGoverningRecordLookup } from '../../knowledge/canon/governing-records.js';
import type { CanonRecord } from '../../knowledge/canon/record.js';
import { isMarkdown } from '../../knowledge/records/read.js';
import { CONFIG_FILE } from '../../platform/fs/layout.js';
import { redactValues } from '../../scan/redact-values.js';
import { appendValueToGroup, compareText } from '../../util/collections.js';
import { type Diagnostic, Failure } from '../../util/errors.js';
import type { ChangeSet } from '../../workspace/change.js';
import { type Repo, requireInitialisedRepo } from '../../workspace/repo.js';
import { getTrackedView } from '../../workspace/tracked-view.js';
import type { GateCheck, GateFinding, RuleViolation } from './check.js';
import { CHECKS } from './checks/index.js';
import { getConfiguredRules, toFinding } from './rules.js';
import { computeVerdict, type GateVerdict } from './verdict.js';

export interface GoverningRecord {
  id: string;
  path: string;
  title: string;
  /** The changed files that the record governs. */
  files: string[];
}

export interface GateReport extends GateVerdict {
  /** The accepted records that govern the changed files. */
  governed: GoverningRecord[];
}

const isRecordDiagnostic = (problem: Diagnostic): problem is Diagnostic & { file: string } =>
  isMarkdown(problem.file ?? '');

/** If invalid records abort `check`, they are reported as `record-invalid` errors, so that the gate still fails. */
async function runCheck(check: GateCheck, repo: Repo, change: ChangeSet | undefined): Promise<RuleViolation[]> {
  try {
    return await check.run(repo, change);
  } catch (error) {
    const canReport = getConfiguredRules(repo).get('record-invalid')?.severity === 'error';
    if (!canReport || !(error instanceof Failure) || !error.problems.every(isRecordDiagnostic)) throw error;
    return error.problems.map((problem) => ({ ...problem, rule: 'record-invalid' }));
  }
}

function compareFindings(a: GateFinding, b: GateFinding): number {
  return (
    compareText(a.severity, b.severity) || compareText(a.file, b.file) || a.line - b.line || compareText(a.rule, b.rule)
  );
}

/** Checks the tracked view of `fullRepo`. Findings are sorted with errors first, then by file and line. */
export async function runChecks(fullRepo: Repo, fullChange: ChangeSet | undefined): Promise<GateFinding[]> {
  const repo = getTrackedView(requireInitialisedRepo(fullRepo));
  const change = fullChange && {
    ...fullChange,
    base: fullChange.base && getTrackedView(fullChange.base),
    files: fullChange.files.filter(
      (path) => repo.snapshot.has(path) || !fullRepo.snapshot.has(path) || fullChange.base?.snapshot.has(path),
    ),
  };
  const rules = getConfiguredRules(repo);
  const checks = CHECKS.filter((check) => Object.keys(check.rules).some((code) => rules.get(code)!.severity !== 'off'));
  if (checks.length === 0) {
    throw new Failure({
      file: CONFIG_FILE,
      message: 'Every rule is off, so the gate checks nothing.',
      remedy: 'Enable at least one rule in "gate.rules".',
    });
  }
  const findings = new Map<string, GateFinding>();
  for (const check of checks) {
    for (const violation of await runCheck(check, repo, change)) {
      const finding = toFinding(violation, rules);
      if (finding) findings.set([finding.rule, finding.file, finding.line, finding.message].join('\0'), finding);
    }
  }
  // Messages and keys contain user text and are committed in the baseline, so secrets are redacted.
  return redactValues([...findings.values()].sort(compareFindings));
}

async function listGoverningRecords(repo: Repo, files: string[]): Promise<GoverningRecord[]> {
  const getGoverningRecords = await loadGoverningRecordLookup(repo);
  const filesByRecord = new Map<CanonRecord, string[]>();
  for (const file of files)
    for (const record of getGoverningRecords(file)) appendValueToGroup(filesByRecord, record, file);
  return [...filesByRecord].map(([{ id, path, title }, files]) => ({ id, path, title, files }));
}

/** If `change` is set, also runs the checks that compare `repo` with the base of the change. */
export async function runGate(repo: Repo, change: ChangeSet | undefined): Promise<GateReport> {
  const verdict = computeVerdict(repo, await runChecks(repo, change));
  return { ...verdict, governed: change ? await listGoverningRecords(repo, change.files) : [] };
}
