/** Finds and reads Markdown records, parsing only those that changed. */

import { Failure } from '../../util/errors.js';
import { isInside } from '../../util/paths.js';
import { computeCachedPerFile } from '../../workspace/content-cache.js';
import type { Repo } from '../../workspace/repo.js';
import type { MarkdownDocument } from './document.js';

const MAX_RECORDS = 50_000;

export function isMarkdown(path: string): boolean {
  return /\.(md|markdown|mdx)$/i.test(path);
}

/** Lists the Markdown files under `directory` recursively, excluding README files. */
export function listRecordPaths({ files }: Repo, directory: string): string[] {
  const paths = files.filter((path) => isInside(path, directory) && isMarkdown(path) && !/\/readme\.\w+$/i.test(path));
  if (paths.length <= MAX_RECORDS) return paths;
  const message = `The directory contains ${paths.length} records, and the limit is ${MAX_RECORDS}.`;
  throw new Failure({ file: directory, message, remedy: 'Move or delete old records. They remain in git history.' });
}

/**
 * Reads the documents at `paths`, which must be all paths of the cache entry named `collection`. Callers must check
 * each document's `problems`.
 */
export function readDocuments(repo: Repo, collection: string, paths: string[]): Promise<MarkdownDocument[]> {
  return computeCachedPerFile(
    repo,
    `records/${collection}`,
    paths,
    async () => (await import('./parse.js')).parseMarkdown,
  );
}
