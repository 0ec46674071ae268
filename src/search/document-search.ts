/** Searches records and documents, and selects the highest-scoring passage of each. */

import { redactFile } from '../scan/redact-file.js';
import { deduplicateItems } from '../util/collections.js';
import { getBaseName } from '../util/paths.js';
import type { Repo } from '../workspace/repo.js';
import { SearchCorpus, selectTopIndexes } from './corpus.js';
import { loadEntries, type SearchEntry } from './entries.js';
import { loadFileIndex } from './file-index.js';
import { splitPassages } from './passages.js';
import type { QueryTerm } from './query.js';
import type { RelevanceScorer } from './relevance.js';
import { SearchField } from './term-vector.js';

export interface SearchMatch extends SearchEntry {
  title: string;
  line: number;
  heading?: string;
  /** The verbatim text of the highest-scoring passage. */
  passage: string;
  score: number;
  terms: QueryTerm[];
  /** The id of the retired record that matched the query, and that this record supersedes. */
  replaces?: string;
}

const FRONT_MATTER_WEIGHT = 0.8;

function findBestPassage(repo: Repo, entry: SearchEntry, relevance: RelevanceScorer): SearchMatch {
  const passages = splitPassages(redactFile(entry.path, repo.snapshot.readText(entry.path)));
  const title = entry.title ?? (passages.find(({ heading }) => heading)?.heading || getBaseName(entry.path));
  const passageTerms = passages.map(({ text }) => relevance.findTerms(text));
  const [tags, documentTerms] = [
    relevance.findTerms(entry.tags?.join(', ') ?? ''),
    deduplicateItems(passageTerms.flat()),
  ];
  const scored = passages.flatMap((passage, index) => {
    const startsSection = passages[index - 1]?.heading !== passage.heading || passages[index - 1]!.isFrontMatter;
    if (passageTerms[index]!.length === 0 && (passage.isFrontMatter || !startsSection)) return [];
    const fieldTerms = {
      title: tags,
      heading: relevance.findTerms(passage.heading),
      text: passageTerms[index]!,
      elsewhere: documentTerms,
    };
    // Breaks ties in favor of the passage whose body contains more distinct query terms.
    const weight = passage.isFrontMatter ? FRONT_MATTER_WEIGHT : 1 + 0.01 * deduplicateItems(fieldTerms.text).length;
    return [{ passage, fieldTerms, score: weight * relevance.score(title, fieldTerms) }];
  });
  const [best] = scored.sort((a, b) => b.score - a.score);
  return {
    ...entry,
    title,
    line: best?.passage.line ?? 1,
    heading: best?.passage.heading && best.passage.heading !== title ? best.passage.heading : undefined,
    passage: best?.passage.text ?? '',
    score: best?.score ?? relevance.score(title, { title: tags }),
    terms: deduplicateItems([
      ...relevance.findTerms(title),
      ...tags,
      ...(best?.fieldTerms.heading ?? []),
      ...(best?.fieldTerms.text ?? []),
    ]),
  };
}

/** Ranks the eligible entries with the index, and reads only the top `limit`. `total` counts all matching entries. */
export async function searchDocuments(
  repo: Repo,
  relevance: RelevanceScorer,
  limit: number,
  isEligible: (entry: SearchEntry) => boolean,
): Promise<{ matches: SearchMatch[]; total: number }> {
  const entries = await loadEntries(repo);
  const files = (await loadFileIndex(repo)).filter(({ path }) => entries.has(path) && isEligible(entries.get(path)!));
  const corpus = new SearchCorpus(files.map(({ vector }) => vector));
  const [text, names, proximity] = [
    corpus.scoreBm25(relevance.query, SearchField.Text, [1.2, 0.75]),
    corpus.scoreBm25(relevance.query, SearchField.Names, [1.2, 0.3]),
    corpus.scoreProximity(relevance.query),
  ];
  const scores = text.map((score, index) => score + names[index]! + proximity[index]!);
  const ranked = selectTopIndexes(scores, files.length, (index) => scores[index]! > 0);
  const matches: SearchMatch[] = [];
  for (const index of ranked.slice(0, limit)) {
    matches.push(findBestPassage(repo, entries.get(files[index]!.path)!, relevance));
  }
  return { matches: matches.sort((a, b) => b.score - a.score), total: ranked.length };
}

/** Replaces each retired record with its successors, or drops it if it has none. */
export async function replaceRetiredRecords(
  repo: Repo,
  relevance: RelevanceScorer,
  matches: SearchMatch[],
): Promise<SearchMatch[]> {
  const entries = await loadEntries(repo);
  const current = new Map<string, SearchMatch>();
  for (const match of matches) {
    const { successors, id: replaces, score, terms } = match;
    if (!successors && !current.has(match.path)) current.set(match.path, match);
    for (const path of successors?.filter((successor) => !current.has(successor)) ?? []) {
      current.set(path, { ...findBestPassage(repo, entries.get(path)!, relevance), score, terms, replaces });
    }
  }
  return [...current.values()];
}
