/** Resolves a path, a `mod` declaration or a macro name to a source file or an external crate. */
import { appendValueToGroup } from '../../../util/collections.js';
import { listAncestorDirectories } from '../../../util/paths.js';
import type { ImportResolution, ModuleHost, ModuleResolver } from '../language.js';
import { readPackages } from './cargo.js';
import { ModuleTree } from './module-tree.js';
import { MACRO_DEFINITION, MACRO_USE, MODULE_PREFIX } from './specifiers.js';

const STANDARD_CRATES = new Set(['std', 'core', 'alloc', 'proc_macro']);

function indexMacroDefinitions({ sources }: ModuleHost): Map<string, string[]> {
  const filesByMacro = new Map<string, string[]>();
  for (const [path, { imports }] of sources)
    for (const { specifier, member } of imports)
      if (specifier === MACRO_DEFINITION) appendValueToGroup(filesByMacro, member!, path);
  return filesByMacro;
}

export function createModuleResolver(host: ModuleHost): ModuleResolver {
  const packages = readPackages(host);
  const packageList = [...packages.values()];
  const tree = new ModuleTree(host, [
    ...packageList.map(({ libraryRoot }) => libraryRoot),
    ...packageList.flatMap(({ roots }) => roots),
  ]);
  const filesByMacro = indexMacroDefinitions(host);
  const findPackage = (file: string) =>
    packages.get(listAncestorDirectories(tree.getRoot(file)).find((directory) => packages.has(directory))!);
  const toFileResolution = (file: string | undefined) => (file && host.sources.has(file) ? { file } : undefined);

  /**
   * Resolves the crate `name`. Every external crate uses the stubs, because its `Result`, `Mutex` and map types behave
   * like the standard library types.
   */
  function resolveCrate(name: string, from: string): ImportResolution | undefined {
    const crate = STANDARD_CRATES.has(name) ? { external: 'std' } : findPackage(from)?.crates.get(name);
    if (crate && 'external' in crate) return { external: crate.external, isStandard: true };
    return toFileResolution(crate && packages.get(crate.directory)?.libraryRoot);
  }

  /**
   * Resolves the macro `name` to its defining file. A macro is visible in descendant and later modules, and in
   * dependent crates.
   */
  function resolveMacro(name: string, from: string): ImportResolution | undefined {
    const files = filesByMacro.get(name);
    if (!files) return undefined;
    for (let ancestor: string | undefined = from; ancestor; ancestor = tree.getParent(ancestor)) {
      const closestFile =
        files.find((file) => file === ancestor) ?? files.find((file) => tree.getParent(file) === ancestor);
      if (closestFile) return { file: closestFile };
    }
    const dependencyRoots = [...(findPackage(from)?.crates.values() ?? [])].flatMap((crate) =>
      'directory' in crate ? (packages.get(crate.directory)?.libraryRoot ?? []) : [],
    );
    const visibleFiles = files.filter((file) => [tree.getRoot(from), ...dependencyRoots].includes(tree.getRoot(file)));
    return visibleFiles.length === 1 ? { file: visibleFiles[0]! } : undefined;
  }

  /** Resolves to the file of the last module in `segments` that is not inline. */
  function resolveSegments(start: string, segments: string[]): ImportResolution {
    let file = start;
    let inlinePrefix = '';
    for (const segment of segments) {
      const next = segment === 'super' ? tree.getParent(file) : tree.getChild(file, inlinePrefix + segment);
      [file, inlinePrefix] = next ? [next, ''] : [file, `${inlinePrefix}${segment}::`];
    }
    return { file };
  }

  function resolvePath([first, ...rest]: string[], from: string, isExplicit: boolean): ImportResolution | undefined {
    if (first === 'crate') return resolveSegments(tree.getRoot(from), rest);
    if (first === 'self') return resolveSegments(from, rest);
    if (first === 'super') return tree.getParent(from) ? resolveSegments(from, [first, ...rest]) : undefined;
    if (isExplicit && tree.getChild(from, first!)) return resolveSegments(from, [first!, ...rest]);
    const crate = resolveCrate(first!, from);
    if (crate || !isExplicit) return crate && 'file' in crate ? resolveSegments(crate.file, rest) : crate;
    // Before the 2018 edition, paths were relative to the crate root. Any other path starts with a name in scope.
    return tree.getChild(tree.getRoot(from), first!)
      ? resolveSegments(tree.getRoot(from), [first!, ...rest])
      : { file: from };
  }

  return {
    resolve(fact, from) {
      const { specifier, member, kind } = fact;
      if (specifier.startsWith(MODULE_PREFIX)) return toFileResolution(tree.resolveModuleFile(fact, from));
      if (specifier === MACRO_USE) return resolveMacro(member!, from);
      return specifier === MACRO_DEFINITION ? undefined : resolvePath(specifier.split('::'), from, kind !== 'implied');
    },
    canAccessPrivate(file, from) {
      let module: string | undefined = from;
      while (module !== undefined && module !== file) module = tree.getParent(module);
      return module === file;
    },
    resolveSubmodule: (parent, name) =>
      'file' in parent && name.endsWith('::')
        ? toFileResolution(tree.getChild(parent.file, name.slice(0, -2)))
        : undefined,
  };
}
