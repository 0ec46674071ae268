/** Finds near-duplicates of a new memory. */
import { getBodyWithoutTitle } from '../records/document.js';
import type { MemoryRecord } from './memory.js';

const STOP_WORDS = new Set(
  'a an and are as at be by for from in is it of on or that the this to we when with'.split(' '),
);
/** The minimum Jaccard index at which two titles or two full texts are near-duplicates. */
const SIMILARITY_THRESHOLD = 0.6;

function extractStems(text: string): Set<string> {
  const words = text.toLowerCase().match(/\p{Script=Han}|[\p{L}\p{N}]+/gu) ?? [];
  return new Set(
    words.filter((word) => !STOP_WORDS.has(word)).map((word) => word.replace(/(?<=...)(ies|ied|ing|ed|es|s|e|y)$/, '')),
  );
}

function computeJaccardIndex(a: Set<string>, b: Set<string>): number {
  const sharedCount = [...a].filter((word) => b.has(word)).length;
  return sharedCount / (a.size + b.size - sharedCount || 1);
}

/** Returns the `memories` that are near-duplicates of `title` or `body`, by descending similarity. */
export function findSimilarMemories(memories: MemoryRecord[], title: string, body: string): MemoryRecord[] {
  const [titleWords, allWords] = [extractStems(title), extractStems(`${title} ${body}`)];
  const computeSimilarity = (memory: MemoryRecord) =>
    Math.max(
      computeJaccardIndex(titleWords, extractStems(memory.title)),
      computeJaccardIndex(allWords, extractStems(`${memory.title} ${getBodyWithoutTitle(memory.document)}`)),
    );
  return memories
    .map((memory) => ({ memory, score: computeSimilarity(memory) }))
    .filter(({ score }) => score >= SIMILARITY_THRESHOLD)
    .sort((a, b) => b.score - a.score)
    .map(({ memory }) => memory);
}
