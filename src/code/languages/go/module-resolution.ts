/**
 * Resolves Go imports to packages. A package's namespace is its directory and name, because a directory can contain
 * several packages.
 */

import { deduplicateItems, groupBy, memoize } from '../../../util/collections.js';
import { getBaseName, getDirectory, isInside, joinPath } from '../../../util/paths.js';
import type { ImportFact } from '../../facts/facts.js';
import type { ImportResolution, ModuleHost, ModuleResolver } from '../language.js';
import { createSameBuildCheck } from './build-constraints.js';
import { readGoModule } from './go-mod.js';

/** The number of path segments in a repository's import path, as in `github.com/owner/name`. */
const REPOSITORY_SEGMENTS = 3;

function isWithin(path: string, module: string): boolean {
  return path === module || isInside(path, module);
}

function findMostCommon(items: string[]): string | undefined {
  return [...groupBy(items, (item) => item).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

export function createModuleResolver({ sources, manifests, read }: ModuleHost): ModuleResolver {
  const filesByDirectory = groupBy(sources.keys(), getDirectory);
  const getNamespace = (path: string) => `${getDirectory(path)}:${sources.get(path)?.namespace ?? ''}`;
  const manifestModules = manifests
    .map((path) => readGoModule(path, read(path) ?? ''))
    .sort((a, b) => b.directory.length - a.directory.length);
  const namedModules = manifestModules.flatMap(({ path, directory }) => (path ? [{ path, directory }] : []));

  /** For a GOPATH-era repository without `go.mod`, infers the module path from the most common import prefix. */
  function inferLegacyModule(): { path: string; directory: string }[] {
    const prefixes = [...sources.values()].flatMap(({ imports }) =>
      imports.flatMap(({ specifier }) => {
        const segments = specifier.split('/');
        const directory = segments.slice(REPOSITORY_SEGMENTS).join('/');
        return directory && filesByDirectory.has(directory) ? segments.slice(0, REPOSITORY_SEGMENTS).join('/') : [];
      }),
    );
    const path = findMostCommon(prefixes);
    return path ? [{ path, directory: '' }] : [];
  }
  const repositoryModules = namedModules.length > 0 ? namedModules : inferLegacyModule();

  /** Returns the importable package of a directory, ignoring external test packages and `main` scripts. */
  const findPackage = memoize((directory: string) => {
    const files = (filesByDirectory.get(directory) ?? []).filter((path) => !path.endsWith('_test.go'));
    const importable = files.filter((path) => sources.get(path)!.namespace !== 'main');
    return findMostCommon((importable.length > 0 ? importable : files).map(getNamespace));
  });

  const listEnclosingModules = (directory: string) =>
    manifestModules.filter((module) => isWithin(directory, module.directory));

  /**
   * Returns a function that maps an import path in `directory` to its candidate directories, longest matching module
   * path first.
   */
  const getDirectoryFinder = memoize((directory: string) => {
    const enclosingModules = listEnclosingModules(directory);
    const currentModule = namedModules.filter((module) => isWithin(directory, module.directory)).slice(0, 1);
    const visibleModules = [
      ...currentModule,
      ...enclosingModules.flatMap(({ replaced }) => replaced),
      ...repositoryModules,
    ].sort((a, b) => b.path.length - a.path.length);
    return (specifier: string) => {
      const matchingModules = specifier.startsWith('.')
        ? [{ path: '', directory }]
        : visibleModules.filter(({ path }) => isWithin(specifier, path));
      return matchingModules.map((match) => joinPath(match.directory, `./${specifier.slice(match.path.length)}`));
    };
  });

  const getDirectoryResolver = memoize((directory: string) => {
    const required = listEnclosingModules(directory)
      .flatMap((module) => module.required)
      .sort((a, b) => b.length - a.length);
    return memoize((specifier: string): ImportResolution | undefined => {
      const directories = getDirectoryFinder(directory)(specifier);
      const namespace = directories.map((directory) => findPackage(directory)).find(Boolean);
      if (namespace) return { namespace };
      const dependency = required.find((path) => isWithin(specifier, path));
      if (dependency) return { external: dependency };
      const isStandard = !specifier.split('/', 1)[0]!.includes('.');
      return directories.length > 0 && !isStandard ? undefined : { external: specifier, isStandard };
    });
  });
  const resolveImport = ({ specifier }: ImportFact, from: string) =>
    getDirectoryResolver(getDirectory(from))(specifier);

  /** Returns the repository packages that the files in `directory` import, keyed by package name. */
  const getImportedPackages = memoize((directory: string) => {
    const resolutions = (filesByDirectory.get(directory) ?? []).flatMap((path) =>
      sources.get(path)!.imports.map((fact) => resolveImport(fact, path)),
    );
    const namespaces = resolutions.flatMap((resolution) =>
      resolution && 'namespace' in resolution ? [resolution.namespace] : [],
    );
    return groupBy(deduplicateItems(namespaces), (namespace) => namespace.slice(namespace.lastIndexOf(':') + 1));
  });

  return {
    resolve: resolveImport,
    locateNonSource(fact, from) {
      const resolution = resolveImport(fact, from);
      if (resolution && !('external' in resolution && resolution.isStandard)) return [];
      const [directory] = getDirectoryFinder(getDirectory(from))(fact.specifier);
      return directory === undefined ? [] : [joinPath(directory, `${getBaseName(fact.specifier)}.go`)];
    },
    getNamespace,
    // An undeclared name may be an imported package whose name differs from its last path segment.
    resolveSubmodule(parent, name) {
      const matches =
        'namespace' in parent
          ? getImportedPackages(parent.namespace.slice(0, parent.namespace.lastIndexOf(':'))).get(name)
          : undefined;
      return matches?.length === 1 ? { namespace: matches[0]! } : undefined;
    },
    isInSameBuild: createSameBuildCheck(sources),
  };
}
