/** Propagates relevance scores from the highest-scoring files to their dependencies. */
import type { Graph } from '../../code/graph/graph.js';
import type { SourceFile } from '../../code/graph/source-file.js';
import { selectTopIndexes } from '../../search/corpus.js';
import type { IndexedFile } from '../../search/file-index.js';

const MAX_SEEDS = 5;

export interface SeedFile {
  index: number;
  /** The seed's fraction of the propagated relevance. */
  share: number;
}

export interface PropagatedScores {
  shares: Float64Array;
  /** Maps a file index to the path of the highest-ranked seed that references the file. */
  referrers: Map<number, string>;
}

/**
 * Returns a normalized weight for each source file that `file` has unambiguous links to, proportional to the square
 * root of the link count.
 */
function computeLinkShares(graph: Graph, file: SourceFile): [path: string, share: number][] {
  const counts = new Map<SourceFile, number>();
  for (const link = graph.scanLinks(file); link.advance(); ) {
    const target = link.targetFile;
    if (link.isCertain && target !== file && target.role === 'source')
      counts.set(target, (counts.get(target) ?? 0) + 1);
  }
  const total = [...counts.values()].reduce((sum, count) => sum + Math.sqrt(count), 0);
  return [...counts].map(([{ path }, count]) => [path, Math.sqrt(count) / total]);
}

/** Returns the `MAX_SEEDS` highest-scoring files that satisfy `isSeed`, with softmax weights. */
export function selectSeeds(scores: Float64Array, isSeed: (index: number) => boolean): SeedFile[] {
  const topIndexes = selectTopIndexes(scores, MAX_SEEDS, isSeed);
  const odds = topIndexes.map((index) => Math.exp((scores[index]! - scores[topIndexes[0]!]!) / 2));
  const total = odds.reduce((sum, value) => sum + value, 0);
  return topIndexes.map((index, rank) => ({ index, share: odds[rank]! / total }));
}

export function propagateScores(graph: Graph, files: IndexedFile[], seeds: SeedFile[]): PropagatedScores {
  const indexByPath = new Map(files.map(({ path }, index) => [path, index]));
  const [shares, referrers] = [new Float64Array(files.length), new Map<number, string>()];
  for (const seed of seeds) {
    const file = graph.findFile(files[seed.index]!.path);
    for (const [path, share] of file ? computeLinkShares(graph, file) : []) {
      const index = indexByPath.get(path)!;
      shares[index]! += share * seed.share;
      if (!referrers.has(index)) referrers.set(index, file!.path);
    }
  }
  return { shares: shares.map(Math.sqrt), referrers };
}
