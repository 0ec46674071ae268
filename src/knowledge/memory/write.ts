/** Adds, confirms, supersedes and retires memories. */

import { Failure, Refusal } from '../../util/errors.js';
import { quoteShellArgument } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';
import { listCitations } from '../citations/citations.js';
import { loadCodeIndex } from '../citations/code-index.js';
import { normalizeTargets } from '../citations/normalize-targets.js';
import { suggestNewLocations } from '../citations/rename-detection.js';
import type { FrontMatterFields } from '../records/document.js';
import { editFrontMatter } from '../records/edit-front-matter.js';
import { generateId } from '../records/names.js';
import { parseMarkdown } from '../records/parse.js';
import { composeRecord } from '../records/serialize.js';
import { createFile, findAvailablePath, updateFile } from '../records/store.js';
import { getCurrentDate, parseDateArgument } from './dates.js';
import { findSimilarMemories } from './duplicates.js';
import { computeCitationFingerprints } from './fingerprints.js';
import { loadMemories } from './memories.js';
import { MEMORY_DIRECTORY, type MemoryMetadata, type MemoryRecord } from './memory.js';

export interface NewMemory
  extends Partial<Pick<MemoryMetadata, 'confidence' | 'tags' | 'source' | 'by' | 'validFrom' | 'validUntil'>> {
  title: string;
  type: MemoryMetadata['type'];
  body: string;
  /** The raw code targets, as supplied by the user. */
  about: string[];
}

export interface SimilarMemory {
  id: string;
  title: string;
}

export interface CreatedMemory {
  id: string;
  path: string;
  /** Active near-duplicate memories. */
  similar: SimilarMemory[];
}

const omitEmptyFingerprints = (fingerprints: Record<string, string>) =>
  Object.keys(fingerprints).length > 0 ? fingerprints : undefined;
const toLocatedItems = (patterns: string[]) => patterns.map((text) => ({ text, line: 1 }));

/** Returns the id, path and text of a new memory without writing the file. */
export async function composeMemory(
  repo: Repo,
  memory: NewMemory,
  cwd = '',
): Promise<{ id: string; path: string; text: string }> {
  const { title, body, type, confidence, tags, source, by } = memory;
  const [validFrom, validUntil] = [parseDateArgument(memory.validFrom), parseDateArgument(memory.validUntil)];
  if (validFrom && validUntil && validFrom > validUntil)
    throw new Failure({
      message: `--valid-until ${validUntil} is before --valid-from ${validFrom}.`,
      remedy: 'Correct one of the dates.',
    });
  const about = await normalizeTargets(repo, memory.about, cwd, { mustExist: true });
  const id = generateId('MEM');
  const path = findAvailablePath(repo, MEMORY_DIRECTORY, title, id);
  const code = await loadCodeIndex(repo);
  const seen = computeCitationFingerprints(
    code,
    listCitations(code, parseMarkdown(composeRecord({}, title, body), path), toLocatedItems(about)),
  );
  const fields = {
    id,
    type,
    confidence,
    tags,
    about,
    source,
    by,
    recorded: getCurrentDate(),
    validFrom,
    validUntil,
    seen: omitEmptyFingerprints(seen),
  };
  return { id, path, text: composeRecord(fields, title, body) };
}

export async function writeMemory(repo: Repo, memory: NewMemory, cwd = ''): Promise<CreatedMemory> {
  const { id, path, text } = await composeMemory(repo, memory, cwd);
  const active = (await loadMemories(repo)).records.filter(({ status }) => status === 'active');
  await createFile(repo, path, text);
  const similar = findSimilarMemories(active, memory.title, memory.body);
  for (const other of similar.slice(0, 3)) {
    const remedy = `To replace it with the new memory, run \`ctx memory supersede ${quoteShellArgument(other.id)} --by ${id}\`.`;
    repo.reporter.warn({ file: other.path, message: `A similar memory exists: "${other.title}".`, remedy });
  }
  return { id, path, similar: similar.map((other) => ({ id: other.id, title: other.title })) };
}

function requireActive({ id, path, status }: MemoryRecord): void {
  if (status !== 'active')
    throw new Refusal({
      file: path,
      message: `Cannot modify ${id}: the memory is ${status}.`,
      remedy: 'Add a new memory instead.',
    });
}

function updateMemoryFields(repo: Repo, { path }: MemoryRecord, changes: FrontMatterFields): Promise<void> {
  return updateFile(repo, path, (raw) => editFrontMatter(raw, changes, path));
}

/** Confirms `memory` against the current code. A non-empty `rawTargets` replaces its `about` field. */
export async function confirmMemory(
  repo: Repo,
  memory: MemoryRecord,
  rawTargets: string[],
  cwd: string,
): Promise<void> {
  requireActive(memory);
  const about = await normalizeTargets(repo, rawTargets, cwd, { mustExist: true });
  const code = await loadCodeIndex(repo);
  const citations = listCitations(code, memory.document, about.length > 0 ? toLocatedItems(about) : memory.about);
  const brokenCitation = citations.find(({ isDeclared, isBroken }) => isDeclared && isBroken);
  if (brokenCitation) {
    const [suggestion = '<target>'] = await suggestNewLocations(code, brokenCitation.target);
    const remedy = `Pass the new location with --about ${suggestion}, or retire the memory.`;
    throw new Refusal({
      file: memory.path,
      line: brokenCitation.line,
      message: `Cannot confirm ${memory.id}: ${brokenCitation.text} no longer exists.`,
      remedy,
    });
  }
  await updateMemoryFields(repo, memory, {
    ...(about.length > 0 && { about }),
    confirmed: getCurrentDate(),
    seen: omitEmptyFingerprints(computeCitationFingerprints(code, citations)),
  });
}

export async function retireMemory(repo: Repo, memory: MemoryRecord, reason: string | undefined): Promise<void> {
  requireActive(memory);
  await updateMemoryFields(repo, memory, { status: 'retired', ended: getCurrentDate(), ...(reason && { reason }) });
}

export async function supersedeMemory(repo: Repo, predecessor: MemoryRecord, successor: MemoryRecord): Promise<void> {
  if (predecessor === successor)
    throw new Refusal({
      message: `${successor.id} cannot supersede itself.`,
      remedy: 'Add the successor with `ctx memory add`, and pass its id to --by.',
    });
  for (const memory of [predecessor, successor]) requireActive(memory);
  await updateMemoryFields(repo, successor, {
    supersedes: [...successor.supersedes.map(({ text }) => text), predecessor.id],
  });
  await updateMemoryFields(repo, predecessor, { status: 'superseded', ended: getCurrentDate() });
}
