/** Computes fingerprints of the code that a memory cites, and detects changes to that code. */

import type { Definition } from '../../code/graph/source-file.js';
import { computeCodeFingerprint } from '../../code/queries/fingerprint.js';
import { memoizeWeak } from '../../util/collections.js';
import { getPatternBase, isGlob, matchesAnyPattern, splitSymbol } from '../../util/path-patterns.js';
import { computeDigest } from '../../util/text.js';
import { ContentCache } from '../../workspace/content-cache.js';
import type { Repo } from '../../workspace/repo.js';
import type { CodeCitation } from '../citations/citations.js';
import type { CodeIndex } from '../citations/code-index.js';
import { computeFingerprint } from './code-fingerprint.js';

/**
 * The fingerprint stored for a mention that was already broken when the memory was written, as in a lesson about
 * removed code.
 */
const MISSING_MARKER = 'gone';
/**
 * The prefix of format 2 fingerprints; format 1 has no prefix. Each stored fingerprint is compared in its original
 * format.
 */
const FORMAT_2_PREFIX = 'v2-';
type FingerprintVersion = 1 | 2;

const getFingerprintCache = memoizeWeak(({ cache }: Repo) => new ContentCache<string>(cache, 'records/fingerprints'));

function getFingerprint(repo: Repo, format: FingerprintVersion, path: string, definition?: Definition): string {
  const key = [
    format,
    repo.snapshot.getContentKey(path),
    path,
    definition?.fact.startLine,
    definition?.fact.endLine,
  ].join(' ');
  const compute = format === 1 ? computeCodeFingerprint : computeFingerprint;
  return getFingerprintCache(repo).getOrCompute(key, () => compute(repo, path, definition));
}

/**
 * Saves the fingerprint cache. Call only after every memory has been checked, because unused entries may be evicted.
 */
export function saveFingerprints(repo: Repo): void {
  getFingerprintCache(repo).save();
}

const combineFingerprints = (parts: string[]) => computeDigest(parts.join(' ')).slice(0, 10);

/**
 * Lists the files in the format 1 fingerprint of `target`. For a glob, these are all files under its base directory,
 * except that the first file must match the glob.
 */
function listFormat1Files(code: CodeIndex, target: string): string[] {
  if (code.repo.snapshot.has(target) || !isGlob(splitSymbol(target)[0])) return code.listMatchingFiles(target);
  return code
    .listMatchingFiles(getPatternBase(target))
    .filter((path, index) => index > 0 || matchesAnyPattern([target], path));
}

function computeFilesFingerprint(code: CodeIndex, { target }: CodeCitation, format: FingerprintVersion): string {
  const files = format === 1 ? listFormat1Files(code, target) : code.listMatchingFiles(target);
  code.repo.snapshot.preload(files);
  return combineFingerprints(files.map((path) => getFingerprint(code.repo, format, path)));
}

function computeSymbolFingerprint(
  { repo }: CodeIndex,
  { definitions }: CodeCitation,
  format: FingerprintVersion,
): string {
  return combineFingerprints(
    definitions.map((definition) => getFingerprint(repo, format, definition.file.path, definition)),
  );
}

/**
 * Computes the fingerprint of each citation. A symbol's entry includes the fingerprint of its file, so that a grammar
 * update that changes the symbol's range in an unchanged file cannot mark the memory outdated.
 */
export function computeCitationFingerprints(code: CodeIndex, citations: CodeCitation[]): Record<string, string> {
  const entries = citations.flatMap((citation) => {
    if (!citation.isDeclared) return citation.isBroken ? [[citation.text, MISSING_MARKER]] : [];
    const symbol = citation.definitions.length > 0 ? `-${computeSymbolFingerprint(code, citation, 2)}` : '';
    return [[citation.text, FORMAT_2_PREFIX + computeFilesFingerprint(code, citation, 2) + symbol]];
  });
  return Object.fromEntries(entries);
}

export function isRecordedAsMissing(
  { isDeclared, text }: CodeCitation,
  storedFingerprints: Record<string, string>,
): boolean {
  return !isDeclared && storedFingerprints[text] === MISSING_MARKER;
}

export function hasChanged(
  code: CodeIndex,
  citation: CodeCitation,
  storedFingerprints: Record<string, string>,
): boolean {
  const stored = Object.hasOwn(storedFingerprints, citation.text) ? storedFingerprints[citation.text] : undefined;
  if (!citation.isDeclared || stored === undefined)
    return citation.isBroken && !isRecordedAsMissing(citation, storedFingerprints);
  const format = stored.startsWith(FORMAT_2_PREFIX) ? 2 : 1;
  const [files, symbol] = stored.replace(FORMAT_2_PREFIX, '').split('-');
  return (
    files !== computeFilesFingerprint(code, citation, format) &&
    symbol !== computeSymbolFingerprint(code, citation, format)
  );
}
