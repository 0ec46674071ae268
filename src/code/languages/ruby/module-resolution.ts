/** Resolves `require` arguments to files, through the directories that are conventionally on the load path. */
import { appendValueToGroup } from '../../../util/collections.js';
import { getDirectory, isInside, joinPath } from '../../../util/paths.js';
import type { ModuleHost, ModuleResolver } from '../language.js';
import { createProjectDistance, createProjectFinder } from '../shared/projects.js';

const LOAD_PATH = /(?<=^|\/)(?:lib|test|spec|app\/\w+)\//g;
const FIXTURE_DIRECTORY = /(^|\/)(fixtures|templates|dummy)\//;

export function createModuleResolver(host: ModuleHost): ModuleResolver {
  const byFeature = new Map<string, string[]>();
  for (const path of host.sources.keys())
    for (const { 0: directory, index } of path.matchAll(LOAD_PATH))
      appendValueToGroup(byFeature, path.slice(index + directory.length), path);
  const getProjectDistance = createProjectDistance(host.manifests, () => []);
  const findProject = createProjectFinder(host.manifests);
  const isRequirable = (path: string, from: string) => {
    const fixtureMatch = FIXTURE_DIRECTORY.exec(path);
    return path !== from && (!fixtureMatch || from.startsWith(path.slice(0, fixtureMatch.index)));
  };
  const includers = [...host.sources].flatMap(([path, { hasGlobalInclude }]) =>
    hasGlobalInclude && path.endsWith('helper.rb') ? path : [],
  );
  return {
    // Only a test helper is guaranteed to load before the other files in its directory.
    listAmbientFiles: (_, from) => includers.filter((path) => isInside(from, getDirectory(path))),
    locateNonSource({ specifier }, from, exists) {
      const feature = specifier.replace(/(\.rb)?$/, '.rb');
      const isRelative = specifier.startsWith('.');
      const path = joinPath(isRelative ? getDirectory(from) : joinPath(findProject(from) ?? '', 'lib'), feature);
      if (host.sources.has(path) || host.sources.has(joinPath(feature)) || byFeature.has(feature)) return [];
      return isRelative || (specifier.includes('/') && exists(getDirectory(path))) ? [path] : [];
    },
    resolve({ specifier }, from) {
      const feature = specifier.replace(/(\.rb)?$/, '.rb');
      if (specifier.startsWith('.')) {
        const file = [joinPath(getDirectory(from), feature), joinPath(feature)].find((path) => host.sources.has(path));
        return file === undefined ? undefined : { file };
      }
      const candidates = (byFeature.get(feature) ?? []).filter((path) => isRequirable(path, from));
      const file =
        candidates.sort((a, b) => getProjectDistance(from, a) - getProjectDistance(from, b))[0] ??
        (host.sources.has(feature) ? feature : undefined);
      return file === undefined ? { external: specifier.split('/')[0]! } : { file };
    },
  };
}
