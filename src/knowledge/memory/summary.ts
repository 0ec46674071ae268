/** Summarizes a memory for query results, including whether its cited code has changed. */

import type { Repo } from '../../workspace/repo.js';
import { listCitations } from '../citations/citations.js';
import { loadCodeIndex } from '../citations/code-index.js';
import { hasChanged } from './fingerprints.js';
import { getMemoryMetadata, type MemoryMetadata, type MemoryRecord } from './memory.js';

export interface MemorySummary extends MemoryMetadata {
  outdated: boolean;
  /** The citations whose code was changed or removed. */
  changedCitations: string[];
  /** Declared citations without a stored fingerprint, for which only removal of the code can be detected. */
  unfingerprintedCitations: string[];
}

export async function summarizeMemory(repo: Repo, memory: MemoryRecord): Promise<MemorySummary> {
  const code = await loadCodeIndex(repo);
  const citations = memory.status === 'active' ? listCitations(code, memory.document, memory.about) : [];
  const changedCitations = citations
    .filter((citation) => hasChanged(code, citation, memory.seen))
    .map(({ text }) => text);
  const unfingerprintedCitations = citations
    .filter(({ isDeclared, text }) => isDeclared && !Object.hasOwn(memory.seen, text))
    .map(({ text }) => text);
  return {
    ...getMemoryMetadata(memory),
    outdated: changedCitations.length > 0,
    changedCitations,
    unfingerprintedCitations,
  };
}
