/** Suggests the new location of cited code that was moved or renamed. */

import { listRenames } from '../../platform/git/log.js';
import { findCommit } from '../../platform/git/revisions.js';
import { deduplicateItems, memoizeWeak } from '../../util/collections.js';
import { getPatternBase, splitSymbol } from '../../util/path-patterns.js';
import { getBaseName, getDirectory, isInside, listAncestorDirectories } from '../../util/paths.js';
import { suggestSimilarNames } from '../../util/suggestions.js';
import type { Repo } from '../../workspace/repo.js';
import type { CodeIndex } from './code-index.js';

const RECENT_COMMITS = 200;
const MAX_SUGGESTIONS = 3;

const listRecentRenames = memoizeWeak(async ({ root, snapshot }: Repo) =>
  snapshot.inGit && (await findCommit(root, 'HEAD')) ? listRenames(root, RECENT_COMMITS) : [],
);

/** Applies recent renames to `path`, which is a file or a directory. */
async function applyRenames(repo: Repo, path: string): Promise<string> {
  return (await listRecentRenames(repo)).reduce((current, [from, to]) => {
    const suffix = from.slice(current.length);
    return from === current
      ? to
      : isInside(from, current) && to.endsWith(suffix)
        ? to.slice(0, -suffix.length)
        : current;
  }, path);
}

function suggestPaths(code: CodeIndex, path: string): string[] {
  const { paths } = code.repo.snapshot;
  const stem = path.replace(/\.\w+$/, '.');
  const siblings = paths.filter((other) => getDirectory(other) === getDirectory(path));
  const ancestorDirectories = path.includes('.')
    ? []
    : paths.filter((other) => other.includes(`/${getBaseName(path)}/`)).flatMap(listAncestorDirectories);
  return [
    ...siblings.filter((other) => other.startsWith(stem) && !other.slice(stem.length).includes('.')),
    ...code.findPathsByName(getBaseName(path)),
    ...ancestorDirectories.filter((directory) => getBaseName(directory) === getBaseName(path)),
    ...suggestSimilarNames(getBaseName(path), siblings.map(getBaseName), 1).map(
      (name) => path.slice(0, -getBaseName(path).length) + name,
    ),
  ];
}

/**
 * Suggests replacements for `symbol`, in priority order: the same name in another file, the same name in another class
 * of `path`, then a sibling with a similar name.
 */
function suggestSymbols(code: CodeIndex, path: string, symbol: string): string[] {
  const qualified = symbol.replace(/\(.*/, '');
  const name = qualified.split('.').at(-1)!;
  const fileDefinitions = code.graph.findFile(path)?.definitions ?? [];
  const owner = qualified.slice(0, -name.length - 1);
  const siblings = fileDefinitions.filter(({ parent }) => (parent?.qualifiedName ?? '') === owner);
  const similar = suggestSimilarNames(
    name,
    siblings.map((sibling) => sibling.name),
  );
  const tiers = [
    code.findDefinitionsByName(qualified),
    fileDefinitions.filter((other) => other.name === name),
    siblings.filter((other) => similar.includes(other.name) || other.name.toLowerCase().includes(name.toLowerCase())),
  ];
  return tiers.find((tier) => tier.length > 0)?.map(({ id }) => id) ?? [];
}

/**
 * Returns resolvable replacements for `pattern`, in priority order: a rename detected by git precedes name-based
 * matches.
 */
export async function suggestNewLocations(code: CodeIndex, pattern: string): Promise<string[]> {
  const [path, symbol] = splitSymbol(pattern);
  const base = getPatternBase(pattern);
  const filterResolvableCandidates = (candidates: string[]) =>
    deduplicateItems(candidates)
      .filter((candidate) => !code.resolveDeclared(candidate).isBroken)
      .slice(0, MAX_SUGGESTIONS);
  const rest = pattern.slice(base.length);
  if (base === '') return [];
  const fileExists = code.repo.snapshot.has(path);
  const moved = fileExists ? [] : filterResolvableCandidates([(await applyRenames(code.repo, base)) + rest]);
  if (moved.length > 0) return moved;
  const symbolCandidates = symbol
    ? suggestSymbols(code, path, symbol)
    : code.findDefinitionsByName(pattern).map(({ id }) => id);
  return filterResolvableCandidates([
    ...(fileExists ? [] : suggestPaths(code, base).map((candidate) => candidate + rest)),
    ...symbolCandidates,
  ]);
}
