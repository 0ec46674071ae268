/** Stores the full logs of recent runs in the cache. They are not redacted, so only the owner has read permission. */
import { chmodSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { takeWithinSize } from '../platform/cache/cache.js';
import { CACHE_DIRECTORY } from '../platform/fs/layout.js';
import { ignoreIoErrors } from '../util/errors.js';
import type { Repo } from '../workspace/repo.js';

const MAX_LOG_COUNT = 20;
/** The maximum total size of all retained logs except the newest. */
const MAX_RETAINED_BYTES = 16e6;

/** Returns the log's path relative to the root, or undefined if the cache is not writable. */
export function saveLog({ cache }: Repo, log: string): string | undefined {
  const name = `logs/${Date.now().toString(36)}-${process.pid.toString(36)}.log`;
  const logPath = cache.writeRaw(name, [Buffer.from(log)], 0o600);
  if (!logPath) return undefined;
  const directory = dirname(logPath);
  ignoreIoErrors(() => {
    chmodSync(directory, 0o700);
    const logs = readdirSync(directory).map((fileName) => join(directory, fileName));
    const olderLogs = logs
      .filter((path) => path !== logPath)
      .sort()
      .reverse();
    const retained = takeWithinSize(
      MAX_RETAINED_BYTES,
      olderLogs.slice(0, MAX_LOG_COUNT - 1),
      (path) => statSync(path).size,
    );
    for (const expiredLog of olderLogs.slice(retained.length)) rmSync(expiredLog, { force: true });
  });
  return `${CACHE_DIRECTORY}/${name}`;
}
