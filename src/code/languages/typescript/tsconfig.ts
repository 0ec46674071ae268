/** Finds the tsconfig or jsconfig that includes a file, and reads its module resolution options. */
import { parse } from 'jsonc-parser';
import picomatch from 'picomatch';
import { memoize } from '../../../util/collections.js';
import { getBaseName, getDirectory, isInside, joinPath, listAncestorDirectories } from '../../../util/paths.js';
import type { ModuleHost } from '../language.js';

/**
 * The module resolution options of one tsconfig or jsconfig. Paths are relative to the repository root, except for the
 * targets of `paths`, which may start with `${configDir}`.
 */
export interface TsconfigProject {
  path: string;
  directory: string;
  baseUrl?: string;
  /** The `paths` compiler option. Its targets are relative to `baseUrl`, or else to `pathsDirectory`. */
  paths?: Record<string, string[]>;
  pathsDirectory?: string;
  outDir?: string;
  rootDir?: string;
  rootDirs?: string[];
  moduleSuffixes?: string[];
  include?: string[];
  references: string[];
}

const CONFIG_DIR = '${configDir}';
const MAX_EXTENDS_DEPTH = 16;

export function readJson(host: ModuleHost, path: string): Record<string, unknown> | undefined {
  const text = host.read(path);
  const value = text === undefined ? undefined : parse(text, [], { allowTrailingComma: true });
  return isRecord(value) ? value : undefined;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

export function toStringList(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

/**
 * Returns a function that maps a file to its project. `findPackageDirectory` locates a workspace package that a config
 * extends. Installed packages are never read.
 */
export function createProjectFinder(
  host: ModuleHost,
  findPackageDirectory: (specifier: string, from: string) => string | undefined,
): (path: string) => TsconfigProject | undefined {
  const findExistingJson = (...paths: string[]) =>
    paths.find((path) => path.endsWith('.json') && host.read(path) !== undefined);
  const resolveConfigPath = (path: string | undefined) =>
    path === undefined ? undefined : findExistingJson(path, `${path}.json`, joinPath(path, 'tsconfig.json'));

  function readProject(path: string, leafDirectory: string, depth: number): TsconfigProject {
    const json = readJson(host, path) ?? {};
    const directory = getDirectory(path);
    const resolveOptionPath = (value: string) =>
      value.startsWith(CONFIG_DIR)
        ? joinPath(leafDirectory, `.${value.slice(CONFIG_DIR.length)}`)
        : joinPath(directory, value);
    const bases = toStringList(depth < MAX_EXTENDS_DEPTH && json.extends).flatMap(
      (name) =>
        resolveConfigPath(name.startsWith('.') ? resolveOptionPath(name) : findPackageDirectory(name, path)) ?? [],
    );
    const project: TsconfigProject = Object.assign(
      {},
      ...bases.map((base) => readProject(base, leafDirectory, depth + 1)),
    );
    const options = isRecord(json.compilerOptions) ? json.compilerOptions : {};
    for (const key of ['baseUrl', 'outDir', 'rootDir'] as const)
      for (const value of toStringList(options[key])) project[key] = resolveOptionPath(value);
    if (options.rootDirs) project.rootDirs = toStringList(options.rootDirs).map(resolveOptionPath);
    if (toStringList(options.moduleSuffixes).length > 0) project.moduleSuffixes = toStringList(options.moduleSuffixes);
    if (isRecord(options.paths)) {
      project.paths = Object.fromEntries(
        Object.entries(options.paths).map(([pattern, targets]) => [pattern, toStringList(targets)]),
      );
      project.pathsDirectory = directory;
    }
    if (json.include || json.files)
      project.include = [...toStringList(json.include), ...toStringList(json.files)].map(resolveOptionPath);
    const references = [json.references]
      .flat()
      .flatMap((reference) => (isRecord(reference) ? toStringList(reference.path) : []));
    return {
      ...project,
      path,
      directory,
      references: references.flatMap((reference) => resolveConfigPath(resolveOptionPath(reference)) ?? []),
    };
  }

  const loadProject = memoize((path: string) => readProject(path, getDirectory(path), 0));
  const getIncludeMatcher = memoize((project: TsconfigProject) => {
    const globs = (project.include ?? [project.directory]).map((pattern) =>
      /[*?]/.test(pattern)
        ? // A last segment without an extension or a wildcard is a directory.
          picomatch(/[.*?]/.test(getBaseName(pattern)) ? pattern : `${pattern}/**`, { dot: true })
        : (path: string) => path === pattern || isInside(path, pattern),
    );
    return (path: string) => globs.some((matches) => matches(path));
  });
  const manifests = new Set(host.manifests);
  const listEnclosingProjects = memoize((directory: string): TsconfigProject[] => {
    const configs = listAncestorDirectories(joinPath(directory, '_')).flatMap((ancestor) =>
      ['tsconfig.json', 'jsconfig.json'].map((name) => joinPath(ancestor, name)),
    );
    return configs
      .filter((path) => manifests.has(path))
      .map(loadProject)
      .flatMap((project) => [project, ...project.references.map(loadProject)]);
  });
  return memoize((path: string) => {
    const projects = listEnclosingProjects(getDirectory(path));
    return projects.find((project) => getIncludeMatcher(project)(path)) ?? projects[0];
  });
}

/**
 * Returns the candidate paths for `specifier` under `paths` and `baseUrl`. `isAlias` is true if a `paths` pattern with
 * a prefix maps it outside `node_modules`.
 */
export function applyPathMappings(
  { paths = {}, baseUrl, pathsDirectory = '', directory }: TsconfigProject,
  specifier: string,
): { candidates: string[]; isAlias: boolean } {
  const matches = Object.keys(paths).filter((pattern) => {
    const [prefix, suffix] = pattern.split('*') as [string, string?];
    return suffix === undefined
      ? pattern === specifier
      : specifier.startsWith(prefix) && specifier.slice(prefix.length).endsWith(suffix);
  });
  const best = matches.includes(specifier) ? specifier : matches.sort((a, b) => b.indexOf('*') - a.indexOf('*'))[0];
  const [prefix = '', suffix = ''] = best?.split('*') ?? [];
  const wildcardMatch = specifier.slice(prefix.length, specifier.length - suffix.length);
  const mapped = (best === undefined ? [] : paths[best]!).map((target) => {
    const substituted = target.replace('*', () => wildcardMatch);
    return substituted.startsWith(CONFIG_DIR)
      ? joinPath(directory, `.${substituted.slice(CONFIG_DIR.length)}`)
      : joinPath(baseUrl ?? pathsDirectory, substituted);
  });
  return {
    candidates: baseUrl === undefined ? mapped : [...mapped, joinPath(baseUrl, specifier)],
    isAlias: prefix !== '' && !mapped.some((path) => path.includes('node_modules')),
  };
}

/** Returns the equivalent of `path` under each of the other `rootDirs`. */
export function listMergedPaths(project: TsconfigProject | undefined, path: string): string[] {
  const roots = project?.rootDirs ?? [];
  const [containingRoot] = roots.filter((root) => isInside(path, root)).sort((a, b) => b.length - a.length);
  return containingRoot === undefined
    ? []
    : roots.flatMap((root) =>
        root === containingRoot ? [] : joinPath(root, `./${path.slice(containingRoot.length)}`),
      );
}
