/** Resolves a path from an import or a manifest to a source file. */
import { memoize } from '../../../util/collections.js';
import { isInside, joinPath } from '../../../util/paths.js';
import type { ModuleHost } from '../language.js';
import { listEntryPoints, type NpmPackage, type PackageIndex } from './packages.js';
import type { TsconfigProject } from './tsconfig.js';

const SCRIPT_EXTENSION = /(\.d)?\.([cm]?)[jt]sx?$/;
const EXTENSION_SEARCH_ORDER = [
  '.ts',
  '.tsx',
  '.js',
  '.jsx',
  '.d.ts',
  '.mjs',
  '.cjs',
  '.mts',
  '.cts',
  '.vue',
  '.svelte',
];
const BUILD_DIRECTORY = /^(dist|build|lib|out|esm?|cjs|umd|types|typings|\.output)([-.][\w-]+)?$/;

export type SourceFinder = ReturnType<typeof createSourceFinder>;

/** Creates the source file lookup. `suffixes` are the `moduleSuffixes` of the importing project. */
export function createSourceFinder(
  host: ModuleHost,
  packages: PackageIndex,
  findProject: (path: string) => TsconfigProject | undefined,
  suffixes: string[],
) {
  function findFileWithExtension(stem: string, extensions: string[]): string | undefined {
    for (const extension of extensions)
      for (const suffix of suffixes) if (host.sources.has(stem + suffix + extension)) return stem + suffix + extension;
    return undefined;
  }

  /** Resolves `path` to a source file. `./a.js` resolves to `a.ts` first, as in the TypeScript compiler. */
  function resolveFile(path: string): string | undefined {
    const match = SCRIPT_EXTENSION.exec(path);
    const exact = match
      ? findFileWithExtension(path.slice(0, match.index), [
          `.${match[2]}ts`,
          '.tsx',
          match[0],
          '.jsx',
          `.d.${match[2]}ts`,
        ])
      : host.sources.has(path) && path;
    return exact || findFileWithExtension(path, EXTENSION_SEARCH_ORDER);
  }

  function resolveFileOrDirectory(path: string, isDirectory = false): string | undefined {
    const file = isDirectory ? undefined : resolveFile(path);
    const directoryPackage = packages.getByDirectory(path);
    return (
      file ?? (directoryPackage && resolvePackageSubpath(directoryPackage, '.')) ?? resolveFile(joinPath(path, 'index'))
    );
  }

  /** Maps the build output `target` to its source file, whether or not the output exists. */
  function findOriginalSource({ directory }: NpmPackage, target: string): string | undefined {
    const path = joinPath(directory, target);
    const stem = path.replace(SCRIPT_EXTENSION, '');
    const { outDir, rootDir = joinPath(directory, 'src') } = findProject(joinPath(directory, 'src/index.ts')) ?? {};
    const candidates = outDir && isInside(stem, outDir) ? [joinPath(rootDir, stem.slice(outDir.length + 1))] : [];
    const segments = joinPath(target).replace(SCRIPT_EXTENSION, '').split('/');
    while (segments.length > 1 && BUILD_DIRECTORY.test(segments[0]!)) {
      segments.shift();
      candidates.push(joinPath(directory, 'src', ...segments), joinPath(directory, ...segments));
    }
    const resolveFileOrIndex = (candidate: string) =>
      resolveFile(candidate) ?? resolveFile(joinPath(candidate, 'index'));
    const direct = resolveFileOrIndex(path);
    const isBuildOutput = direct !== undefined && /(^|\/)(dist|build|out)\//.test(joinPath(target));
    return (
      (isBuildOutput ? undefined : direct) ??
      [...candidates, joinPath(directory, 'src', ...segments)].map(resolveFileOrIndex).find(Boolean) ??
      direct
    );
  }

  function resolvePackageSubpath(owner: NpmPackage, subpath: string): string | undefined {
    for (const target of listEntryPoints(owner, subpath)) {
      const source = findOriginalSource(owner, target);
      if (source) return source;
    }
    return undefined;
  }

  /** Like `resolveFileOrDirectory`, but also maps a path in a package's build output to its source file. */
  function findSource(path: string, isDirectory: boolean): string | undefined {
    const owner = packages.listEnclosing(path)[0];
    const isBuildOutput =
      owner && BUILD_DIRECTORY.test(path.slice(owner.directory.length).split('/').find(Boolean) ?? '');
    return (
      resolveFileOrDirectory(path, isDirectory) ??
      (isBuildOutput ? findOriginalSource(owner, `./${path.slice(owner.directory.length)}`) : undefined)
    );
  }

  return {
    resolveFileOrDirectory,
    findOriginalSource,
    resolveInPackage: resolvePackageSubpath,
    findAtPath: memoize((path: string) => findSource(path, false)),
    findInDirectory: memoize((path: string) => findSource(path, true)),
  };
}
