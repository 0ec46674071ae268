/** Plans an incremental relink after some files were edited. */
import { decodeFacts } from '../../facts/fact-codec.js';
import type { FileFacts } from '../../facts/facts.js';
import type { FactStore } from '../../graph/fact-store.js';
import { hasLinkToAny, renumberTargets } from '../../graph/link-rows.js';
import type { FileLinks } from '../../graph/links.js';
import type { SourceFile } from '../../graph/source-file.js';
import type { StoredGraph } from '../../graph/stored-graph.js';
import type { LanguageContext } from '../../resolver/context.js';
import type { ReferenceResolver } from '../../resolver/resolver.js';
import { diffInterfaces, type InterfaceChange, isInterfaceUnchanged, serializeImport } from './interface-diff.js';
import { findStaleFiles } from './invalidation.js';
import { hasSameOutline } from './outline-diff.js';

export interface RelinkPlan {
  stale: SourceFile[];
  /** The previous rows with renumbered targets. Valid for every file that is not in `stale`. */
  rows: FileLinks[];
  /**
   * The files whose edits changed more than bodies and positions, and the files that may link to a removed definition.
   */
  outlineChanged: Set<SourceFile>;
}

/**
 * Module resolution can read other files' summaries, as Rust's does for `mod`. Any import may then depend on the fields
 * recorded in `summaryDependencies`.
 */
function hasModuleResolutionChange(
  { path, summary }: SourceFile,
  before: FileFacts,
  summaryDependencies: Set<string>,
): boolean {
  const serializeImports = ({ imports }: FileFacts['summary']) => imports.map(serializeImport).join();
  return (
    (summaryDependencies.has(`names ${path}`) && before.summary.names !== summary.names) ||
    (summaryDependencies.has(`imports ${path}`) && serializeImports(before.summary) !== serializeImports(summary))
  );
}

/**
 * Returns the incremental relink plan, or undefined if a full relink is required, including when an edited file's old
 * facts are no longer cached. `previous` must have the same files in the same order, and unchanged read dependencies.
 */
export function planRelink(
  resolver: ReferenceResolver,
  previous: StoredGraph,
  files: SourceFile[],
  store: FactStore,
  languageContexts: LanguageContext[],
): RelinkPlan | undefined {
  const edits = new Map<SourceFile, InterfaceChange>();
  const indexMaps = new Array<number[] | undefined>(files.length).fill(undefined);
  const summaryDependencies = new Set(previous.summaryDependencies);
  const outlineChanged = new Set<SourceFile>();
  for (const file of files) {
    const { key, summary } = previous.entries[file.index]!;
    if (key === file.entry.key) continue;
    const encoded = store.find(key);
    const before = encoded && decodeFacts(encoded);
    // `hasTests` also depends on the file's path, so the value in the content-keyed facts may be incomplete.
    if (before) before.summary.hasTests = summary.hasTests;
    const change =
      before && !hasModuleResolutionChange(file, before, summaryDependencies) && diffInterfaces(before, file.facts);
    if (!change) return undefined;
    edits.set(file, change);
    if (change.newIndexes.some((newIndex, oldIndex) => newIndex !== oldIndex))
      indexMaps[file.index] = change.newIndexes;
    if (!isInterfaceUnchanged(change) || indexMaps[file.index] || !hasSameOutline(before, file.facts))
      outlineChanged.add(file);
  }
  const stale = findStaleFiles(resolver, files, edits, languageContexts);
  if (!stale) return undefined;
  const rows = indexMaps.some(Boolean) ? previous.rows.map((row) => renumberTargets(row, indexMaps)) : previous.rows;
  const hasRemovedDefinitions = files.map((file) => !!edits.get(file)?.removed.length);
  const danglingReferrers = hasRemovedDefinitions.includes(true)
    ? files.filter(({ index }) => hasLinkToAny(rows[index]!, hasRemovedDefinitions))
    : [];
  for (const file of danglingReferrers) outlineChanged.add(file);
  return { stale: [...stale], rows, outlineChanged };
}
