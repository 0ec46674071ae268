// The baseline for file ranking: Okapi BM25 over each file's path and text.
import { splitWords } from './commit-tasks.mjs';
import { sumBy } from './statistics.mjs';

const K1 = 1.2;
const B = 0.75;

/** Returns the paths of `files`, which are `{ path, text }`, in descending order of relevance to `query`. */
export function rankFilesByBm25(files, query) {
  const documents = files.map(({ path, text }) => splitWords(`${path}\n${text}`));
  const meanLength = sumBy(documents, (words) => words.length) / documents.length;
  const termScores = [...new Set(splitWords(query))].map((term) => {
    const frequencies = documents.map((words) => sumBy(words, (word) => word === term));
    const documentFrequency = sumBy(frequencies, (frequency) => frequency > 0);
    const idf = Math.log((documents.length + 1) / (documentFrequency + 0.5));
    return frequencies.map((frequency, index) => {
      const lengthNorm = 1 - B + (B * documents[index].length) / meanLength;
      return (idf * frequency * (K1 + 1)) / (frequency + K1 * lengthNorm);
    });
  });
  return files
    .map(({ path }, index) => ({ path, score: sumBy(termScores, (scores) => scores[index]) }))
    .sort((a, b) => b.score - a.score)
    .map(({ path }) => path);
}
