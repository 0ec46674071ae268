/**
 * Determines which files are published to code outside the repository. If the manifests are inconclusive, a file counts
 * as published.
 */

import { groupBy, memoize } from '../../util/collections.js';
import { getBaseName, getDirectory, listAncestorDirectories } from '../../util/paths.js';
import type { Repo } from '../../workspace/repo.js';
import type { SourceFile } from '../graph/source-file.js';
import type { ModuleResolver } from '../languages/language.js';
import type { ResolverContext } from '../resolver/context.js';

export function createPublishedFilter(repo: Repo, context: ResolverContext): (file: SourceFile) => boolean {
  const byDirectory = groupBy(repo.snapshot.paths, getDirectory);
  const readText = memoize((path: string) => repo.snapshot.readText(path));
  const getEntryFiles = memoize(
    (modules: ModuleResolver) => modules.listEntryFiles && new Set(modules.listEntryFiles()),
  );
  const hasFile = (path: string) => repo.snapshot.has(path);
  return (file) => {
    const entryFiles = getEntryFiles(context.getLanguageContext(file).modules);
    const findManifest = (name: RegExp) => {
      const ancestorFiles = listAncestorDirectories(file.path).flatMap((directory) => byDirectory.get(directory) ?? []);
      const path = ancestorFiles.find((candidate) => name.test(getBaseName(candidate)));
      return path === undefined ? undefined : { directory: getDirectory(path), text: readText(path) };
    };
    return entryFiles?.has(file.path) ?? file.language.isPublished?.(file, { findManifest, hasFile }) ?? true;
  };
}
