/** Resolves `#include` directives. No build is run, so include directories are inferred from the existing paths. */
import { groupBy, memoize } from '../../../util/collections.js';
import { computeClosure } from '../../../util/graph-algorithms.js';
import { getBaseName, getDirectory, isInside, joinPath, listAncestorDirectories } from '../../../util/paths.js';
import type { ImportResolution, ModuleHost, ModuleResolver } from '../language.js';
import { isCompiled } from './file-kinds.js';
import { isForOtherPlatform, isSystemFunction } from './platforms.js';

/** Matches system header names. A repository file with such a name is a shim for another platform, or is unrelated. */
const SYSTEM_HEADER =
  /^([^.]*|(assert|complex|ctype|errno|error|fcntl|float|inttypes|limits|locale|math|memory|setjmp|signal|std\w+|strings?|time|wchar|unistd|dirent|pthread|poll|endian|malloc|io|process|windows|sched|semaphore|syslog|termios|(sys|arpa|netinet)\/\w+)\.h)$/;

/** Returns the number of levels from the directory of `from` up to its common ancestor with `to`. */
function getDirectoryDistance(from: string, to: string): number {
  return listAncestorDirectories(from).findIndex((directory) => isInside(to, directory));
}

export function createModuleResolver({ sources }: ModuleHost): ModuleResolver {
  const filesByBaseName = groupBy(sources.keys(), getBaseName);

  /**
   * Returns the files that `specifier` resolves to from the file `from`. `specifier` includes its opening `"` or `<`.
   */
  function findIncludedFiles(specifier: string, from: string): string[] {
    const [isQuoted, path] = [specifier[0] === '"', specifier.slice(1).replaceAll('\\', '/')];
    const relativePath = joinPath(getDirectory(from), path);
    if (isQuoted && relativePath !== from && sources.has(relativePath)) return [relativePath];
    if (SYSTEM_HEADER.test(path) && !isQuoted) return [];
    const pathSuffix = `/${path.replace(/^(\.\.?\/)+/, '')}`;
    const isOnIncludePath = (file: string) => {
      const root = `/${file}`.slice(1, -pathSuffix.length);
      return (
        isQuoted || path.includes('/') || isInside(from, root) || /(^|\/)(inc\w*|src|lib\w*|api|public)$/.test(root)
      );
    };
    const matches = (filesByBaseName.get(getBaseName(path)) ?? []).filter(
      (file) => file !== from && `/${file}`.endsWith(pathSuffix),
    );
    const candidates = matches.length > 1 || !isQuoted ? matches.filter(isOnIncludePath) : matches;
    // An ancestor directory of `from` is more likely to be on the include path than a sibling directory.
    const rankCandidate = (file: string) =>
      2 * getDirectoryDistance(from, file) - Number(isInside(from, `/${file}`.slice(1, -pathSuffix.length)));
    const bestRank = Math.min(...candidates.map(rankCandidate));
    return candidates.filter((file) => rankCandidate(file) === bestRank);
  }

  const listDirectIncludes = memoize((path: string) =>
    (sources.get(path)?.imports ?? []).flatMap(({ specifier }) =>
      specifier === 'std' ? [] : findIncludedFiles(specifier, path),
    ),
  );
  const listTransitiveIncludes = memoize((path: string) => computeClosure([path], listDirectIncludes));

  return {
    resolve({ specifier }, from): ImportResolution | undefined {
      if (specifier === 'std') return { external: 'std', isStandard: true };
      const [file] = findIncludedFiles(specifier, from);
      if (file) return { file };
      const path = specifier.slice(1);
      if (SYSTEM_HEADER.test(path)) return { external: 'std' };
      return specifier[0] === '<' || /^\w+\//.test(path) ? { external: path.replace(/[/.].*/, '') } : undefined;
    },
    locateNonSource({ specifier }, from, exists) {
      if (specifier[0] !== '"' || findIncludedFiles(specifier, from).length > 0) return [];
      if (specifier[1] === '.') return [joinPath(getDirectory(from), specifier.slice(1))];
      const paths = listAncestorDirectories(from).map((directory) => joinPath(directory, specifier.slice(1)));
      const path = paths.find(exists) ?? paths.find((candidate) => exists(getDirectory(candidate)));
      return path === undefined ? [] : [path];
    },
    getDistance: getDirectoryDistance,
    headers: {
      includes: (from, other) => listTransitiveIncludes(from).has(other),
      isCompiled,
      isForOtherPlatform,
      isSystemFunction,
    },
  };
}
