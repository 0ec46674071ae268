/** File-level dependency edges, computed from link rows without decoding any file's facts. */
import { memoizeWeak } from '../../util/collections.js';
import type { Graph } from '../graph/graph.js';
import type { SourceFile } from '../graph/source-file.js';

/** Maps each file that `file` imports or has certain links to, to the number of those links. */
export function getFileDependencies(graph: Graph, file: SourceFile): Map<SourceFile, number> {
  const counts = new Map<SourceFile, number>();
  for (const { target } of graph.listImports(file)) if (target) counts.set(target, 0);
  for (const link = graph.scanLinks(file); link.advance(); ) {
    const target = link.targetFile;
    if (target !== file && link.isCertain) counts.set(target, (counts.get(target) ?? 0) + 1);
  }
  return counts;
}

/** Returns the direct dependents of each file, indexed by file index. */
export const getDependentsByFile = memoizeWeak((graph: Graph): SourceFile[][] => {
  const dependentsByFile = graph.files.map((): SourceFile[] => []);
  for (const file of graph.files)
    for (const { index } of getFileDependencies(graph, file).keys()) dependentsByFile[index]!.push(file);
  return dependentsByFile;
});

/** Returns the line on which `file` imports `target`, or else the line of its first reference to `target`. */
export function findDependencyLine(graph: Graph, file: SourceFile, target: SourceFile): number {
  const imported = graph.listImports(file).find((edge) => edge.target === target);
  return (
    imported?.line ?? graph.listFileLinks(file).find((link) => link.certain && link.targets[0]!.file === target)!.line
  );
}
