/** Finds and redacts secrets in text. */
import { getDistPath } from '../platform/runtime/assets.js';
import type { SecretMatch } from './match.js';
import { findPatternSecrets, findTruncatedSecrets, isPlaceholder } from './secret-patterns.js';

/**
 * Patterns for the token prefixes of secretlint's formats. The secretlint rules are loaded only if a pattern matches.
 * Separate patterns scan faster than one alternation.
 */
const VENDOR_PREFILTERS = [
  /_(?<=(?:gh[pousr]|_pat|npm|gsk|hf|lin_api|ntn|shp(?:pa|ca|at|ss)|glc|glsa|ops|vc[piark]|figd)_)[\w+/-]{20}/,
  /-(?<=(?:xox[bpaor]|xapp|glpat|sk-ant)-)\w/,
  /SG\.\w|hv[sbr]\.\w/,
  /dapi[\da-fA-F]{20}|T3BlbkFJ|hooks\.slack\.com|PRIVATE KEY/,
  /(?:ACCESS|[aA]ccess)_?(?:KEY|[kK]ey)["']?\s*[:=]>?\s*["']?[\w/+]{40}/,
];

/** Matches JSON escapes, Markdown escapes and invisible characters, which would split a token or join it to a word. */
const NOISE = /\\{1,16}(?:[nrt]|(?=_))|[\u00ad\u200b-\u200d\u2060\ufeff]/g;
/**
 * The length of the chunks passed to `replace`, which keeps all matches in memory. A log can have millions of matches.
 */
const CHUNK_LENGTH = 100_000;

/** Returns `text` without `NOISE`, and a function that maps an offset in the result to an offset in `text`. */
function stripNoise(text: string): { stripped: string; toOriginalOffset: (offset: number) => number } {
  const removedOffsets: number[] = [];
  const chunks: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf('\n', start + CHUNK_LENGTH) + 1 || text.length;
    const chunk = text.slice(start, end).replace(NOISE, (noise, offset: number) => {
      if (/[nrt]$/.test(noise)) return ' '.repeat(noise.length);
      removedOffsets.push(...Array(noise.length).fill(start + offset - removedOffsets.length));
      return '';
    });
    chunks.push(chunk);
  }
  const stripped = chunks.join('');
  return {
    stripped,
    toOriginalOffset: (offset) => offset + removedOffsets.filter((removedOffset) => removedOffset < offset).length,
  };
}

function mergeOverlappingSecrets(secrets: SecretMatch[]): SecretMatch[] {
  const disjoint: SecretMatch[] = [];
  for (const secret of secrets.sort((a, b) => a.start - b.start)) {
    const last = disjoint.at(-1);
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end);
    else disjoint.push(secret);
  }
  return disjoint;
}

type VendorRules = typeof import('./secret-rules.js');

/**
 * Loads the secretlint rules from a separate bundle on first use, because few texts need them. Uses `require`, because
 * callers are synchronous.
 */
function loadVendorRules(): VendorRules {
  const path = getDistPath('secret-rules.js');
  return process.getBuiltinModule('node:module').createRequire(path)(path);
}

/** Returns the secrets in `text`, sorted by offset and non-overlapping. */
export function findSecrets(text: string, { includeFragments = false } = {}): SecretMatch[] {
  const { stripped, toOriginalOffset } = stripNoise(text);
  const candidates = [
    ...(VENDOR_PREFILTERS.some((prefilter) => prefilter.test(stripped))
      ? loadVendorRules().findVendorSecrets(stripped)
      : []),
    ...findPatternSecrets(stripped),
    ...(includeFragments ? findTruncatedSecrets(stripped) : []),
  ];
  const secrets = candidates.filter(({ start, end }) => !isPlaceholder(stripped.slice(start, end)));
  return mergeOverlappingSecrets(secrets).map(({ kind, start, end }) => ({
    kind,
    start: toOriginalOffset(start),
    end: toOriginalOffset(end),
  }));
}

/**
 * Replaces each complete or truncated secret in `text` with a placeholder. JSON stays valid, and line numbers are
 * preserved.
 */
export function redactSecrets(text: string): string {
  let redacted = '';
  let offset = 0;
  for (const { kind, start, end } of findSecrets(text, { includeFragments: true })) {
    redacted += `${text.slice(offset, start)}[redacted ${kind}]${text.slice(start, end).replace(/[^\n]/g, '')}`;
    offset = end;
  }
  return redacted + text.slice(offset);
}
