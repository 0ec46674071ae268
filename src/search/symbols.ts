/** Finds definitions by the words in their names and doc comments. */

import { DefinitionFlag } from '../code/facts/facts.js';
import type { Definition } from '../code/graph/source-file.js';
import { loadGraph } from '../code/indexer/load-graph.js';
import { deduplicateItems } from '../util/collections.js';
import type { Repo } from '../workspace/repo.js';
import { SearchCorpus, selectTopIndexes } from './corpus.js';
import type { SearchMatch } from './document-search.js';
import { loadFileIndex } from './file-index.js';
import type { RelevanceScorer } from './relevance.js';
import { SearchField } from './term-vector.js';

const TEST_WEIGHT = 0.5;

function getDefinitionWeight(definition: Definition): number {
  const isValueMember = definition.isValue && definition.parent !== undefined;
  return (definition.file.role === 'source' && !definition.isTestCode ? 1 : TEST_WEIGHT) * (isValueMember ? 0.8 : 1);
}

function matchDefinition(definition: Definition, relevance: RelevanceScorer): SearchMatch[] {
  const { id, name, qualifiedName, kind, line, file, fact, parent } = definition;
  const [nameTerms, docTerms] = [relevance.findTerms(name), relevance.findTerms(fact.docSummary)];
  if (nameTerms.length + docTerms.length === 0) return [];
  const heading = relevance.findTerms(parent?.qualifiedName ?? '');
  const score =
    getDefinitionWeight(definition) *
    relevance.score(name, { heading, text: docTerms, elsewhere: relevance.findTerms(file.path) });
  const passage = [fact.signature, fact.docSummary].filter(Boolean).join('\n// ');
  const terms = deduplicateItems([...nameTerms, ...heading, ...docTerms]);
  return [{ kind: 'symbol', id, path: file.path, line, title: qualifiedName, type: kind, passage, score, terms }];
}

/** Reads files in rank order until `limit` of them contain a match. `types` filters by definition kind. */
export async function matchSymbols(
  repo: Repo,
  relevance: RelevanceScorer,
  limit: number,
  types: string[],
): Promise<SearchMatch[]> {
  const graph = await loadGraph(repo);
  const files = (await loadFileIndex(repo)).filter(({ path }) => graph.findFile(path));
  const corpus = new SearchCorpus(files.map(({ vector }) => vector));
  const [fullNameScores, nameScores, proximity] = [
    corpus.scoreBm25(relevance.query, SearchField.FullNames, [1, 0]),
    corpus.scoreBm25(relevance.query, SearchField.Names, [0.5, 0.1]),
    corpus.scoreProximity(relevance.query),
  ];
  const scores = nameScores.map(
    (score, index) =>
      (score + fullNameScores[index]! + proximity[index]!) * (files[index]!.kind === 'source' ? 1 : TEST_WEIGHT),
  );
  const byFile: SearchMatch[][] = [];
  for (const index of selectTopIndexes(scores, files.length, (fileIndex) => scores[fileIndex]! > 0)) {
    const matches = graph
      .findFile(files[index]!.path)!
      .definitions.filter(
        (candidate) =>
          !candidate.hasFlag(DefinitionFlag.Local) && (types.length === 0 || types.includes(candidate.kind)),
      )
      .flatMap((definition) => matchDefinition(definition, relevance));
    // Overloads share an id, so only the first overload is kept.
    if (matches.length > 0)
      byFile.push([...new Map(matches.reverse().map((match) => [match.id, match])).values()].reverse());
    if (byFile.length === limit) break;
  }
  return byFile.flat();
}
