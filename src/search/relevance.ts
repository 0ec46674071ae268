/**
 * Scores any item that has a title and a text on one scale, so that records, documents and symbols can be ranked
 * together.
 */
import { deduplicateItems } from '../util/collections.js';
import { createTermFinder, type QueryTerm, type SearchQuery, sumWeights } from './query.js';
import { tokenizeText } from './terms.js';

/** The weight of a term in each field. A term counts once, in its highest-weighted field. */
const FIELD_WEIGHTS = { title: 1, heading: 0.8, text: 0.65, elsewhere: 0.25 };
/** The bonus for a title that consists only of query terms. */
const EXACT_TITLE_BONUS = 0.4;
/** The number of highest-weighted terms that constitute a full match of a long query. */
const MAX_REQUIRED_TERMS = 6;

export type FieldTerms = Partial<Record<keyof typeof FIELD_WEIGHTS, QueryTerm[]>>;

export class RelevanceScorer {
  readonly findTerms: (text: string) => QueryTerm[];
  readonly #words: SearchQuery;
  readonly #fullWeight: number;

  /** Creates a scorer for `query`, whose weights must already include IDF. */
  constructor(readonly query: SearchQuery) {
    this.findTerms = createTermFinder(query);
    const words = query.filter(({ kind }) => kind !== 'pair').sort((a, b) => b.weight - a.weight);
    this.#words = words.slice(0, MAX_REQUIRED_TERMS);
    this.#fullWeight = sumWeights(this.#words) || 1;
  }

  /** Returns the relevance score of an item, which is approximately 1 if `title` contains every query word. */
  score(title: string, fieldTerms: FieldTerms): number {
    const allTerms: FieldTerms = { ...fieldTerms, title: [...this.findTerms(title), ...(fieldTerms.title ?? [])] };
    const getFieldWeight = (term: QueryTerm) =>
      Object.entries(FIELD_WEIGHTS).find(([field]) => allTerms[field as keyof FieldTerms]?.includes(term))?.[1] ?? 0;
    const coverage = this.query.reduce((sum, term) => sum + term.weight * getFieldWeight(term), 0) / this.#fullWeight;
    const titleWords = tokenizeText(title).flatMap(({ terms }) => terms);
    const matchedTitleWords = titleWords.filter((word) => this.query.some(({ term }) => term === word));
    const repeatCount = (fieldTerms.text?.length ?? 0) - deduplicateItems(fieldTerms.text ?? []).length;
    const bonus =
      (EXACT_TITLE_BONUS * matchedTitleWords.length) / (titleWords.length || 1) + 0.02 * Math.min(repeatCount, 3);
    // Scaling by `matchedFraction` prevents a high-IDF phrase from compensating for a missing word.
    const matchedFraction = this.#words.filter(getFieldWeight).length / (this.#words.length || 1);
    return coverage * (1 + bonus) * (0.4 + 0.6 * matchedFraction);
  }
}
