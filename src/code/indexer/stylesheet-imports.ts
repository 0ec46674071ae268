/** Resolves the imports of stylesheets on demand. The graph does not contain them. */

import { getDirectory, joinPath } from '../../util/paths.js';
import type { Repo } from '../../workspace/repo.js';
import type { ModuleResolver } from '../languages/language.js';
import {
  findStylesheetImports,
  listStylesheetCandidates,
  mayContainStyles,
  type StylesheetImport,
} from '../languages/stylesheets.js';

/** `target` is undefined for a package. `modules` resolves JavaScript's aliases, which bundlers apply to stylesheets. */
export function resolveStylesheetImports(
  { snapshot }: Repo,
  path: string,
  modules: ModuleResolver | undefined,
): (StylesheetImport & { target?: string })[] {
  if (!mayContainStyles(path)) return [];
  const exists = (candidate: string) => snapshot.has(candidate);
  const toSiblingPath = (specifier: string) => joinPath(getDirectory(path), specifier);
  return findStylesheetImports(path, snapshot.readText(path)).map(({ specifier, line }) => {
    const candidates = listStylesheetCandidates(specifier);
    const resolveAlias = (candidate: string) =>
      modules?.locateNonSource?.({ specifier: candidate, kind: 'static', line }, path, exists) ?? [];
    const target =
      candidates.map(toSiblingPath).find(exists) ??
      (specifier.startsWith('.') ? toSiblingPath(specifier) : candidates.flatMap(resolveAlias).find(exists));
    return { specifier, line, target };
  });
}
