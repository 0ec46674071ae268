/** Creates and resolves the findings of a review. */
import { isAbsolute } from 'node:path';
import { isBlocking, type ReviewFinding, type ReviewRecord } from '../../knowledge/reviews/reviews.js';
import { requireText } from '../../knowledge/tasks/create.js';
import { loadTasks } from '../../knowledge/tasks/load.js';
import { computeFilesDigest, findCurrentDigests } from '../../knowledge/tasks/scope.js';
import { includesName, type Task } from '../../knowledge/tasks/task.js';
import type { RecordEdit } from '../../knowledge/tasks/transaction.js';
import { Failure, Refusal } from '../../util/errors.js';
import { normalizePattern, splitSymbol } from '../../util/path-patterns.js';
import { isInside } from '../../util/paths.js';
import { suggestSimilarNames } from '../../util/suggestions.js';
import { formatCount } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';
import { listPathCandidates } from '../../workspace/user-path.js';

/**
 * Resolves `rawLocation` against `cwd`, or else the root, to a root-relative location. Throws if its file or line does
 * not exist.
 */
export function resolveCitedLocation({ root, snapshot }: Repo, cwd: string, rawLocation: string): string {
  const [, pathWithSymbol, suffix = '', line] = /^(.*?)(:(\d+)(?:[-:]\d+)?)?$/s.exec(rawLocation.trim())!;
  const [path, symbol] = splitSymbol(isAbsolute(pathWithSymbol!) ? pathWithSymbol! : normalizePattern(pathWithSymbol!));
  // A file that the change deletes is still in git's index.
  const hasPath = (file: string) =>
    snapshot.listing.files.has(file) || snapshot.paths.some((otherPath) => isInside(otherPath, file));
  const file = listPathCandidates(root, cwd, path).find(hasPath);
  if (!file) {
    const [suggestion] = suggestSimilarNames(path, snapshot.paths);
    throw new Refusal({
      message: `Cannot cite "${rawLocation}": no such file or directory.`,
      remedy: suggestion ? `Did you mean ${suggestion}?` : 'Pass a path, path:line or path#symbol.',
    });
  }
  const lineCount =
    line && snapshot.has(file) ? snapshot.readText(file).replace(/\n$/, '').split('\n').length : undefined;
  if (lineCount !== undefined && (Number(line) < 1 || Number(line) > lineCount)) {
    throw new Refusal({
      message: `Cannot cite line ${line} of ${file}: the file has ${formatCount(lineCount, 'line')}.`,
    });
  }
  return `${file}${symbol ? `#${symbol}` : ''}${suffix}`;
}

export async function createFinding(
  repo: Repo,
  task: Task | undefined,
  { severity, at: location, text }: Pick<ReviewFinding, 'severity' | 'at' | 'text'>,
): Promise<ReviewFinding> {
  const scopeDigest = task && (await computeFilesDigest(repo, await loadTasks(repo), task));
  return {
    severity,
    at: location,
    text: requireText(text, 'The finding'),
    disposition: 'open',
    files: scopeDigest,
    became: [],
  };
}

/** Returns the findings in their stored form, without empty fields. */
export function serializeFindings(findings: ReviewFinding[]): object[] {
  return findings.map((finding) => Object.fromEntries(Object.entries(finding).filter(([, value]) => value?.length)));
}

export function createFindingsEdit(review: ReviewRecord, findings: ReviewFinding[]): RecordEdit {
  return { record: review, changes: { findings: serializeFindings(findings) } };
}

export function getFindingByNumber({ id, findings }: ReviewRecord, number: string): ReviewFinding {
  const finding = findings[Number(number.replace(/^[#f]/i, '')) - 1];
  if (finding) return finding;
  throw new Refusal({
    message: `Finding ${number} does not exist: ${id} has ${formatCount(findings.length, 'finding')}.`,
    remedy: `See \`ctx review show ${id}\`.`,
  });
}

/**
 * An assignee can resolve a blocker only as `fixed`, and only after a file in scope has changed. Any other resolution
 * requires a non-assignee.
 */
export async function validateResolution(
  repo: Repo,
  review: ReviewRecord,
  original: ReviewFinding,
  resolved: ReviewFinding,
): Promise<void> {
  const { disposition, by, note } = resolved;
  if ((disposition === 'accepted' || disposition === 'invalid') && disposition !== original.disposition && !note) {
    throw new Failure({ message: `--note is required to mark a finding as ${disposition}.` });
  }
  const taskGraph = await loadTasks(repo);
  const task = taskGraph.resolveLink(review.task);
  const wasBlocking = isBlocking(review, { ...original, disposition: 'open' });
  if (
    !task ||
    !wasBlocking ||
    disposition === original.disposition ||
    (by && !includesName(by, taskGraph.listAssignees(task)))
  )
    return;
  if (disposition === 'fixed' && (await findCurrentDigests(repo, taskGraph, task, [original.files])).length === 0)
    return;
  throw new Refusal({
    message:
      disposition === 'fixed'
        ? `Cannot mark the blocker as fixed: no file in the scope of ${task.id} has changed since it was added.`
        : `Cannot mark the blocker as ${disposition}: this requires a reviewer who is not assigned to ${task.id}.`,
    remedy: 'Fix the code, or have a reviewer resolve the finding with --by NAME.',
  });
}
