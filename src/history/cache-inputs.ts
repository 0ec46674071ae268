/** Reads the inputs of the history cache, which is valid while they are unchanged. */
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { tryLstat } from '../platform/fs/stat-hash.js';
import { readMailmapSettings } from '../platform/git/config.js';
import { findObjectId, readHead } from '../platform/git/revisions.js';
import { findGitRoot } from '../platform/git/root.js';
import { resolveGitPaths } from '../platform/git/state.js';
import { ignoreIoErrors } from '../util/errors.js';
import { decodeText } from '../util/text.js';

export interface HistoryInputs {
  head: string;
  /** HEAD's commit time, in seconds. */
  time: number;
  /** The boundary commit ids of a shallow clone, one per line. */
  shallowBoundary: string;
  /** The content of `.mailmap`, and of the `mailmap.file` and `mailmap.blob` settings. */
  mailmaps: string[];
  /** The text of `.git-blame-ignore-revs`. */
  ignoredCommits: string;
}

/** Returns the content of `mailmap.file` and the object id of `mailmap.blob`. */
function readConfiguredMailmaps(gitRoot: string): string[] {
  const { file, blob } = readMailmapSettings(gitRoot);
  return [
    (file && ignoreIoErrors(() => readFileSync(file, 'utf8'))) ?? '',
    (blob && findObjectId(gitRoot, blob)) ?? '',
  ];
}

/**
 * Reads the history cache inputs, or returns undefined before the first commit. Invariant: `RepoCache` watches every
 * file that this function reads, because the history is memoized on the `Repo`.
 */
export function readHistoryInputs(root: string): HistoryInputs | undefined {
  const head = readHead(root);
  if (!head) return undefined;
  const { top: gitRoot } = findGitRoot({ root });
  const readOptionalFile = (path: string) => (tryLstat(path)?.isFile() ? decodeText(readFileSync(path)) : '');
  return {
    head: head.id,
    time: head.time,
    shallowBoundary: readOptionalFile(resolveGitPaths(root, ['shallow'])[0]!),
    mailmaps: [readOptionalFile(resolve(gitRoot, '.mailmap')), ...readConfiguredMailmaps(gitRoot)],
    ignoredCommits: readOptionalFile(resolve(gitRoot, '.git-blame-ignore-revs')),
  };
}
