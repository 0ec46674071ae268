/** Reads Cargo manifests: the crate roots of each package, and the crate name of each dependency. */
import { parse, TomlError } from 'smol-toml';
import { getDirectory, joinPath, listAncestorDirectories } from '../../../util/paths.js';
import type { ModuleHost } from '../language.js';

type CargoDependency = string | { package?: string; path?: string; workspace?: boolean };
type CargoDependencies = Record<string, CargoDependency>;
type DependencyTables = Partial<Record<(typeof DEPENDENCY_TABLES)[number], CargoDependencies>>;
type CargoTarget = { name?: string; path?: string };

interface CargoManifest extends DependencyTables, Partial<Record<(typeof TARGET_TABLES)[number], CargoTarget[]>> {
  package?: { name?: string };
  lib?: CargoTarget;
  target?: Record<string, DependencyTables>;
  workspace?: { dependencies?: CargoDependencies };
  patch?: Record<string, CargoDependencies>;
}

interface CargoPackage {
  directory: string;
  /** The root file of the library crate, which may not exist. */
  libraryRoot: string;
  /** The crate roots, other than `libraryRoot`, that the manifest lists explicitly. */
  roots: string[];
  /**
   * Maps a crate name, as used in code, to the directory of a repository package or the name of an external package.
   */
  crates: Map<string, { directory: string } | { external: string }>;
}

const DEPENDENCY_TABLES = ['dependencies', 'dev-dependencies', 'build-dependencies'] as const;
const TARGET_TABLES = ['bin', 'test', 'bench', 'example'] as const;

function toCrateName(name: unknown): string {
  return String(name).replaceAll('-', '_');
}

/** A manifest that fails to parse, such as a template, is treated as a package with the default layout. */
function readManifest(host: ModuleHost, path: string): CargoManifest {
  try {
    return parse(host.read(path) ?? '') as CargoManifest;
  } catch (error) {
    if (error instanceof TomlError) return { package: {} };
    throw error;
  }
}

function resolveDependencies(directory: string, manifests: Map<string, CargoManifest>): CargoPackage['crates'] {
  const manifest = manifests.get(directory)!;
  const root =
    listAncestorDirectories(joinPath(directory, 'Cargo.toml')).find((ancestor) => manifests.get(ancestor)?.workspace) ??
    directory;
  const { workspace, patch } = manifests.get(root)!;
  const crates: CargoPackage['crates'] = new Map([
    [toCrateName(manifest.lib?.name ?? manifest.package?.name), { directory }],
  ]);
  const tables = [manifest, ...Object.values(manifest.target ?? {})];
  const entries = tables.flatMap((table) => DEPENDENCY_TABLES.flatMap((name) => Object.entries(table[name] ?? {})));
  for (const [key, declaredDependency] of entries) {
    const isInherited = typeof declaredDependency === 'object' && declaredDependency.workspace;
    const dependency = isInherited ? workspace?.dependencies?.[key] : declaredDependency;
    const { package: packageName, path } =
      typeof dependency === 'object' ? dependency : ({} as Exclude<CargoDependency, string>);
    const patched = patch?.['crates-io']?.[packageName ?? key];
    const [base, relative] = path
      ? [isInherited ? root : directory, path]
      : [root, typeof patched === 'object' && patched.path];
    const target = typeof relative === 'string' ? joinPath(base, relative) : undefined;
    if (target === undefined || !manifests.has(target)) crates.set(toCrateName(key), { external: packageName ?? key });
    else crates.set(toCrateName(packageName ? key : (manifests.get(target)!.lib?.name ?? key)), { directory: target });
  }
  return crates;
}

/** Returns the packages, keyed by directory. */
export function readPackages(host: ModuleHost): Map<string, CargoPackage> {
  const manifests = new Map(host.manifests.map((path) => [getDirectory(path), readManifest(host, path)]));
  const packages = new Map<string, CargoPackage>();
  for (const [directory, manifest] of manifests) {
    if (!manifest.package) continue;
    const targets = TARGET_TABLES.flatMap((name) => manifest[name] ?? []);
    packages.set(directory, {
      directory,
      libraryRoot: joinPath(directory, String(manifest.lib?.path ?? 'src/lib.rs')),
      roots: targets.flatMap(({ path }) => (path ? [joinPath(directory, String(path))] : [])),
      crates: resolveDependencies(directory, manifests),
    });
  }
  return packages;
}
