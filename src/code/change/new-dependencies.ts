/** Finds the directory dependencies, package dependencies and import cycles that a change introduces. */
import { getDirectory } from '../../util/paths.js';
import type { Graph } from '../graph/graph.js';
import type { ImportEdge } from '../graph/links.js';
import { findImportChain, findImportCycles, type ImportCycle } from '../queries/cycles.js';
import type { CodeChange } from './code-change.js';
import { findMovedFiles } from './moved-files.js';

export interface NewDependency {
  /** The directory of the importing file. */
  from: string;
  /** The imported directory, or a package that no source file imported before the change. */
  to: string;
  isPackage: boolean;
  /** The location of the first import that introduces the dependency. */
  file: string;
  line: number;
}

/**
 * Returns the key that identifies the dependency of an import. `moves` maps old paths to new paths, and is applied
 * before the key is built.
 */
function getDependencyKey(
  { file, target, externalPackage: external }: ImportEdge,
  moves?: Map<string, string>,
): string {
  return target ? [file, target].map(({ path }) => getDirectory(moves?.get(path) ?? path)).join('\0') : external!;
}

function listSourceImports(graph: Graph | undefined, paths?: string[]): ImportEdge[] {
  const files = paths?.flatMap((path) => graph?.findFile(path) ?? []) ?? graph?.files ?? [];
  return files.filter(({ role }) => role === 'source').flatMap((file) => graph!.listImports(file));
}

export function findNewDependencies(change: CodeChange): NewDependency[] {
  const { graph, baseGraph, files } = change;
  const moves = findMovedFiles(change);
  const existingKeys = new Set(
    listSourceImports(baseGraph).flatMap((edge) => [getDependencyKey(edge), getDependencyKey(edge, moves)]),
  );
  return listSourceImports(graph, files).flatMap((edge) => {
    const { file, target, externalPackage: external, line } = edge;
    const [from, to] = [getDirectory(file.path) || '.', target ? getDirectory(target.path) || '.' : external!];
    if (!to || (target && from === to) || existingKeys.has(getDependencyKey(edge))) return [];
    existingKeys.add(getDependencyKey(edge));
    return { from, to, isPackage: !target, file: file.path, line };
  });
}

/** Returns the import cycles whose files were not all in one strongly connected component before `change`. */
export function findNewCycles(change: CodeChange): ImportCycle[] {
  const { graph, baseGraph, files } = change;
  const moves = findMovedFiles(change);
  const changed = new Set(files);
  const affectedCycles = findImportCycles(graph).filter((cycle) => cycle.files.some((path) => changed.has(path)));
  const baseCycles = affectedCycles.length > 0 && baseGraph ? findImportCycles(baseGraph) : [];
  const baseCycleByPath = new Map(
    baseCycles.flatMap((cycle) => cycle.files.map((path) => [moves.get(path) ?? path, cycle] as const)),
  );
  return affectedCycles.flatMap((cycle) => {
    if (
      cycle.files.every(
        (path) => baseCycleByPath.has(path) && baseCycleByPath.get(path) === baseCycleByPath.get(cycle.files[0]!),
      )
    )
      return [];
    const addedPaths = cycle.files.filter((path) => !baseCycleByPath.has(path));
    const start =
      addedPaths.find((path) => changed.has(path)) ?? addedPaths[0] ?? cycle.files.find((path) => changed.has(path))!;
    return { files: cycle.files, shortestCycle: findImportChain(graph, start, start) };
  });
}
