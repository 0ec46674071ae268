/** Reports the directories that could not be listed. */
import { CONFIG_FILE, METAPROJECT_DIRECTORY } from '../platform/fs/layout.js';
import { type Diagnostic, Failure } from '../util/errors.js';
import { isInside } from '../util/paths.js';
import type { Reporter } from '../util/reporter.js';
import type { Config } from './config.js';
import { getExcludeMatcher } from './exclude.js';
import { getProbePath } from './listing.js';
import type { Snapshot } from './snapshot.js';

interface ListedRepo {
  snapshot: Snapshot;
  config: Config;
  reporter: Reporter;
}

/** Returns the unreadable directories that the config does not exclude, each with a trailing slash. */
export function listUnreadableDirectories(repo: ListedRepo): string[] {
  return repo.snapshot.listing.unreadableDirectories
    .map((directory) => directory || '.')
    .filter((directory) => !getExcludeMatcher(repo)(getProbePath(directory)))
    .map((directory) => `${directory}/`);
}

export function warnAboutUnreadableDirectories(repo: ListedRepo, reporter: Reporter = repo.reporter): void {
  for (const file of listUnreadableDirectories(repo)) {
    reporter.warn({
      file,
      message: 'Cannot list this directory. Its untracked files are skipped.',
      remedy: `Make it readable, or add it to .gitignore or to "exclude" in ${CONFIG_FILE}.`,
    });
  }
}

/** Untracked records are build inputs, so a build or gate without them would produce a wrong result. */
export function requireReadableRecords(repo: ListedRepo): void {
  const problems: Diagnostic[] = listUnreadableDirectories(repo)
    .filter((path) => isInside(path, METAPROJECT_DIRECTORY))
    .map((file) => ({ file, message: 'Cannot read the records in this directory.', remedy: 'Make it readable.' }));
  if (problems.length > 0) throw new Failure(problems);
}
