/** Spelling suggestions for a name that was not found. */
import { distance } from 'fastest-levenshtein';

/** Returns up to `limit` of `names` within a small edit distance of `word`, sorted by ascending edit distance. */
export function suggestSimilarNames(word: string, names: Iterable<string>, limit = 3): string[] {
  const lowerCaseWord = word.toLowerCase();
  const maxDistance = Math.max(2, Math.floor(word.length / 3));
  return [...names]
    .filter((name) => Math.abs(name.length - word.length) <= maxDistance)
    .map((name) => ({ name, edits: distance(lowerCaseWord, name.toLowerCase()) }))
    .filter(({ edits }) => edits <= maxDistance)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, limit)
    .map(({ name }) => name);
}
