/** Selects among files that define the same qualified name, by the build's project structure. */
import { memoize } from '../../../util/collections.js';
import { buildSearchTree } from '../../../util/graph-algorithms.js';
import { getDirectory } from '../../../util/paths.js';

function countCommonDirectories(a: string, b: string): number {
  const [segments, otherSegments] = [a.split('/'), b.split('/')];
  let count = 0;
  while (count < segments.length - 1 && segments[count] === otherSegments[count]) count++;
  return count;
}

/** Returns a function that maps a path to the directory of its nearest ancestor manifest. */
export function createProjectFinder(manifests: string[]): (path: string) => string | undefined {
  const directories = new Set(manifests.map(getDirectory));
  const findEnclosingProject = memoize((directory: string): string | undefined =>
    directories.has(directory)
      ? directory
      : directory === ''
        ? undefined
        : findEnclosingProject(getDirectory(directory)),
  );
  return (path) => findEnclosingProject(getDirectory(path));
}

/**
 * Returns a function that computes the distance between two files from the dependency depth of their projects: lowest
 * for the same project, then for its dependencies, then for all other projects. The length of the common directory
 * prefix breaks ties.
 */
export function createProjectDistance(
  manifests: string[],
  listDependencies: (project: string) => string[],
): (from: string, to: string) => number {
  const findProject = createProjectFinder(manifests);
  const getDependencyTree = memoize((project: string) => buildSearchTree([project], listDependencies));
  return (from, to) => {
    const [sourceProject, targetProject] = [findProject(from), findProject(to)];
    const depth =
      sourceProject === undefined || targetProject === undefined
        ? undefined
        : getDependencyTree(sourceProject).get(targetProject)?.depth;
    return (depth ?? manifests.length) * 1000 - countCommonDirectories(from, to);
  };
}
