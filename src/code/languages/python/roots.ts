/** Infers the root directories of absolute imports from manifests and the directory layout. */
import { deduplicateItems, memoize } from '../../../util/collections.js';
import { getBaseName, getDirectory, isInside, joinPath, listAncestorDirectories } from '../../../util/paths.js';
import type { ModuleHost } from '../language.js';

/**
 * The source directory settings of setuptools, Poetry, Hatch, PDM, uv, maturin, pytest and the type checkers. They have
 * the same syntax in TOML, INI files and `setup.py`.
 */
const SOURCE_SETTING =
  /\b(?:where|from|module-root|python-source|sources|pythonpath|mypy_path|extraPaths)\s*=\s*(\[[^\]]*\]|\{[^}]*\}|.*(?:\n[ \t]+\S.*)*)/g;
/** Matches the `package-dir` setting as an inline table or dictionary, a TOML table, or the lines of an INI value. */
const PACKAGE_DIR_SETTING = /\bpackage[-_]dir(?:\s*=\s*(\{[^}]*\}|.*(?:\n[ \t]+(?![ \t]).*)*)|\]([^[]*))/g;
const PACKAGE_DIR_ENTRY = /(?<![\w.])([\w.]*)["']?[ \t]*[=:][ \t]*["']?([\w./-]+)/g;
const SAMPLE_DIRECTORY = /(^|\/)(tests?|fixtures?|testdata|examples?|samples?|templates?|docs?)(\/|$)/;

/** Returns the directory of each package in `package-dir`. The empty name applies to all packages. */
function readPackageDirectories(manifest: string): [name: string, directory: string][] {
  return [...manifest.replace(/^[ \t]*#.*/gm, '').matchAll(PACKAGE_DIR_SETTING)].flatMap(([, inline, table]) => {
    const entries = (inline ?? table!).replace(/^(?=["'][\w./-]+["']|[\w./-]+$)/, inline === undefined ? '' : '=');
    return [...entries.matchAll(PACKAGE_DIR_ENTRY)].map(([, name, directory]): [string, string] => [name!, directory!]);
  });
}

export class ImportRoots {
  /** Every directory that contains a source file, at any depth. */
  readonly directories = new Set<string>();
  /** The roots of all projects, plus each `src`, `lib` or `python` directory that contains a top-level package. */
  readonly sharedRoots: string[];
  readonly #mappedPackages: { name: string; directory: string; project: string }[] = [];
  readonly #rootsByProject = new Map<string, string[]>();

  constructor(private readonly host: ModuleHost) {
    for (const directory of deduplicateItems([...host.sources.keys()].map(getDirectory)))
      for (const ancestor of listAncestorDirectories(joinPath(directory, '_'))) this.directories.add(ancestor);
    this.#addProject('', '');
    for (const path of host.manifests)
      this.#addProject(getDirectory(path), getBaseName(path) === 'manage.py' ? '' : (host.read(path) ?? ''));
    const topLevelPackageParents = [...this.directories]
      .filter(
        (directory) => directory !== '' && this.isPackage(directory) && !this.isInPackage(getDirectory(directory)),
      )
      .map(getDirectory)
      .filter((directory) => /(^|\/)(src|lib|python)$/.test(directory));
    this.sharedRoots = deduplicateItems([
      ...[...this.#rootsByProject.values()].flat(),
      ...topLevelPackageParents,
    ]).filter((directory) => !SAMPLE_DIRECTORY.test(directory));
  }

  /** Returns the roots of the projects that enclose `directory`, innermost first. */
  readonly listProjectRoots = memoize((directory: string) =>
    listAncestorDirectories(joinPath(directory, '_')).flatMap((ancestor) => this.#rootsByProject.get(ancestor) ?? []),
  );

  /**
   * Returns the roots to search for an import in `directory`, in order. Directories that a script or test may run from
   * follow the project roots.
   */
  readonly listSearchRoots = memoize((directory: string) => [
    ...(this.isInPackage(directory) ? [] : [directory]),
    ...this.listProjectRoots(directory),
    ...listAncestorDirectories(joinPath(directory, '_')).filter((ancestor) => !this.isPackage(ancestor)),
    ...this.sharedRoots,
  ]);

  readonly isPackage = memoize((directory: string) =>
    ['__init__.py', '__init__.pyi'].some((name) => this.host.sources.has(joinPath(directory, name))),
  );

  isInPackage(directory: string): boolean {
    return listAncestorDirectories(joinPath(directory, '_')).some(
      (ancestor) => ancestor !== '' && this.isPackage(ancestor),
    );
  }

  /**
   * Returns the extensionless path that setuptools' `package-dir` maps `dottedName` to. The longest package name takes
   * precedence.
   */
  findMappedStem(dottedName: string, from: string): string | undefined {
    const [best] = this.#mappedPackages
      .filter(
        ({ name, project }) =>
          `${dottedName}.`.startsWith(`${name}.`) && (isInside(from, project) || !SAMPLE_DIRECTORY.test(project)),
      )
      .sort(
        (a, b) =>
          Number(isInside(from, b.project)) - Number(isInside(from, a.project)) || b.name.length - a.name.length,
      );
    return best && joinPath(best.directory, `.${dottedName.slice(best.name.length).replaceAll('.', '/')}`);
  }

  #addProject(projectDirectory: string, manifest: string): void {
    const configuredPaths = [...manifest.matchAll(SOURCE_SETTING)].flatMap(
      (match) => match[1]!.match(/[\w./-]+/g) ?? [],
    );
    for (const [name, directory] of readPackageDirectories(manifest)) {
      if (name === '') configuredPaths.push(directory);
      else
        this.#mappedPackages.push({
          name,
          directory: joinPath(projectDirectory, directory),
          project: projectDirectory,
        });
    }
    const configuredRoots = configuredPaths
      .map((path) => joinPath(projectDirectory, path).replace(/\/$/, ''))
      .filter((root) => !this.isPackage(root));
    const roots = [
      ...configuredRoots,
      ...(this.#rootsByProject.get(projectDirectory) ?? []),
      projectDirectory,
      joinPath(projectDirectory, 'src'),
    ];
    this.#rootsByProject.set(
      projectDirectory,
      deduplicateItems(roots).filter((root) => this.directories.has(root)),
    );
  }
}
