/** Converts each tool's alias notation to a regular expression and its replacement. */
import type { AliasFact } from '../../../facts/facts.js';

/** Matches a quantified group in a regular expression, which can cause exponential backtracking. */
const QUANTIFIED_GROUP = /\)[+*{]/;

const escapePattern = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Returns an empty alias if `pattern` is invalid or may backtrack exponentially. */
export function createRegexAlias(pattern: string, target: string | undefined): AliasFact {
  try {
    return QUANTIFIED_GROUP.test(pattern) ? {} : { pattern: new RegExp(pattern).source, target };
  } catch {
    return {};
  }
}

/** Creates a Jest alias, which replaces the entire specifier with `target` if `pattern` matches any substring. */
export function createJestAlias(pattern: string, target: string | undefined): AliasFact {
  return createRegexAlias(`^.*?(?:${pattern}).*$`, target);
}

/**
 * Creates an alias from `key`: `name` matches itself and its subpaths, `name$` only itself, and `name/*` only its
 * subpaths.
 */
export function createPrefixAlias(key: string, target: string | undefined): AliasFact {
  if (key.startsWith('^')) return createRegexAlias(key, target?.replace(/\\(?=\d)/g, '$'));
  const replacement = target?.replaceAll('$', '$$$$');
  if (key.endsWith('*'))
    return { pattern: `^${escapePattern(key.slice(0, -1))}(.*)`, target: replacement?.replace('*', '$$1') };
  if (key.length > 1 && key.endsWith('$'))
    return { pattern: `^${escapePattern(key.slice(0, -1))}$`, target: replacement };
  return { pattern: `^${escapePattern(key.replace(/\/$/, ''))}(?=/|$)`, target: replacement };
}
