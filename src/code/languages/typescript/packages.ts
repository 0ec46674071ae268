/** Indexes the repository's npm packages, and resolves the entry points in their manifests. */
import { exports as resolveExports, imports as resolveImports } from 'resolve.exports';
import { deduplicateItems, groupBy, memoize } from '../../../util/collections.js';
import { getBaseName, getDirectory, isInside, joinPath, listAncestorDirectories } from '../../../util/paths.js';
import type { ModuleHost } from '../language.js';
import { isRecord, readJson, toStringList } from './tsconfig.js';

export interface NpmPackage {
  directory: string;
  name: string | undefined;
  manifest: Record<string, unknown>;
}

const CONDITION_SETS = [
  ['source', 'development', 'import', 'node'],
  ['require', 'node'],
  ['browser', 'import'],
  ['types', 'import'],
];
const KNOWN_CONDITION =
  /^([.#].*|import|require|default|types(@.*)?|node.*|browser|module.*|production|deno|bun|worker.*|edge-.*|react-.*|electron)$/;
const TYPESCRIPT_SOURCE = /(?<!\.d)\.[cm]?tsx?$/;
/**
 * Matches test and example directories. A package in a matching directory may have the name of a production package, so
 * it resolves only through an explicit dependency.
 */
const SAMPLE_DIRECTORY =
  /(^|\/)(tests?|__tests__|fixtures?|__fixtures__|__mocks__|examples?|templates?|playgrounds?|benchmarks?)\//;
/** Matches a version range that installs from a registry or URL, never from a workspace package. */
const REMOTE_SOURCE = /^(npm|jsr|https?|git(\+\w+)?|github|gitlab|bitbucket):|^[\w-]+\/[\w.-]+(#|$)/;
export const DENO_CONFIG = /(^|\/)deno\.jsonc?$/;

export function splitSpecifier(specifier: string): { name: string; subpath: string } {
  const name = /^(@[^/]*\/)?[^/]*/.exec(specifier)![0];
  return { name, subpath: `.${specifier.slice(name.length)}` };
}

function listCustomConditions(map: unknown): string[] {
  return Object.entries(isRecord(map) ? map : {}).flatMap(([key, nestedMap]) => [
    ...(KNOWN_CONDITION.test(key) ? [] : [key]),
    ...listCustomConditions(nestedMap),
  ]);
}

/** Returns every target of `subpath` under any common condition. A `#name` subpath is resolved through `imports`. */
export function listEntryPoints({ manifest }: NpmPackage, subpath: string): string[] {
  const isInternal = subpath.startsWith('#');
  const resolveSubpathWithConditions = (conditions: string[]): string[] => {
    try {
      return (
        (isInternal ? resolveImports : resolveExports)({ name: '', ...manifest }, subpath, {
          conditions,
          unsafe: true,
        }) ?? []
      );
    } catch {
      // The manifest has no such subpath under these conditions.
      return [];
    }
  };
  // Projects use custom conditions to resolve to their sources without a build.
  const custom = resolveSubpathWithConditions([
    'import',
    ...listCustomConditions(isInternal ? manifest.imports : manifest.exports),
  ]);
  const mapped = [
    ...custom.filter((path) => TYPESCRIPT_SOURCE.test(path)),
    ...CONDITION_SETS.flatMap(resolveSubpathWithConditions),
    ...custom,
  ];
  const legacy =
    subpath === '.'
      ? [...toStringList([manifest.source, manifest.module, manifest.main, manifest.types]), './index']
      : [subpath];
  return deduplicateItems([...mapped, ...(isInternal ? [] : legacy)]);
}

/** Returns the version range that the manifest declares for the dependency `name`. */
export function findVersionRange({ manifest }: NpmPackage, name: string): string | undefined {
  const lists = [
    manifest.dependencies,
    manifest.devDependencies,
    manifest.peerDependencies,
    manifest.optionalDependencies,
  ];
  return toStringList(lists.filter(isRecord).map((list) => list[name]))[0];
}

/**
 * Whether the package's major version differs from the major version in `range`, in which case package managers install
 * from the registry. Version 0.0.0 is a placeholder and matches any range.
 */
function hasOtherMajorVersion({ manifest }: NpmPackage, range: string): boolean {
  const required = /^[~^]?(\d+)[\w.-]*$/.exec(range)?.[1];
  const actual = /^(?!0\.0\.0)\d+/.exec(toStringList(manifest.version)[0] ?? '')?.[0];
  return required !== undefined && actual !== undefined && required !== actual;
}

export class PackageIndex {
  readonly #byDirectory = new Map<string, NpmPackage>();
  readonly #byName: Map<string | undefined, NpmPackage[]>;
  readonly #listAncestorPackages = memoize((directory: string) =>
    listAncestorDirectories(joinPath(directory, '_')).flatMap((ancestor) => this.#byDirectory.get(ancestor) ?? []),
  );

  constructor(host: ModuleHost) {
    // In one directory `package.json` sorts after `deno.json`, and so replaces it.
    for (const path of host.manifests.filter(
      (candidate) => getBaseName(candidate) === 'package.json' || DENO_CONFIG.test(candidate),
    )) {
      const manifest = readJson(host, path) ?? {};
      if (DENO_CONFIG.test(path) && !manifest.name) continue;
      this.#byDirectory.set(getDirectory(path), {
        directory: getDirectory(path),
        name: toStringList(manifest.name)[0],
        manifest,
      });
    }
    this.#byName = groupBy(this.#byDirectory.values(), ({ name }) => name);
  }

  getByDirectory(directory: string): NpmPackage | undefined {
    return this.#byDirectory.get(directory);
  }

  /** Returns the packages that contain `path`, nearest first. */
  listEnclosing(path: string): NpmPackage[] {
    return this.#listAncestorPackages(getDirectory(path));
  }

  /** Returns the workspace package that `name` resolves to from the file `from`, if any. */
  findByName(name: string, from: string): NpmPackage | undefined {
    const dependent = this.listEnclosing(from).find((candidate) => findVersionRange(candidate, name) !== undefined);
    const range = (dependent && findVersionRange(dependent, name)) ?? '';
    const linkedPath = /^(?:(?:file|link|portal):|(?:workspace:)?(?=\.\.?\/))(.*)/.exec(range)?.[1];
    if (linkedPath !== undefined) return this.getByDirectory(joinPath(dependent!.directory, linkedPath));
    if (REMOTE_SOURCE.test(range)) return undefined;
    const realName = /^workspace:(@?[^@]+)@/.exec(range)?.[1] ?? name;
    const candidates = (this.#byName.get(realName) ?? []).filter(
      (candidate) => !hasOtherMajorVersion(candidate, range),
    );
    return (
      candidates.findLast(({ directory }) => isInside(from, directory)) ??
      candidates.find(({ directory }) => !SAMPLE_DIRECTORY.test(`${directory}/`)) ??
      (range.startsWith('workspace:') ? candidates[0] : undefined)
    );
  }
}
