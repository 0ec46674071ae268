/**
 * Scores tests by the words that they share with a target's name. Such tests are more likely to execute it, even
 * through a table or a template.
 */

import type { Definition, SourceFile } from '../../code/graph/source-file.js';
import { deduplicateItems, memoize } from '../../util/collections.js';
import { getFileStem } from '../../util/paths.js';
import { getStemPrefix } from '../../util/stem.js';
import type { Repo } from '../../workspace/repo.js';

/** The cost reduction for a discriminative word, by the part of the test that contains it. */
export const LEXICAL_WEIGHT = { nameInText: 18, nameInCases: 6, ownerInText: 20, nameInPath: 14 };
const WORD = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})/gu;

function extractStems(name: string): string[] {
  const stems = (name.match(WORD) ?? []).map((word) => getStemPrefix(word.toLowerCase()));
  return deduplicateItems(stems).filter((stem) => stem.length > 2);
}

/**
 * Scores each of `texts` from 0 to 1 by the normalized IDF of the stems of `name`: 1 for a stem unique to one text, 0
 * for a stem in all.
 */
function computeIdfScores(name: string, texts: string[]): number[] {
  const scores = texts.map(() => 0);
  for (const stem of texts.length > 1 ? extractStems(name) : []) {
    const stemPattern = new RegExp(
      `(?<![a-zA-Z])${stem}|${stem[0]!.toUpperCase()}${stem.slice(1)}|${stem.toUpperCase()}`,
    );
    const matchingIndexes = [...texts.keys()].filter((index) => stemPattern.test(texts[index]!));
    for (const index of matchingIndexes)
      scores[index]! += Math.log(texts.length / matchingIndexes.length) / Math.log(texts.length);
  }
  return scores.map((score) => Math.min(score, 1));
}

/** Returns a function that maps a definition to the cost reduction of each of `tests`. */
export function createLexicalScorer(
  repo: Repo,
  tests: SourceFile[],
): (definition: Definition) => Map<SourceFile, number> {
  repo.snapshot.preload(tests.map(({ path }) => path));
  const texts = tests.map(({ path }) => repo.snapshot.readText(path));
  const cases = tests.map(({ facts }) => facts.tests.map(({ name }) => name).join(' '));
  const paths = tests.map(({ path }) => getFileStem(path).replace(/test|spec/gi, ' '));
  return memoize(({ name, qualifiedName, parent }) => {
    const signals: [number, number[]][] = [
      [LEXICAL_WEIGHT.nameInText, computeIdfScores(name, texts)],
      [LEXICAL_WEIGHT.nameInCases, computeIdfScores(name, cases)],
      [LEXICAL_WEIGHT.ownerInText, computeIdfScores(parent?.qualifiedName ?? '', texts)],
      [LEXICAL_WEIGHT.nameInPath, computeIdfScores(qualifiedName, paths)],
    ];
    return new Map(
      tests.map((test, index) => [test, signals.reduce((sum, [weight, scores]) => sum + weight * scores[index]!, 0)]),
    );
  });
}
