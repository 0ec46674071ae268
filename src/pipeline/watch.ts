/**
 * Rebuilds whenever the work tree changes. It polls, because file system events are lost on network and container
 * mounts.
 */
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRebasing, resolveGitPaths } from '../platform/git/state.js';
import { Failure, getErrorCode } from '../util/errors.js';
import type { Reporter } from '../util/reporter.js';
import { formatCount } from '../util/text.js';
import type { Repo } from '../workspace/repo.js';
import { RepoCache } from '../workspace/repo-cache.js';
import { buildArtifacts } from './build.js';

const MIN_POLL_INTERVAL_MS = 200;
/** The maximum fraction of time spent polling, regardless of repository size. */
const MAX_POLL_DUTY_CYCLE = 0.05;

async function isGitBusy({ root, snapshot }: Repo): Promise<boolean> {
  return snapshot.inGit && (existsSync(`${resolveGitPaths(root, ['index'])[0]}.lock`) || (await isRebasing(root)));
}

async function runBuild(repo: Repo): Promise<void> {
  const { changed, missing, extraneous } = await buildArtifacts(repo, { write: true });
  repo.close();
  const updatedCount = changed.length + missing.length + extraneous.length;
  if (updatedCount > 0) repo.reporter.note(`Updated ${formatCount(updatedCount, 'artifact')}.`);
}

export async function watchAndBuild(root: string, reporter: Reporter): Promise<never> {
  const repoCache = new RepoCache();
  let lastBuiltRepo = await repoCache.open(root, { reporter });
  if (!(await isGitBusy(lastBuiltRepo))) await runBuild(lastBuiltRepo);
  reporter.note('Watching for changes. Press Ctrl+C to stop.');
  let pollIntervalMs = MIN_POLL_INTERVAL_MS;
  let lastErrorMessage = '';
  for (;;) {
    await sleep(pollIntervalMs);
    try {
      const startTime = performance.now();
      const repo = await repoCache.open(root, { reporter });
      if (repo === lastBuiltRepo)
        pollIntervalMs = Math.max(MIN_POLL_INTERVAL_MS, (performance.now() - startTime) / MAX_POLL_DUTY_CYCLE);
      if (repo === lastBuiltRepo || (await isGitBusy(repo))) continue;
      lastBuiltRepo = repo;
      await runBuild(repo);
      lastErrorMessage = '';
    } catch (error) {
      // A partially written record, or a file deleted during a read, is a transient error: the next change triggers
      // another build.
      if (!(error instanceof Failure || getErrorCode(error)) || !existsSync(root)) throw error;
      const { message } = error as Error;
      if (message !== lastErrorMessage) reporter.warn({ message });
      lastErrorMessage = message;
    }
  }
}
