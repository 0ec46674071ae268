/** Indexes the repository's packages and namespaces, and their direct members. */

import { appendValueToGroup, getOrAdd } from '../../util/collections.js';
import { DefinitionFlag } from '../facts/facts.js';
import type { NameIndex } from '../graph/name-index.js';
import type { Definition, SourceFile } from '../graph/source-file.js';
import { getLanguageFamily } from '../languages/language.js';

export function joinNamespace(outer: string, name: string): string {
  return outer === '' ? name : `${outer}.${name}`;
}

export function getParentNamespace(name: string): string {
  return name.slice(0, Math.max(name.lastIndexOf('.'), 0));
}

/** Returns the namespace that directly contains the definition, if any. */
export function getEnclosingNamespace({ parent, file }: Definition): string | undefined {
  if (!parent) return file.entry.namespace;
  const outer =
    parent.kind === 'namespace' || parent.hasFlag(DefinitionFlag.Partial) ? getEnclosingNamespace(parent) : undefined;
  return outer === undefined ? undefined : joinNamespace(outer, parent.name);
}

export class NamespaceIndex {
  /**
   * The files of each namespace, keyed by language family and namespace name. A namespace that contains only other
   * namespaces has no files.
   */
  readonly #files = new Map<string, SourceFile[]>();
  readonly #membersByName = new Map<string, Map<string, Definition[]>>();
  readonly #names: NameIndex;

  constructor(files: SourceFile[], names: NameIndex) {
    this.#names = names;
    for (const file of files) {
      const { namespace } = file.entry;
      if (namespace === undefined) continue;
      const family = getLanguageFamily(file.language);
      for (const name of [
        namespace,
        ...(file.summary.innerNamespaces ?? []).map((inner) => joinNamespace(namespace, inner)),
      ]) {
        appendValueToGroup(this.#files, `${family} ${name}`, file);
        for (let outer = getParentNamespace(name); outer !== ''; outer = getParentNamespace(outer))
          getOrAdd(this.#files, `${family} ${outer}`, () => []);
      }
    }
  }

  /** Returns the files of `namespace`, or undefined if the namespace does not exist. */
  listFiles(family: string, namespace: string): SourceFile[] | undefined {
    return this.#files.get(`${family} ${namespace}`);
  }

  findDefinitions(family: string, namespace: string, name: string): Definition[] | undefined {
    const byNamespace = getOrAdd(this.#membersByName, name, () => {
      const groups = new Map<string, Definition[]>();
      for (const definition of this.#names.findByName(name)) {
        const enclosingNamespace = getEnclosingNamespace(definition);
        const isMember =
          enclosingNamespace !== undefined && definition.kind !== 'extension' && definition.kind !== 'namespace';
        if (isMember && !definition.hasFlag(DefinitionFlag.Private | DefinitionFlag.Local))
          appendValueToGroup(
            groups,
            `${getLanguageFamily(definition.file.language)} ${enclosingNamespace}`,
            definition,
          );
      }
      return groups;
    });
    return byNamespace.size === 0 ? undefined : byNamespace.get(`${family} ${namespace}`);
  }
}
