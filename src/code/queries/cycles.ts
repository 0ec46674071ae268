/** Finds import cycles: the strongly connected components of the import graph. */
import { deduplicateItems, memoizeWeak, sortBy } from '../../util/collections.js';
import { findCyclicComponents, findShortestPath } from '../../util/graph-algorithms.js';
import { getDirectory } from '../../util/paths.js';
import type { Graph } from '../graph/graph.js';
import type { SourceFile } from '../graph/source-file.js';

export interface CycleStep {
  file: string;
  /** The line of the import. */
  line: number;
  target: string;
}

export interface ImportCycle {
  /** The files of the strongly connected component, in code-unit order. */
  files: string[];
  /** A shortest cycle that starts at the first file. */
  shortestCycle: CycleStep[];
}

/** The files of one compiled package or crate load as a unit, so cycles among them are harmless. */
function isSameCompilationUnit(a: SourceFile, b: SourceFile): boolean {
  if (a.language.allowsImportCycles) return true;
  return a.summary.namespace !== undefined && getDirectory(a.path) === getDirectory(b.path);
}

/** Returns the imports that execute when `file` loads, which excludes type-only and lazy imports. */
function listLoadTimeImports(graph: Graph, file: SourceFile) {
  return graph
    .listImports(file)
    .filter(({ target, kind }) => kind === 'static' && target && !isSameCompilationUnit(file, target));
}

/** Returns a shortest import chain from `from` to `to`. If they are equal, the chain is a cycle. */
export function findImportChain(graph: Graph, from: string, to: string): CycleStep[] {
  const steps = findShortestPath(
    [graph.findFile(from)!],
    (file) => listLoadTimeImports(graph, file).map((edge) => [edge.target!, edge] as const),
    ({ path }) => path === to,
  );
  return (steps ?? []).map(({ file, line, target }) => ({ file: file.path, line, target: target!.path }));
}

/** Returns the cycles, largest first, excluding those that contain only generated files. */
export const findImportCycles = memoizeWeak((graph: Graph): ImportCycle[] => {
  const components = findCyclicComponents(graph.files, (file) =>
    deduplicateItems(listLoadTimeImports(graph, file).map(({ target }) => target!)),
  )
    .filter((component) => component.some(({ role }) => role !== 'generated'))
    .map((component) => component.map(({ path }) => path).sort());
  return sortBy(components, (files) => files[0]!)
    .sort((a, b) => b.length - a.length)
    .map((files) => ({ files, shortestCycle: findImportChain(graph, files[0]!, files[0]!) }));
});
