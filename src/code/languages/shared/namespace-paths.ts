/** Infers the directory of a namespace from the source files of related namespaces. */
import { memoize } from '../../../util/collections.js';
import { getDirectory, joinPath } from '../../../util/paths.js';
import type { ModuleHost } from '../language.js';

/**
 * Returns a function that maps a dotted namespace to its candidate directories, derived from the nearest ancestor
 * namespace with a known directory. An ancestor with fewer than `minSegments` segments is shared with unrelated
 * projects, and is ignored.
 */
export function createNamespaceLocator({ sources }: ModuleHost): (namespace: string, minSegments: number) => string[] {
  const listDirectories = memoize((namespace: string) => {
    const directories = new Set<string>();
    for (const [path, { namespace: declared }] of sources) {
      if (!`${declared}.`.startsWith(`${namespace}.`)) continue;
      const suffix = declared!.slice(namespace.length).replaceAll('.', '/');
      const directory = `/${getDirectory(path)}`;
      if (directory.endsWith(suffix)) directories.add(directory.slice(1, directory.length - suffix.length));
    }
    return [...directories];
  });
  return (namespace, minSegments) => {
    const segments = namespace.split('.');
    for (let count = segments.length; count >= minSegments; count--) {
      const directories = listDirectories(segments.slice(0, count).join('.'));
      if (directories.length > 0) return directories.map((directory) => joinPath(directory, ...segments.slice(count)));
    }
    return [];
  };
}
