/** Detects communities of densely connected source files with the Louvain method. */
import { UndirectedGraph } from 'graphology';
import louvain from 'graphology-communities-louvain';
import { groupBy } from '../../util/collections.js';
import { getDirectory } from '../../util/paths.js';
import type { Graph } from '../graph/graph.js';
import type { SourceFile } from '../graph/source-file.js';
import { getFileDependencies } from './file-edges.js';

export interface CommunityDirectory {
  path: string;
  /** The number of the community's files in the directory. */
  fileCount: number;
}

export interface FileCommunity {
  /** The paths of the community's files, sorted by descending degree. */
  files: string[];
  /** The directories of the community's files, sorted by descending file count. */
  directories: CommunityDirectory[];
  /** The fraction of the edges incident to the community's files that have both endpoints in the community. */
  cohesion: number;
}

function buildUndirectedGraph(graph: Graph, files: SourceFile[]): UndirectedGraph {
  const network = new UndirectedGraph();
  const included = new Set(files);
  for (const file of files) {
    for (const [target, linkCount] of getFileDependencies(graph, file)) {
      if (included.has(target))
        network.updateEdge(file.path, target.path, ({ weight = 0 }) => ({
          weight: weight + 1 + Math.log1p(linkCount),
        }));
    }
  }
  return network;
}

/**
 * Returns the communities, largest first. `unconnected` lists the source files that have no edge to another source
 * file.
 */
export function findCommunities(
  graph: Graph,
  files: SourceFile[],
): { communities: FileCommunity[]; unconnected: string[] } {
  const sources = files.filter(({ role }) => role === 'source');
  const network = buildUndirectedGraph(graph, sources);
  // Disabling the random walk makes the result deterministic.
  const communityByPath = louvain(network, { randomWalk: false });
  const communities = [...groupBy(network.nodes().sort(), (path) => communityByPath[path]).values()].map((paths) => {
    const neighbours = paths.flatMap((path) => network.neighbors(path));
    const internalEdgeCount =
      neighbours.filter((other) => communityByPath[other] === communityByPath[paths[0]!]).length / 2;
    const directories = [...groupBy(paths, getDirectory)].map(([directory, directoryPaths]) => ({
      path: directory || '.',
      fileCount: directoryPaths.length,
    }));
    return {
      files: paths.sort((a, b) => network.degree(b) - network.degree(a)),
      directories: directories.sort((a, b) => b.fileCount - a.fileCount),
      cohesion: Math.round((100 * internalEdgeCount) / (neighbours.length - internalEdgeCount)) / 100,
    };
  });
  return {
    communities: communities.sort((a, b) => b.files.length - a.files.length),
    unconnected: sources.flatMap(({ path }) => (network.hasNode(path) ? [] : path)),
  };
}
