/** Reports the untracked files that `build` and `gate` omit. */
import { collectGraphInputs } from '../../code/indexer/graph-inputs.js';
import { isMarkdown } from '../../knowledge/records/read.js';
import { quoteShellArgument } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';
import { listOmittedFiles } from '../../workspace/tracked-view.js';
import type { OutputSection } from '../command.js';

const MAX_LISTED_FILES = 50;

/**
 * Returns the untracked build inputs. Other files are excluded, so that the suggested `git add` never stages a private
 * key or a `.env` file.
 */
export function listUntrackedInputs(repo: Repo): string[] {
  const omitted = listOmittedFiles(repo);
  if (omitted.length === 0) return [];
  const { sources, manifests, attributeFiles } = collectGraphInputs({ ...repo, files: omitted });
  const inputs = new Set([...sources, ...manifests, ...attributeFiles]);
  return omitted.filter((path) => inputs.has(path) || isMarkdown(path));
}

export function formatUntrackedFiles(paths: string[]): OutputSection[] {
  if (paths.length === 0) return [];
  const listed = paths.slice(0, MAX_LISTED_FILES);
  const remainder = paths.length > listed.length ? [`… and ${paths.length - listed.length} more`] : [];
  // Git would expand `app/[id].ts` as a glob, and parse a leading `:` as pathspec magic or a leading `-` as an option.
  const pathspecs = listed.map((path) => quoteShellArgument(/^[-:]|[*?[\\]/.test(path) ? `:(literal)${path}` : path));
  return [
    { title: 'Untracked files (not included)', lines: [...listed, ...remainder] },
    { lines: [`To include them, run in the project root: git add ${pathspecs.join(' ')} && ctx build`] },
  ];
}
