/** Limits the text search of `callers` in a large repository, where reading every file would dominate the query. */
import type { Repo } from '../../workspace/repo.js';
import type { Graph } from '../graph/graph.js';
import type { Definition } from '../graph/source-file.js';

export const MAX_FULL_SEARCH_FILES = 1000;

/**
 * Returns the paths that define `definitions`, link to them or import their files. Returns undefined if every file must
 * be searched: the repository is small, or no link exists, since "no references" requires a complete search.
 */
export function selectSearchScope(repo: Repo, graph: Graph, definitions: Definition[]): Set<string> | undefined {
  if (repo.files.length <= MAX_FULL_SEARCH_FILES) return undefined;
  const definingFiles = new Set(definitions.map(({ file }) => file));
  const links = definitions.flatMap((definition) => graph.listIncomingLinks(definition));
  if (links.length === 0) return undefined;
  const imports = [...definingFiles].flatMap((file) => graph.listImporters(file));
  return new Set([...definingFiles, ...[...links, ...imports].map(({ file }) => file)].map(({ path }) => path));
}
