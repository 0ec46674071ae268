/** Stems English words with the Porter algorithm. Words must be in lower case. */
import { stemmer } from 'stemmer';

export { stemmer as stemWord };

/**
 * Returns the longest common prefix of `word` and its stem, for matching against unstemmed text: `retr` for `retry`,
 * whose stem is `retri`.
 */
export function getStemPrefix(word: string): string {
  let prefix = stemmer(word);
  while (!word.startsWith(prefix)) prefix = prefix.slice(0, -1);
  return prefix;
}
