/** Defines the `ctx hook git` command. */
import { buildArtifacts } from '../../pipeline/build.js';
import { isFresh } from '../../pipeline/compare.js';
import { createGitIndexStore } from '../../pipeline/stores/git-index-store.js';
import { CONFIG_FILE, isArtifact } from '../../platform/fs/layout.js';
import { isTracked } from '../../platform/git/git-index.js';
import { isRebasing } from '../../platform/git/state.js';
import { Failure } from '../../util/errors.js';
import { formatCount } from '../../util/text.js';
import { type GateReport, runGate } from '../../workflows/gate/gate.js';
import { isError } from '../../workflows/gate/verdict.js';
import { backUpArtifacts } from '../../workflows/install/hooks/artifact-backup.js';
import { runOnPendingIndex, setGitWorkTree } from '../../workflows/install/hooks/commit-index.js';
import { GIT_HOOKS, type GitHook, isCommitHook } from '../../workflows/install/hooks/events.js';
import { runPreservingLefthookStash } from '../../workflows/install/hooks/lefthook-stash.js';
import { computeChangeSince } from '../../workspace/change.js';
import type { Repo } from '../../workspace/repo.js';
import { type CommandSession, defineCommand } from '../command.js';
import { formatGateReport } from '../shared/views/gate.js';

export interface HookGitResult {
  /** The number of artifacts that the hook wrote or removed, and staged. */
  staged: number;
  gate?: GateReport;
  /**
   * Whether rebuilt artifacts require a separate `git commit`, because git writes a merge's tree before it runs the
   * hook.
   */
  stopsMerge: boolean;
  /** Whether the rebuilt artifacts were rolled back because the gate blocked the commit. */
  restored?: boolean;
}

const EMPTY_RESULT: HookGitResult = { staged: 0, stopsMerge: false };

/** Updates the index that `session` opens to have the same artifacts as `sourceRepo`. */
async function copyArtifacts(sourceRepo: Repo, session: CommandSession): Promise<void> {
  const expectedArtifacts = [...sourceRepo.snapshot.listing.files].filter(([path]) => isArtifact(path));
  const store = createGitIndexStore(await session.open({ staged: true }));
  const paths = new Set(expectedArtifacts.map(([path]) => path));
  store.update(
    expectedArtifacts
      .filter(([path, { blob }]) => store.keys.get(path) !== blob)
      .map(([path]) => ({ path, content: '' })),
    [...store.keys.keys()].filter((path) => !paths.has(path)),
  );
}

async function runGateOnStagedChange(repo: Repo): Promise<GateReport> {
  return runGate(repo, await computeChangeSince(repo));
}

async function stageArtifactsAndRunGate(initialRepo: Repo, session: CommandSession): Promise<HookGitResult> {
  const restoreArtifacts = await backUpArtifacts(initialRepo);
  let isAccepted = false;
  try {
    const { changed, missing, extraneous } = await buildArtifacts(initialRepo, { write: true });
    const staged = changed.length + missing.length + extraneous.length;
    const repo = staged === 0 ? initialRepo : await session.open({ staged: true });
    const gateResult = await runGateOnStagedChange(repo);
    if (!gateResult.passed) return { ...EMPTY_RESULT, gate: gateResult, restored: staged > 0 };
    if (staged > 0) await runOnPendingIndex(session.root, () => copyArtifacts(repo, session));
    isAccepted = true;
    return { ...EMPTY_RESULT, staged, gate: gateResult };
  } finally {
    if (!isAccepted) await restoreArtifacts();
  }
}

async function runCommitHook(hook: GitHook, session: CommandSession): Promise<HookGitResult> {
  const initialRepo = await session.open({ staged: true });
  const result = await runPreservingLefthookStash(initialRepo, () => stageArtifactsAndRunGate(initialRepo, session));
  return { ...result, stopsMerge: hook === 'pre-merge-commit' && result.staged > 0 };
}

/**
 * Removes the stale-artifact findings from `report`. During a rebase or `git am`, rebuilt artifacts would conflict with
 * the remaining commits.
 */
function omitStaleArtifacts(report: GateReport): GateReport {
  const findings = report.findings.filter(({ rule }) => rule !== 'artifacts-stale');
  return { ...report, findings, passed: !findings.some(isError) };
}

/**
 * Reports gate errors as warnings, because git runs no commit hook for a rebase pick or for `git rebase --continue`.
 */
async function warnOfGateErrors(session: CommandSession): Promise<void> {
  const { findings } = omitStaleArtifacts(await runGate(await session.open({ staged: true }), undefined));
  for (const { file, line, message, rule, remedy } of findings.filter(isError)) {
    session.reporter.warn({ file, line, message: `The rebased branch fails the gate: ${message} [${rule}]`, remedy });
  }
}

async function warnAfterUpdate(hook: GitHook, session: CommandSession): Promise<void> {
  try {
    if (!isFresh(await buildArtifacts(await session.open({ staged: true }), { write: false }))) {
      session.reporter.warn({
        message: "ctx's artifacts are stale.",
        remedy: 'Run `ctx build` and commit the result.',
      });
    }
    if (hook === 'post-rewrite') await warnOfGateErrors(session);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    for (const problem of error.problems) session.reporter.warn(problem);
  }
}

export default defineCommand({
  summary: 'Run an installed git hook.',
  effect: 'setup',
  parameters: {
    hook: { type: 'string', positional: true, required: true, choices: GIT_HOOKS, description: 'The hook name.' },
  },
  async run({ hook }, session): Promise<HookGitResult> {
    const { root } = session;
    setGitWorkTree(root);
    // Hooks run on every branch, including branches without a ctx config.
    if (!isTracked(root, CONFIG_FILE)) return EMPTY_RESULT;
    const isInRebase = await isRebasing(root);
    if (!isCommitHook(hook)) {
      // post-rewrite marks the end of a rebase, even if HEAD is still detached.
      if (!isInRebase || hook === 'post-rewrite') await warnAfterUpdate(hook, session);
      return EMPTY_RESULT;
    }
    if (!isInRebase && hook !== 'pre-applypatch') return runCommitHook(hook, session);
    // `git rebase --apply` runs pre-applypatch for each pick, and `--rebase-merges` may run pre-merge-commit.
    if (isInRebase && hook !== 'pre-commit') return EMPTY_RESULT;
    const report = await runGateOnStagedChange(await session.open({ staged: true }));
    return { ...EMPTY_RESULT, gate: omitStaleArtifacts(report) };
  },
  text({ staged, gate: gateResult, stopsMerge, restored }) {
    const findings = gateResult?.findings.length ? formatGateReport(gateResult) : [];
    return [
      { lines: staged > 0 ? [`ctx staged ${formatCount(staged, 'artifact')}.`] : [] },
      ...findings,
      {
        lines: restored
          ? ['The artifacts are unchanged. Run `ctx build --staged` to write the versions that were checked.']
          : [],
      },
      { lines: stopsMerge ? ['Run `git commit --no-edit` to finish the merge with the staged artifacts.'] : [] },
    ];
  },
  exitCode: ({ gate: gateResult, stopsMerge }) => Number(stopsMerge || gateResult?.passed === false),
});
