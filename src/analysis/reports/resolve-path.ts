/**
 * Resolves a path in a tool's output to a repository file. The tool may have run in another directory or on another
 * machine.
 */

import { groupBy, memoize } from '../../util/collections.js';
import { getBaseName, getDirectory, joinPath, listAncestorDirectories, removeExtension } from '../../util/paths.js';
import type { Repo } from '../../workspace/repo.js';

const DEPENDENCY_DIRECTORY = /(^|\/)(node_modules|site-packages|dist-packages|vendor|\.cargo)\//;
const ABSOLUTE_PATH = /^(\/|[A-Za-z]:\/)/;

export function normalizeToolPath(path: string): string {
  return path
    .normalize()
    .replaceAll('\\', '/')
    .replace(/^file:(\/\/(?![A-Za-z]:)[^/]*)?(\/+(?=[A-Za-z]:))?/i, '');
}

/** Returns each Go module's import path and directory, longest import path first. */
function listGoModules({ snapshot }: Repo): [prefix: string, directory: string][] {
  return snapshot.paths
    .filter((path) => getBaseName(path) === 'go.mod')
    .map((path): [string, string] => [
      `${/^module\s+"?([^\s"]+)/m.exec(snapshot.readText(path))?.[1]}/`,
      getDirectory(path),
    ])
    .sort(([a], [b]) => b.length - a.length);
}

/**
 * Creates a function that resolves a reported path to a repository file, or to undefined if it is ambiguous or
 * external. The tool may have run in any ancestor directory of `origins`, which are repository paths such as the
 * report's path.
 */
export function createPathResolver(
  repo: Repo,
  origins: string[],
): (rawPath: string, bases?: string[]) => string | undefined {
  const { snapshot } = repo;
  const root = `${normalizeToolPath(repo.root)}/`;
  const directories = origins.flatMap(listAncestorDirectories);
  const byName = groupBy(snapshot.paths, getBaseName);
  const modules = listGoModules(repo);
  const findExistingPath = (paths: string[]) => paths.find((path) => snapshot.has(path));
  const getSoleMatch = (paths: string[]) => (paths.length === 1 ? paths[0] : undefined);

  /** Resolves an absolute path from another checkout to the longest repository path that is a suffix of it. */
  function resolveForeignPath(path: string): string | undefined {
    const suffixMatches = (byName.get(getBaseName(path)) ?? []).filter((file) => path.endsWith(`/${file}`));
    const [longest] = suffixMatches.sort((a, b) => b.length - a.length);
    return longest && !DEPENDENCY_DIRECTORY.test(path.slice(0, -longest.length)) ? longest : undefined;
  }

  const resolveExact = memoize((path: string): string | undefined => {
    if (path.startsWith(root)) return findExistingPath([joinPath(path.slice(root.length))]);
    if (ABSOLUTE_PATH.test(path)) return resolveForeignPath(path);
    const modulePaths = modules.flatMap(([prefix, directory]) =>
      path.startsWith(prefix) ? joinPath(directory, path.slice(prefix.length)) : [],
    );
    return findExistingPath([...modulePaths, ...directories.map((directory) => joinPath(directory, path))]);
  });

  /** Resolves a path that is relative to an unknown package directory, or a dotted class name from a test runner. */
  const resolveBySuffix = memoize((path: string): string | undefined => {
    const suffix = `/${joinPath(path)}`;
    const file = getSoleMatch((byName.get(getBaseName(path)) ?? []).filter((candidate) => candidate.endsWith(suffix)));
    if (file || !/^[\w$]+(\.[\w$]+)+$/.test(path) || byName.has(path)) return file;
    const stems = [suffix.replaceAll('.', '/'), getDirectory(suffix.replaceAll('.', '/'))];
    const [classMatches, parentMatches] = stems.map((stem) =>
      snapshot.paths.filter((candidate) => removeExtension(`/${candidate}`).endsWith(stem)),
    );
    return getSoleMatch(classMatches!.length > 0 || !/\.[A-Z]\w*$/.test(path) ? classMatches! : parentMatches!);
  });

  return (rawPath, bases = []) => {
    const path = normalizeToolPath(rawPath);
    if (ABSOLUTE_PATH.test(path)) return resolveExact(path);
    const baseMatches = bases.map((base) => resolveExact(joinPath(normalizeToolPath(base), path)));
    return baseMatches.find(Boolean) ?? resolveExact(path) ?? resolveBySuffix(path);
  };
}
