/** Indexes a repository's existing Markdown documents in place. */
import ignore from 'ignore';
import { memoizeWeak } from '../../util/collections.js';
import { computeCachedPerFile } from '../../workspace/content-cache.js';
import type { Repo } from '../../workspace/repo.js';
import { listExternalRecordPaths } from '../canon/external-records.js';
import type { MarkdownDocument } from '../records/document.js';
import { isMarkdown, readDocuments } from '../records/read.js';

/** Matches the directories of tools, test data and third-party code. */
const EXCLUDED_DIRECTORY =
  /(^|\/)(\.(?!github\/[^/]+$|kiro\/specs\/)[^/]+|node_modules|vendor|third[-_]party|fixtures?|testdata|__\w+__|snapshots|templates?|changelog\.d|changelogs)\//i;
/** Matches changelogs, legal text, templates and agent instruction files. */
const EXCLUDED_FILE =
  /(^|\/)(change(log|s)|history|licen[cs]e|notice|code[-_]of[-_]conduct|(pull_request|issue)_template|agents|claude|gemini)([-_.][\d.v]+)?\.\w+$/i;

/** Returns the `files` that are project documentation. */
export function filterProjectDocuments(repo: Repo, files: string[]): string[] {
  const decisions = new Set(listExternalRecordPaths(repo));
  const paths = files.filter(
    (path) => !EXCLUDED_DIRECTORY.test(path) && !EXCLUDED_FILE.test(path) && !decisions.has(path),
  );
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(repo.config.wiki.exclude).filter(paths);
}

const listDocumentPaths = memoizeWeak((repo: Repo): string[] =>
  filterProjectDocuments(repo, repo.files.filter(isMarkdown)),
);

export const loadDocuments = memoizeWeak(
  (repo: Repo): Promise<MarkdownDocument[]> => readDocuments(repo, 'documents', listDocumentPaths(repo)),
);

export interface DocumentReference {
  path: string;
  title: string;
}

type DocumentSummary = Pick<MarkdownDocument, 'path' | 'title' | 'problems'>;

/** Parses only the title of each document, which suffices for an index and keeps a cold build fast. */
export const listDocuments = memoizeWeak(
  (repo: Repo): Promise<DocumentSummary[]> =>
    computeCachedPerFile(
      repo,
      'records/titles',
      listDocumentPaths(repo),
      async () => (await import('../records/parse.js')).parseTitle,
    ),
);
