/** Finds test files, and the files that load a given file at run time. */
import type { Graph } from '../../code/graph/graph.js';
import type { SourceFile } from '../../code/graph/source-file.js';
import { groupBy, memoize, memoizeWeak } from '../../util/collections.js';
import { computeClosure } from '../../util/graph-algorithms.js';
import { getBaseName, getDirectory, isInside } from '../../util/paths.js';

/** Whether a runner would collect tests from the file. Source files may have inline tests, as in Rust. */
export function containsTests({ language, role, summary }: SourceFile): boolean {
  if (role !== 'source' || !summary.hasTests) return role === 'test';
  const { isTestFrameworkImport } = language;
  return !isTestFrameworkImport || summary.imports.some(({ specifier }) => isTestFrameworkImport(specifier));
}

export const listTestFiles = memoizeWeak((graph: Graph) => graph.files.filter(containsTests));

const groupTestsByPackage = memoizeWeak((graph: Graph) =>
  groupBy(listTestFiles(graph), ({ entry }) => entry.namespace),
);

/**
 * Returns the tests that load a file without importing it: tests in the scope of a test setup file, or tests in the
 * file's package.
 */
export function listImplicitImporters(graph: Graph, { path, entry, language }: SourceFile): SourceFile[] {
  if (getBaseName(path) === language.testSetupFile)
    return listTestFiles(graph).filter((test) => isInside(test.path, getDirectory(path)));
  return (entry.namespace ? groupTestsByPackage(graph).get(entry.namespace) : undefined) ?? [];
}

const getImporterLookup = memoizeWeak((graph: Graph) =>
  memoize((file: SourceFile) => graph.listImporters(file).flatMap((edge) => (edge.kind === 'type' ? [] : [edge.file]))),
);

export function listRuntimeImporters(graph: Graph, file: SourceFile): SourceFile[] {
  return getImporterLookup(graph)(file);
}

/** Returns `files` and every file that loads any of them, directly or transitively. */
export function findTransitiveImporters(graph: Graph, files: SourceFile[]): Set<SourceFile> {
  return computeClosure(files, (file) => {
    const importers = listRuntimeImporters(graph, file);
    return file.role === 'test' ? importers : importers.concat(listImplicitImporters(graph, file));
  });
}
