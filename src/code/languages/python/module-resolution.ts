/** Resolves Python imports to files. A namespace package has no file, and resolves to its directory. */

import { memoize } from '../../../util/collections.js';
import { getBaseName, getDirectory, joinPath } from '../../../util/paths.js';
import { hasDefinedName } from '../../facts/defined-names.js';
import type { ImportFact } from '../../facts/facts.js';
import type { ImportResolution, ModuleHost, ModuleResolver } from '../language.js';
import { FIXTURE_SPECIFIER, findFixture, OVERRIDDEN_FIXTURE_SPECIFIER, PLUGIN_MEMBER } from './fixture-lookup.js';
import { ImportRoots } from './roots.js';
import standardModules from './standard-modules.txt';

const STANDARD_MODULES = new Set(standardModules.split(/\s+/));
const MODULE_SUFFIXES = ['/__init__.py', '.py', '/__init__.pyi', '.pyi'];

function joinModulePath(directory: string, dottedName: string): string {
  const path = dottedName.replaceAll('.', '/');
  return directory && path ? `${directory}/${path}` : directory || path;
}

function getRelativeStem(specifier: string, from: string): string {
  const dotCount = /^\.+/.exec(specifier)![0].length;
  return joinModulePath(joinPath(getDirectory(from), ...Array(dotCount - 1).fill('..')), specifier.slice(dotCount));
}

export function createModuleResolver(host: ModuleHost): ModuleResolver {
  const roots = new ImportRoots(host);

  function findModuleFile(stem: string): string | undefined {
    for (const suffix of MODULE_SUFFIXES) {
      const path = stem === '' ? suffix.slice(1) : stem + suffix;
      if (host.sources.has(path)) return path;
    }
    return undefined;
  }

  const resolveStem = memoize((stem: string): ImportResolution | undefined => {
    const file = findModuleFile(stem);
    return file ? { file } : roots.directories.has(stem) ? { namespace: stem } : undefined;
  });

  const getDirectoryResolver = memoize((directory: string) =>
    memoize((dottedName: string) => resolveStem(joinModulePath(directory, dottedName))),
  );

  /**
   * Whether the import `fact` refers to a module under `root`. Any directory could be a namespace package, so only a
   * directory that contains an imported module is treated as a package.
   */
  function containsImportedModule(root: string, { specifier, member, names = [] }: ImportFact): boolean {
    const importedModules = member && member !== PLUGIN_MEMBER ? [member] : names.map((name) => `${specifier}.${name}`);
    return importedModules.some((dottedName) => resolveStem(joinModulePath(root, dottedName)));
  }

  /** Inside a package, a module in the directory of `from` matches only if it defines all the imported `names`. */
  function resolveSiblingModule({ specifier, names = [] }: ImportFact, from: string): ImportResolution | undefined {
    const file = names.length > 0 ? findModuleFile(joinModulePath(getDirectory(from), specifier)) : undefined;
    const isDefined = (name: string) => hasDefinedName(host.sources.get(file!)!.names, name);
    return file && file !== from && names.every(isDefined) ? { file } : undefined;
  }

  function resolveAbsolute(fact: ImportFact, from: string): ImportResolution | undefined {
    const { specifier } = fact;
    const topLevelName = specifier.split('.', 1)[0]!;
    if (STANDARD_MODULES.has(topLevelName)) return { external: topLevelName, isStandard: true };
    const mappedStem = roots.findMappedStem(specifier, from);
    const mapped = mappedStem === undefined ? undefined : resolveStem(mappedStem);
    if (mapped) return mapped;
    const directory = getDirectory(from);
    const projectRoots = roots.listProjectRoots(directory);
    let namespace: ImportResolution | undefined;
    let isFirstParty = mappedStem !== undefined && roots.directories.has(getDirectory(mappedStem));
    for (const root of roots.listSearchRoots(directory)) {
      const resolution = getDirectoryResolver(root)(specifier);
      if (resolution && 'file' in resolution && (resolution.file !== from || projectRoots.includes(root)))
        return resolution;
      const isRegularPackage = roots.isPackage(joinModulePath(root, topLevelName));
      if (resolution && 'namespace' in resolution && (isRegularPackage || containsImportedModule(root, fact)))
        namespace ??= resolution;
      isFirstParty ||= isRegularPackage && projectRoots.includes(root);
    }
    return (
      namespace ??
      resolveSiblingModule(fact, from) ??
      (isFirstParty ? undefined : { external: topLevelName, isStandard: topLevelName === 'typing_extensions' })
    );
  }

  function resolveImport(fact: ImportFact, from: string): ImportResolution | undefined {
    const { specifier } = fact;
    if (specifier === FIXTURE_SPECIFIER || specifier === OVERRIDDEN_FIXTURE_SPECIFIER)
      return findFixture(host, resolveImport, fact, from);
    return specifier.startsWith('.') ? resolveStem(getRelativeStem(specifier, from)) : resolveAbsolute(fact, from);
  }

  function locateNonSource(fact: ImportFact, from: string, exists: (path: string) => boolean): string[] {
    const { specifier, names = [] } = fact;
    const resolution = resolveImport(fact, from);
    if (resolution && 'namespace' in resolution)
      return names.flatMap((name) =>
        getDirectoryResolver(resolution.namespace)(name) ? [] : `${joinModulePath(resolution.namespace, name)}.py`,
      );
    if (resolution && ('file' in resolution || resolution.isStandard)) return [];
    if (specifier.startsWith('.')) return [`${getRelativeStem(specifier, from)}.py`];
    const mappedStem = resolution ? undefined : roots.findMappedStem(specifier, from);
    if (mappedStem !== undefined) return [`${mappedStem}.py`];
    const topLevelName = specifier.split('.', 1)[0]!;
    const packageRoot = roots
      .listSearchRoots(getDirectory(from))
      .find((candidate) => roots.isPackage(joinModulePath(candidate, topLevelName)));
    const root =
      packageRoot ??
      roots.listProjectRoots(getDirectory(from)).find((candidate) => exists(joinModulePath(candidate, topLevelName)));
    if (root === undefined) return [];
    const stem = joinModulePath(root, specifier);
    if (exists(stem) && specifier.includes('.')) return names.map((name) => `${joinModulePath(stem, name)}.py`);
    // A top-level directory may have the same name as an unrelated installed package, as is common for `alembic/` and
    // `docker/`.
    return packageRoot !== undefined || (specifier.split('.').length > 2 && exists(getDirectory(stem)))
      ? [`${stem}.py`]
      : [];
  }

  return {
    resolve: resolveImport,
    locateNonSource,
    resolveSubmodule(parent, name) {
      if ('namespace' in parent) return getDirectoryResolver(parent.namespace)(name);
      return getBaseName(parent.file).startsWith('__init__.')
        ? getDirectoryResolver(getDirectory(parent.file))(name)
        : undefined;
    },
  };
}
