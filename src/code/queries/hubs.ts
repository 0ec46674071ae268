/** Finds the files and definitions with the most dependents. Tests are excluded. */
import { getOrAdd } from '../../util/collections.js';
import type { Graph } from '../graph/graph.js';
import type { Definition, SourceFile } from '../graph/source-file.js';
import { getDependentsByFile, getFileDependencies } from './file-edges.js';
import { type CodeLocation, createLocation } from './serialize.js';

export interface FileHub {
  file: string;
  /** The number of source files that depend on `file`. */
  usedBy: number;
  /** The number of files that `file` depends on. */
  uses: number;
}

export interface DefinitionHub extends CodeLocation {
  kind: Definition['kind'];
  /** The number of other source files that reference the definition. */
  usedBy: number;
  /** The number of references to the definition in other source files. */
  links: number;
}

const isSource = ({ role }: SourceFile) => role === 'source';

export function findFileHubs(graph: Graph, files: SourceFile[], limit: number): FileHub[] {
  return files
    .filter(isSource)
    .map((file) => ({ file, usedBy: getDependentsByFile(graph)[file.index]!.filter(isSource).length }))
    .filter(({ usedBy }) => usedBy > 0)
    .sort((a, b) => b.usedBy - a.usedBy)
    .slice(0, limit)
    .map(({ file, usedBy }) => ({ file: file.path, usedBy, uses: getFileDependencies(graph, file).size }));
}

export function findDefinitionHubs(graph: Graph, files: SourceFile[], limit: number): DefinitionHub[] {
  const includedFiles = new Set(files.filter(isSource).map(({ index }) => index));
  const counts = new Map<
    number,
    { file: number; index: number; usedBy: number; links: number; lastReferrer: number }
  >();
  for (const source of graph.files.filter(isSource)) {
    const referrer = source.index;
    for (const link = graph.scanLinks(source); link.advance(); ) {
      const file = link.targetFile.index;
      if (file === referrer || !includedFiles.has(file) || !link.isCertain) continue;
      const index = link.targetIndex;
      const count = getOrAdd(counts, index * graph.files.length + file, () => ({
        file,
        index,
        usedBy: 0,
        links: 0,
        lastReferrer: -1,
      }));
      count.usedBy += Number(count.lastReferrer !== referrer);
      count.links++;
      count.lastReferrer = referrer;
    }
  }
  return [...counts.values()]
    .sort((a, b) => b.usedBy - a.usedBy || b.links - a.links)
    .slice(0, limit)
    .map(({ file, index, usedBy, links }) => {
      const definition = graph.files[file]!.allDefinitions[index]!;
      return { ...createLocation(definition.file, definition, definition.line), kind: definition.kind, usedBy, links };
    });
}
