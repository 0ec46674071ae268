/** Resolves C# namespaces, and the global usings that projects declare. */
import { posix } from 'node:path';
import { groupBy, memoize } from '../../../util/collections.js';
import { getDirectory, isInside, joinPath } from '../../../util/paths.js';
import type { ImportFact } from '../../facts/facts.js';
import type { ImportResolution, ModuleHost, ModuleResolver } from '../language.js';
import { createNamespaceLocator } from '../shared/namespace-paths.js';
import { createProjectDistance, createProjectFinder } from '../shared/projects.js';

/** The specifier prefix that marks a `global using`. */
export const GLOBAL_USING_PREFIX = 'global ';
const PROJECT_REFERENCE = /<ProjectReference\s[^>]*?Include="([^"]+)"/g;
const USING = /<Using\s[^>]*?Include="([\w.]+)"[^>]*>/g;

/** The implicit usings of each SDK. Projects declare their own extension methods in these namespaces. */
const SDK_USINGS: [sdk: RegExp, outer: string, names: string[]][] = [
  [
    /Microsoft\.NET\.Sdk/,
    'System',
    ['', '.Collections.Generic', '.IO', '.Linq', '.Net.Http', '.Threading', '.Threading.Tasks'],
  ],
  [/Sdk\.(Web|Worker)/, 'Microsoft.Extensions.', ['Configuration', 'DependencyInjection', 'Hosting', 'Logging']],
  [/Sdk\.Web/, 'Microsoft.AspNetCore.', ['Builder', 'Hosting', 'Http', 'Routing']],
];

/** For `A.B.C`, returns `A.B.C`, `A.B` and `A`. */
function listNamespacePrefixes(name: string): string[] {
  return name.split('.').map((_, index, parts) => parts.slice(0, parts.length - index).join('.'));
}

function listImplicitUsings(manifest: string): ImportFact[] {
  return SDK_USINGS.flatMap(([sdk, outer, names]) =>
    sdk.test(manifest) ? names.map((name): ImportFact => ({ specifier: outer + name, kind: 'implied', line: 0 })) : [],
  );
}

function parseUsings(manifest: string): ImportFact[] {
  return [...manifest.matchAll(USING)].flatMap(([tag, name = '']) => {
    const split = /Static="true"/i.test(tag) ? name.lastIndexOf('.') : name.length;
    const fact: ImportFact = {
      specifier: name.slice(0, split),
      member: name.slice(split + 1) || undefined,
      kind: 'implied',
      line: 0,
    };
    return tag.includes('Alias=') ? [] : fact;
  });
}

export function createModuleResolver(host: ModuleHost): ModuleResolver {
  const { sources, manifests, read } = host;
  const projects = manifests.filter((path) => path.endsWith('.csproj'));
  const findProject = createProjectFinder(projects);
  const readManifest = (path: string) => (read(path) ?? '').replace(/<!--.*?-->/gs, '');
  const declaredNamespaces = new Set(
    [...sources.values()].flatMap(({ namespace = '', innerNamespaces = [] }) => [namespace, ...innerNamespaces]),
  );
  const knownNamespaces = new Set([...declaredNamespaces].flatMap(listNamespacePrefixes));
  const globalUsings = groupBy(
    [...sources].flatMap(([path, { imports }]) =>
      imports.filter(({ specifier }) => specifier.startsWith(GLOBAL_USING_PREFIX)).map((fact) => ({ path, fact })),
    ),
    ({ path }) => findProject(path),
  );

  /** Resolves the using directive `fact`. Inside a namespace, its name may be relative to that namespace. */
  function resolveImport(fact: ImportFact, from: string): ImportResolution {
    const name = fact.specifier.replace(GLOBAL_USING_PREFIX, '');
    const relative = listNamespacePrefixes(sources.get(from)?.namespace ?? '').map((outer) => `${outer}.${name}`);
    const namespace = knownNamespaces.has(name)
      ? name
      : relative.find((candidate) => declaredNamespaces.has(candidate));
    if (namespace !== undefined) return { namespace };
    return {
      external: name.split('.', /^(Microsoft|System)\./.test(name) ? 2 : 1).join('.'),
      isStandard: fact.member !== undefined,
    };
  }

  const listProjectUsings = memoize((project: string | undefined) => {
    const inherited = manifests.filter(
      (path) => !path.endsWith('.csproj') && isInside(project ?? '', getDirectory(path)),
    );
    const projectFiles = projects.filter((path) => getDirectory(path) === project);
    const explicitUsings = (globalUsings.get(project) ?? []).map(({ fact }) => fact);
    return [
      ...explicitUsings,
      ...[...projectFiles, ...inherited]
        .map(readManifest)
        .flatMap((text) => [...parseUsings(text), ...listImplicitUsings(text)]),
    ].filter((fact) => 'namespace' in resolveImport(fact, ''));
  });
  const listProjectReferences = (project: string) =>
    projects
      .filter((path) => getDirectory(path) === project)
      .flatMap((path) => [...readManifest(path).matchAll(PROJECT_REFERENCE)])
      .map(([, path]) => getDirectory(posix.join(project, path!.replaceAll('\\', '/'))));
  const locateNamespace = createNamespaceLocator(host);
  return {
    resolve: resolveImport,
    locateNonSource(fact, from) {
      if (!('external' in resolveImport(fact, from))) return [];
      const name = fact.specifier.replace(GLOBAL_USING_PREFIX, '');
      const directories = /^(Microsoft|System)\b/.test(name) ? [] : locateNamespace(name, 1);
      return directories.map((directory) => joinPath(directory, `${fact.member ?? name.split('.').at(-1)}.cs`));
    },
    listAmbientImports: memoize((path: string) => listProjectUsings(findProject(path))),
    getDistance: createProjectDistance(projects, memoize(listProjectReferences)),
  };
}
