/** Reads a tool's output file, and checks whether source files changed after it was written. */
import { readFileSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { tryLstat } from '../../platform/fs/stat-hash.js';
import { runFileOperation } from '../../platform/fs/write-file.js';
import { Failure } from '../../util/errors.js';
import { joinPath } from '../../util/paths.js';
import { decodeText } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';
import { computeSourceDigest } from './pinned.js';
import { normalizeToolPath } from './resolve-path.js';

export interface ToolOutput {
  /** The file name to display in messages. */
  file: string;
  text: string;
  /** Repository paths whose ancestor directories are candidates for the tool's working directory. */
  origins: string[];
  /** The time at which the output was written, in milliseconds since the epoch. */
  mtimeMs: number;
}

const MAX_SIZE_MB = 256;
/**
 * The tolerance for mtime comparisons, because file systems round timestamps and a checkout writes files in arbitrary
 * order.
 */
const MTIME_TOLERANCE_MS = 2000;

export function readToolOutput({ root }: Repo, cwd: string, file: string): ToolOutput {
  const path = resolve(root, cwd, file);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new Failure({ file, message: 'Cannot read the report: no such file.', remedy: 'Run the tool first.' });
  if (stats.size > MAX_SIZE_MB * 2 ** 20) {
    throw new Failure({
      file,
      message: `The file exceeds the limit of ${MAX_SIZE_MB} MB.`,
      remedy: 'Split the report, and pin each part with its own --name.',
    });
  }
  const origins = [normalizeToolPath(relative(root, path)), joinPath(cwd, 'here')].filter(
    (origin) => !/^\.\.\/|:/.test(origin),
  );
  return {
    file,
    text: decodeText(runFileOperation('read', file, () => readFileSync(path))),
    origins,
    mtimeMs: stats.mtimeMs,
  };
}

/**
 * Returns the digest of `file`, or undefined if it changed after the tool ran: it is newer than `outputMtimeMs`, or has
 * fewer than `lastLine` lines.
 */
export function computeDigestIfUnchanged(
  repo: Repo,
  file: string,
  outputMtimeMs: number,
  lastLine: number,
): string | undefined {
  const text = repo.snapshot.readText(file);
  const sourceMtimeMs = tryLstat(join(repo.root, file))?.mtimeMs ?? 0;
  return sourceMtimeMs > outputMtimeMs + MTIME_TOLERANCE_MS || lastLine > text.split('\n').length
    ? undefined
    : computeSourceDigest(text);
}
