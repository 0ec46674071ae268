import type { Graph } from '../graph/graph.js';
import type { SourceFile } from '../graph/source-file.js';

const DAMPING = 0.7;
/** The damping factor of personalized PageRank. More frequent restarts concentrate the rank near the focus files. */
const PERSONALIZED_DAMPING = 0.5;
const ITERATION_COUNT = 20;
/** The restart weight of tests and examples, which are evidence of usage but are not production code. */
const NON_PRODUCTION_WEIGHT = 0.2;
const SAMPLE_PATH = /(^|\/)(examples?|samples?|demos?|playgrounds?|bench(es|marks?)?|docs?|templates?[\w-]*)\//i;
/** The edge weight of a type reference, which is weaker evidence of importance than a call. */
const TYPE_WEIGHT = 0.05;
/** The relative weight of the edge from a file to its dependents, in personalized PageRank. */
const REVERSE_EDGE_WEIGHT = 0.5;

interface PageRankScores {
  /** The PageRank score of each file, indexed by file index. */
  files: Float64Array;
  /** The PageRank score of each definition, indexed by file index and then keyed by definition index. */
  definitions: Map<number, number>[];
}

type WeightedEdge = { from: number; to: number; definition: number; weight: number };

export function isProductionCode({ role, path }: SourceFile): boolean {
  return role === 'source' && !SAMPLE_PATH.test(path);
}

/**
 * Returns an edge from each file to each definition that it references in another file. The weight grows as the square
 * root of the reference count.
 */
function listWeightedEdges(graph: Graph): WeightedEdge[] {
  const { files } = graph;
  return files.flatMap((file, from) => {
    const edges = new Map<number, WeightedEdge>();
    for (const link = graph.scanLinks(file); link.advance(); ) {
      const to = link.targetFile.index;
      if (to === from || !link.isCertain) continue;
      const definition = link.targetIndex;
      const edge = edges.get(definition * files.length + to) ?? { from, to, definition, weight: 0 };
      edge.weight = Math.sqrt(edge.weight ** 2 + (link.kind === 'type' ? TYPE_WEIGHT : 1));
      edges.set(definition * files.length + to, edge);
    }
    return [...edges.values()];
  });
}

/**
 * Computes the PageRank scores of files and definitions. If `focusFiles` is not empty, the random walk restarts only
 * from those files.
 */
export function computePageRank(graph: Graph, focusFiles: SourceFile[]): PageRankScores {
  const { files } = graph;
  const isPersonalized = focusFiles.length > 0;
  const forwardEdges = listWeightedEdges(graph);
  const reversible = isPersonalized ? forwardEdges.filter(({ from }) => !files[from]!.isTestCode) : [];
  const edges = [
    ...forwardEdges,
    ...reversible.map(({ from, to, weight }) => ({
      from: to,
      to: from,
      definition: -1,
      weight: weight * REVERSE_EDGE_WEIGHT,
    })),
  ];
  // The initial weight of 1 prevents a file with one low-weight edge from transferring all of its rank to that
  // dependency.
  const outgoingWeights = new Float64Array(files.length).fill(1);
  for (const { from, weight } of edges) outgoingWeights[from]! += weight;
  const initialRanks = Float64Array.from(files, (file) =>
    isPersonalized ? 0 : isProductionCode(file) ? 1 : NON_PRODUCTION_WEIGHT,
  );
  for (const { index } of focusFiles) initialRanks[index] = 1;
  let ranks = initialRanks;
  const getEdgeFlow = ({ from, weight }: WeightedEdge) => (ranks[from]! * weight) / outgoingWeights[from]!;
  for (let iteration = 0; iteration < ITERATION_COUNT; iteration++) {
    const nextRanks = initialRanks.slice();
    for (const edge of edges)
      nextRanks[edge.to]! += (isPersonalized ? PERSONALIZED_DAMPING : DAMPING) * getEdgeFlow(edge);
    ranks = nextRanks;
  }
  const definitions = files.map(() => new Map<number, number>());
  for (const edge of forwardEdges) {
    const scores = definitions[edge.to]!;
    if (ranks[edge.from]! > 0) scores.set(edge.definition, (scores.get(edge.definition) ?? 0) + getEdgeFlow(edge));
  }
  return { files: ranks, definitions };
}
