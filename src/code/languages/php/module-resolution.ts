/** Resolves PHP namespaces and includes, using Composer's autoload rules. */
import { parse } from 'jsonc-parser';
import { groupBy, memoize } from '../../../util/collections.js';
import { getDirectory, isInside, joinPath, listAncestorDirectories } from '../../../util/paths.js';
import { listDefinedNames } from '../../facts/defined-names.js';
import type { ImportFact } from '../../facts/facts.js';
import type { ImportResolution, ModuleHost, ModuleResolver } from '../language.js';
import { createProjectDistance } from '../shared/projects.js';

/** The distance added for a file that no autoload rule matches. It exceeds any distance between projects. */
const NOT_AUTOLOADED_PENALTY = 1e9;

interface AutoloadRoot {
  /** The dotted namespace prefix, with a trailing dot. */
  prefix: string;
  directory: string;
}

function readAutoloadRoots(host: ModuleHost, manifest: string): AutoloadRoot[] {
  const json = parse(host.read(manifest) ?? '');
  const rules = [json?.autoload, json?.['autoload-dev']].flatMap((rule) => [rule?.['psr-4'], rule?.['psr-0']]);
  return rules
    .flatMap((rule) => Object.entries(rule ?? {}))
    .flatMap(([prefix, directories]) =>
      [directories].flat().map((directory) => ({
        prefix: prefix.replaceAll('\\', '.'),
        directory: joinPath(getDirectory(manifest), String(directory)),
      })),
    );
}

export function createModuleResolver(host: ModuleHost): ModuleResolver {
  const declared = [...host.sources.values()].flatMap(({ namespace = '', innerNamespaces = [], names }) =>
    [namespace, ...innerNamespaces].map((name) => ({ name, names })),
  );
  const namespaces = groupBy(declared, ({ name }) => name);
  const getNamespaceNames = memoize(
    (name: string) => new Set(namespaces.get(name)?.flatMap(({ names }) => listDefinedNames(names))),
  );
  const roots = host.manifests.flatMap((manifest) => readAutoloadRoots(host, manifest));
  const isAutoloaded = memoize((path: string) =>
    roots.some(
      ({ prefix, directory }) =>
        isInside(path, directory) && `${host.sources.get(path)!.namespace}.`.startsWith(prefix),
    ),
  );
  const getProjectDistance = createProjectDistance(host.manifests, () => []);

  function resolveInclude(specifier: string, from: string): ImportResolution | undefined {
    if (/(^|\/)vendor\//.test(specifier)) return { external: 'composer' };
    const directories = specifier.startsWith('.') ? [getDirectory(from)] : listAncestorDirectories(from);
    const file = directories.map((directory) => joinPath(directory, specifier)).find((path) => host.sources.has(path));
    return file === undefined ? undefined : { file };
  }

  function resolveImport({ specifier, member }: ImportFact, from: string): ImportResolution | undefined {
    if (member === undefined) return resolveInclude(specifier, from);
    if (getNamespaceNames(specifier).has(member)) return { namespace: specifier };
    const qualifiedName = specifier ? `${specifier}.${member}` : member;
    if (namespaces.has(qualifiedName)) return { namespace: qualifiedName };
    return { external: specifier.split('.', 2).join('\\') || 'php' };
  }

  return {
    resolve: resolveImport,
    locateNonSource(fact, from) {
      const { specifier, member } = fact;
      const resolution = resolveImport(fact, from);
      if (!resolution) return [joinPath(getDirectory(from), specifier)];
      if (member === undefined || !('external' in resolution)) return [];
      const name = `${specifier}.${member}`;
      return roots
        .filter(({ prefix }) => prefix !== '' && name.startsWith(prefix))
        .map(({ prefix, directory }) => joinPath(directory, `${name.slice(prefix.length).replaceAll('.', '/')}.php`));
    },
    // Among classes of the same name, Composer loads the one that its autoload rules match.
    getDistance: (from, to) =>
      from === to
        ? -NOT_AUTOLOADED_PENALTY
        : getProjectDistance(from, to) + (isAutoloaded(to) ? 0 : NOT_AUTOLOADED_PENALTY),
  };
}
