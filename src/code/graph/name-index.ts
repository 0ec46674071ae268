/** Finds definitions by name, decoding only the files that define that name. */
import { appendValueToGroup, getOrAdd } from '../../util/collections.js';
import { hasDefinedName, listDefinedNames } from '../facts/defined-names.js';
import type { Definition, SourceFile } from './source-file.js';

/** Up to this number of queried names, scanning the file summaries is faster than building an index. */
const SCANS_BEFORE_INDEXING = 20;

export class NameIndex {
  readonly #files: SourceFile[];
  readonly #definitionsByName = new Map<string, Definition[]>();
  #extensionIndex: NameIndex | undefined;
  #filesByName: Map<string, SourceFile[]> | undefined;

  constructor(files: SourceFile[]) {
    this.#files = files;
  }

  listNames(): Iterable<string> {
    return this.#getIndex().keys();
  }

  /** Returns definitions in file order, including extensions and hidden definitions. */
  findByName(name: string): Definition[] {
    return (
      this.#definitionsByName.get(name) ??
      getOrAdd(this.#definitionsByName, name, () =>
        this.findDefiningFiles(name).flatMap((file) => file.findDefinitionsByName(name)),
      )
    );
  }

  findExtensions(name: string): Definition[] {
    this.#extensionIndex ??= new NameIndex(this.#files.filter(({ summary }) => summary.hasExtensions));
    return this.#extensionIndex.findByName(name).filter(({ kind }) => kind === 'extension');
  }

  findDefiningFiles(name: string): SourceFile[] {
    if (this.#filesByName || this.#definitionsByName.size >= SCANS_BEFORE_INDEXING)
      return this.#getIndex().get(name) ?? [];
    return this.#files.filter(({ summary }) => hasDefinedName(summary.names, name));
  }

  #getIndex(): Map<string, SourceFile[]> {
    if (this.#filesByName) return this.#filesByName;
    this.#filesByName = new Map();
    for (const file of this.#files) {
      for (const name of listDefinedNames(file.summary.names)) appendValueToGroup(this.#filesByName, name, file);
    }
    return this.#filesByName;
  }
}
