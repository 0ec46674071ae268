/** Maps each `mod name;` to its file, and so each file to its parent module and crate root. */

import { getOrAdd } from '../../../util/collections.js';
import { getBaseName, getDirectory, joinPath } from '../../../util/paths.js';
import type { ImportFact } from '../../facts/facts.js';
import type { ModuleHost } from '../language.js';
import { MODULE_PREFIX } from './specifiers.js';

const CONVENTIONAL_CRATE_ROOT = /(^|\/)(lib|main|build|(bin|tests|benches|examples)\/[^/]+)\.rs$/;

export class ModuleTree {
  readonly #host: ModuleHost;
  readonly #parents = new Map<string, string>();
  /** Maps a file to its child module files, keyed by relative module path. */
  readonly #children = new Map<string, Map<string, string>>();

  /** A file that several crates include is assigned to the first such crate in `roots`. */
  constructor(host: ModuleHost, roots: string[]) {
    this.#host = host;
    const files = [...host.sources.keys()];
    const crateRoots = new Set([...roots, ...files.filter((path) => CONVENTIONAL_CRATE_ROOT.test(path))]);
    for (const start of [...crateRoots, ...files]) {
      if (!host.sources.has(start) || this.#children.has(start)) continue;
      const pending = [start];
      for (const file of pending) pending.push(...this.#addDeclaredChildren(file));
    }
    // If no `mod` declares a file, as when a macro generates the declaration, its parent is inferred from its path.
    for (const file of files) if (!this.#parents.has(file) && !crateRoots.has(file)) this.#inferParentFromPath(file);
  }

  getParent(file: string): string | undefined {
    return this.#parents.get(file);
  }

  getRoot(file: string): string {
    let root = file;
    while (this.#parents.has(root)) root = this.#parents.get(root)!;
    return root;
  }

  getChild(file: string, path: string): string | undefined {
    return this.#children.get(file)?.get(path);
  }

  /**
   * Returns the file that a `mod` declaration in `from` refers to. The submodules of a crate root, a `mod.rs` or a
   * `#[path]` file are in the same directory as that file. The submodules of any other file are in the subdirectory
   * with the file's stem as its name.
   */
  resolveModuleFile({ specifier, member }: ImportFact, from: string): string | undefined {
    const segments = specifier.slice(MODULE_PREFIX.length).split('::');
    const name = segments.pop()!;
    const currentDirectory = getDirectory(from);
    const subdirectory = from.slice(0, -'.rs'.length);
    const prefersCurrentDirectory =
      (member && segments.length === 0) || (CONVENTIONAL_CRATE_ROOT.test(from) && !this.#parents.has(from));
    const names = member ? [member] : [`${name}.rs`, `${name}/mod.rs`];
    return (prefersCurrentDirectory ? [currentDirectory, subdirectory] : [subdirectory, currentDirectory])
      .flatMap((directory) => names.map((file) => joinPath(directory, ...segments, file)))
      .find((path) => path !== from && this.#host.sources.has(path));
  }

  #addChild(parent: string, path: string, child: string): void {
    const children = getOrAdd(this.#children, parent, () => new Map());
    if (!children.has(path)) children.set(path, child);
    if (!this.#parents.has(child) && this.getRoot(parent) !== child) this.#parents.set(child, parent);
  }

  #addDeclaredChildren(file: string): string[] {
    if (this.#children.has(file)) return [];
    this.#children.set(file, new Map());
    return this.#host.sources.get(file)!.imports.flatMap((fact) => {
      const child = fact.specifier.startsWith(MODULE_PREFIX) ? this.resolveModuleFile(fact, file) : undefined;
      if (child) this.#addChild(file, fact.specifier.slice(MODULE_PREFIX.length), child);
      return child ?? [];
    });
  }

  #inferParentFromPath(file: string): void {
    const module = file.replace(/(\/mod)?\.rs$/, '');
    const directory = getDirectory(module);
    const parent = [
      `${directory}.rs`,
      ...['mod.rs', 'lib.rs', 'main.rs'].map((name) => joinPath(directory, name)),
    ].find((path) => path !== file && this.#host.sources.has(path));
    if (parent) this.#addChild(parent, getBaseName(module), file);
  }
}
