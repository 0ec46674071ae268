/** Reads Deno's import maps: `imports` and `scopes` in `deno.json`, or in the file that its `importMap` specifies. */
import { getDirectory, isInside, joinPath } from '../../../../util/paths.js';
import type { ModuleHost } from '../../language.js';
import { DENO_CONFIG } from '../packages.js';
import { isRecord, readJson, toStringList } from '../tsconfig.js';
import type { AliasTarget } from './bundlers.js';

interface ImportMap {
  /** The directory that the map applies to. */
  scope: string;
  /** The base directory of the relative targets in `imports`. */
  directory: string;
  imports: Record<string, unknown>;
}

function readImportMaps(host: ModuleHost, configPath: string): ImportMap[] {
  const config = readJson(host, configPath) ?? {};
  const [external] = config.imports || config.scopes ? [] : toStringList(config.importMap);
  const path = external === undefined ? configPath : joinPath(getDirectory(configPath), external);
  const { imports, scopes } = readJson(host, path) ?? {};
  const directory = getDirectory(path);
  const scoped = Object.entries(isRecord(scopes) ? scopes : {}).map(
    ([prefix, map]) => [joinPath(directory, prefix), map] as const,
  );
  return [...scoped, [getDirectory(configPath), imports] as const].flatMap(([scope, map]) =>
    isRecord(map) ? { scope, directory, imports: map } : [],
  );
}

export class ImportMaps {
  readonly #maps: ImportMap[];

  constructor(host: ModuleHost) {
    this.#maps = host.manifests
      .flatMap((path) => (DENO_CONFIG.test(path) ? readImportMaps(host, path) : []))
      .sort((a, b) => b.scope.length - a.scope.length);
  }

  /** Returns the import maps that apply to the file `from`, most specific scope first. */
  listMaps(from: string): ImportMap[] {
    return this.#maps.filter(({ scope }) => scope === from || isInside(from, scope));
  }

  /**
   * Returns the import map target of `specifier`. The longest matching key takes precedence. A key that ends in a slash
   * matches by prefix.
   */
  match(specifier: string, from: string): AliasTarget | undefined {
    for (const { directory, imports } of this.listMaps(from)) {
      const [key] = Object.keys(imports)
        .filter((candidate) => candidate === specifier || (candidate.endsWith('/') && specifier.startsWith(candidate)))
        .sort((a, b) => b.length - a.length);
      if (key === undefined) continue;
      const target = `${imports[key]}${specifier.slice(key.length)}`;
      return target.startsWith('.') ? { path: joinPath(directory, target) } : { specifier: target };
    }
    return undefined;
  }
}
