/** Finds the files whose committed blob differs from their work-tree content, without running any filter. */
import { crc32 } from 'node:zlib';
import ignore from 'ignore';
import type { Cache } from '../platform/cache/cache.js';
import { readAttributes } from '../platform/git/path-rules.js';
import { getDirectory, isInside } from '../util/paths.js';
import type { Snapshot } from './snapshot.js';

const CACHE_ENTRY = 'converted.json';
const CONVERSION_ATTRIBUTES = new Set(['filter', 'ident', 'working-tree-encoding']);
/** Names of filters whose blobs are ciphertext or LFS pointers. */
const OPAQUE_FILTER =
  /crypt|cipher|sops|secret|strongbox|vault|conceal|openssl|gpg|pgp|(^|[-_.])(age|agenix|enc|lfs|annex)($|[-_.])/i;

interface FilterRule {
  directory: string;
  pattern: string;
  /** The value of the `filter` attribute. Empty if the rule unsets the attribute. */
  filter: string;
}

/**
 * Returns the work-tree files that git converts on staging, according to every attributes file, tracked or not. The
 * snapshot's listing dependencies include those attributes files, so they form the cache key together with `paths`.
 */
export function listConvertedFiles(
  { root, paths, listingDependencies: dependencies, listing }: Snapshot,
  cache: Cache,
): string[] {
  const cacheKey = dependencies && `${crc32(JSON.stringify(dependencies))} ${crc32(paths.join('\0'))}`;
  const cached = cacheKey && cache.read(CACHE_ENTRY, cacheKey);
  if (cached) return JSON.parse(cached.toString());
  const diskPaths = paths.map((path) => listing.files.get(path)!.diskPath);
  const converted = readAttributes(root, diskPaths)
    .filter(({ attribute, value }) => CONVERSION_ATTRIBUTES.has(attribute) && value !== 'unset')
    .map(({ path }) => path.normalize());
  if (cacheKey) cache.write(CACHE_ENTRY, [Buffer.from(JSON.stringify(converted))], cacheKey);
  return converted;
}

/** Returns the rules in ascending precedence, and adds to `macros` the filter that each `[attr]` line sets. */
function parseFilterRules(text: string, directory: string, macros: Map<string, string>): FilterRule[] {
  const rules: FilterRule[] = [];
  for (const [, quoted, unquoted, attributes] of text.matchAll(/^[ \t]*(?:"(.*?)"|([^#\s]\S*))[ \t]+(.*)/gm)) {
    const pattern = quoted ?? unquoted!;
    const filter = attributes!
      .split(/\s+/)
      .map((attribute) => /^[-!]?filter(?:$|=)(.*)/.exec(attribute)?.[1] ?? macros.get(attribute))
      .findLast((value) => value !== undefined);
    if (filter === undefined) continue;
    if (pattern.startsWith('[attr]')) macros.set(pattern.slice('[attr]'.length), filter);
    else rules.push({ directory, pattern, filter });
  }
  return rules;
}

/**
 * Returns the `paths` that have an encryption or LFS filter. Only the `.gitattributes` files among `paths` are read, so
 * the result is the same in every clone, locked or unlocked.
 */
export function listOpaqueFiles(snapshot: Snapshot, paths: string[]): string[] {
  const attributeFiles = paths.filter((path) => path === '.gitattributes' || path.endsWith('/.gitattributes'));
  snapshot.preload(attributeFiles);
  const macros = new Map<string, string>();
  const rules = attributeFiles
    .sort((a, b) => a.length - b.length)
    .flatMap((path) => parseFilterRules(snapshot.readText(path), getDirectory(path), macros));
  if (!rules.some(({ filter }) => OPAQUE_FILTER.test(filter))) return [];
  const matchers = rules.map(({ directory, pattern, filter }) => {
    // Unlike an ignore pattern, an attribute pattern that matches a directory does not match the files in it.
    const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add([pattern, '!*/']);
    const prefixLength = directory ? directory.length + 1 : 0;
    return {
      isOpaque: OPAQUE_FILTER.test(filter),
      matches: (path: string) => isInside(path, directory) && matcher.ignores(path.slice(prefixLength)),
    };
  });
  return paths.filter((path) => matchers.findLast(({ matches }) => matches(path))?.isOpaque);
}
