/**
 * Detects secrets that secretlint's rules miss: more token formats, passwords in URLs, and random values of secret
 * settings.
 */
import type { SecretMatch } from './match.js';

const TOKENS: [kind: string, pattern: string][] = [
  ['aws credential', '(?:AKIA|ASIA)[A-Z2-7]{16}'],
  ['stripe credential', '(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{24,}'],
  ['google credential', 'AIza[\\w-]{35}|GOCSPX-[\\w-]{28}|ya29\\.[\\w-]{50,}'],
  ['model provider credential', 'sk-(?:ant|proj|or|svcacct|admin)-[\\w-]{40,}|(?:sk|xai|pplx)-[A-Za-z0-9]{32,}'],
  ['pypi credential', 'pypi-AgE[\\w-]{50,}'],
  ['digitalocean credential', 'do[por]_v1_[a-f0-9]{64}'],
  ['atlassian credential', 'ATATT3[\\w=-]{100,}'],
  ['age private key', 'AGE-SECRET-KEY-1[A-Z0-9]{58}'],
  ['signed web token', 'eyJ[\\w-]{10,}\\.eyJ[\\w-]{10,}\\.[\\w-]{20,}'],
  ['discord webhook', 'discord(?:app)?\\.com/api/webhooks/\\d+/[\\w-]{60,}'],
];
const TOKEN = new RegExp(`\\b(?:${TOKENS.map(([, pattern]) => `(${pattern})`).join('|')})`, 'g');
/** Matches a PEM private key block, including a key that is encrypted, truncated or quoted line by line. */
const KEY_BLOCK =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:\s+[A-Z][\w-]+: \S+){0,2}((?:[\s>#*]*[A-Za-z0-9+/=]{40,})+(?:[\s>#*]+[A-Za-z0-9+/=]+(?=[\s>#*]*-----END))?)/dg;
/** Matches a private key whose lines are separate string literals, or are prefixed with comment or diff markers. */
const SPLIT_KEY_BLOCK =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----((?:\W{1,200}[A-Za-z0-9+/=]{40,})+(?:\W{1,200}[A-Za-z0-9+/=]+(?=\W{1,200}END ))?)/dg;
const URL_PASSWORD = /:\/\/([^\s:/@"'`\\]{0,100}):([^\s/"'`\\]{6,200})@([\w.-]+)/dg;
/**
 * Matches the assignment operator first and finds the name by lookbehind, which is several times faster than matching
 * every name.
 */
const SETTING =
  /(?:[:=]| is )(?<=(?:(?:api|access|account|private|secret|signing|encryption|master)[_ -]?key|token|secret(?:_key_base)?|pass(?:word|wd|phrase))(?:\\?["'`]|\*\*)?[ \t]{0,20}(?:[:=]| is ))[=>]?[ \t*]{0,20}(?:\\?["'`])?([\w+/~!@#$%^&*.-]{12,}=*)(?![\w(<[])/dgi;
const AUTHORIZATION = /\b(?:Bearer|Basic) ([\w+/.~-]{24,}=*)/dg;
const USER_OPTION = /\s(?:-u|--user)[ =]["']?[\w.@-]+:([\w+/~!@#%^&*.-]{12,}=*)/dg;

/**
 * Matches the token before an ellipsis, which marks every truncation by ctx. The lookbehind runs only at an ellipsis,
 * which keeps the scan fast.
 */
const BEFORE_ELLIPSIS = /…(?<=([\w+/=.-]{5,500})…)/dg;
const AFTER_ELLIPSIS = /…([\w+/=.-]{12,})/dg;
const TRUNCATED_URL_PASSWORD = /…(?<=:\/\/[^\s:/@"'`\\]{0,100}:(?!\d+…)([^\s/"'`\\@$%<[{][^\s/"'`\\@]{0,200})@?…)/dg;
const TOKEN_PREFIX =
  /(?<![A-Za-z0-9])(?:gh[pousr]_|github_pat_|[sr]k_(?:live|test)_|whsec_|xox[bpaor]-|glpat-|sk-(?:ant|proj)-|AKIA|AIza|eyJ)[\w-]/;

const PLACEHOLDER =
  /example|sample|dummy|placeholder|redacted|changeme|your[_-]|x{5}|\*{3}|\.{3}|0{8}|123456789|abcdefg/i;
const VARIABLE = /^[$%<[{]|\$[{(]|\{\w+\}/;
const DEFAULT_PASSWORD = /pass|pwd|secret|test|admin|guest|root|user|postgres|mysql/i;
const LOCAL_OR_RESERVED_HOST = /^[^.]*$|^127\.|^0\.0\.0\.0$|(^|\.)(example|test|invalid|localhost)(\.|$)/i;

/**
 * Whether the secret was detected by its context or structure rather than a vendor format. Such matches are often
 * harmless examples in documentation.
 */
export function isHeuristicMatch({ kind }: SecretMatch): boolean {
  return ['secret value', 'signed web token', 'password in a URL'].includes(kind);
}

export function isPlaceholder(value: string): boolean {
  return value.length < 200 && PLACEHOLDER.test(value);
}

/**
 * Whether `value` appears randomly generated: it changes case or switches to digits every few characters, unlike
 * identifiers and phrases.
 */
function isRandomLooking(value: string): boolean {
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  return runs.length >= 5 && runs.join('').length / runs.length < 3.3 && /\d[A-Za-z]|[a-z][A-Z]/.test(value);
}

function isRealPassword([, user, password, host]: RegExpExecArray): boolean {
  if (password === user || VARIABLE.test(password!)) return false;
  return LOCAL_OR_RESERVED_HOST.test(host!) || DEFAULT_PASSWORD.test(password!)
    ? isRandomLooking(password!)
    : /\d|\W/.test(password!);
}

function toCapturedSecret(kind: string, match: RegExpExecArray, group: number): SecretMatch {
  const [start, end] = match.indices![group]!;
  return { kind, start, end };
}

/**
 * Whether `fragment` appears randomly generated. Stricter than `isRandomLooking`, because no variable name is
 * available: identifiers, paths and commit ids are rejected.
 */
function isRandomFragment(fragment: string): boolean {
  return fragment
    .split(/[/._-]/)
    .some((part) => part.length >= 12 && /\d/.test(part) && !/^[\da-f]+$/.test(part) && isRandomLooking(part));
}

/** Finds fragments of secrets in text that was truncated before redaction, and that no longer match the full format. */
export function findTruncatedSecrets(text: string): SecretMatch[] {
  if (!text.includes('…')) return [];
  const fragments = [...text.matchAll(BEFORE_ELLIPSIS), ...text.matchAll(AFTER_ELLIPSIS)].filter(
    ([, fragment]) => TOKEN_PREFIX.test(fragment!) || isRandomFragment(fragment!),
  );
  return [...fragments, ...text.matchAll(TRUNCATED_URL_PASSWORD)].map((match) =>
    toCapturedSecret('secret value', match, 1),
  );
}

/** Returns one secret per line of the key `block`, so that redaction preserves the quotes between lines. */
function listKeyLines(block: RegExpExecArray): SecretMatch[] {
  const [offset] = block.indices![1]!;
  return [...block[1]!.matchAll(/[+/]*[A-Za-z0-9][A-Za-z0-9+/=]*/g)].map(({ 0: line, index }) => ({
    kind: 'private key',
    start: offset + index,
    end: offset + index + line.length,
  }));
}

export function findPatternSecrets(text: string): SecretMatch[] {
  const findAllMatches = (pattern: RegExp) => [...text.matchAll(pattern)];
  const isRandom = ([, value]: RegExpExecArray) =>
    isRandomLooking(value!) && !/^\$[A-Z_]+$|^\w+(\.\w+){2,}$/.test(value!);
  return [
    ...findAllMatches(TOKEN).map((match) => ({
      kind: TOKENS[match.slice(1).findIndex(Boolean)]![0],
      start: match.index,
      end: match.index + match[0].length,
    })),
    ...findAllMatches(KEY_BLOCK).map((match) => toCapturedSecret('private key', match, 1)),
    ...findAllMatches(SPLIT_KEY_BLOCK).flatMap(listKeyLines),
    ...findAllMatches(URL_PASSWORD)
      .filter(isRealPassword)
      .map((match) => toCapturedSecret('password in a URL', match, 2)),
    ...[SETTING, AUTHORIZATION, USER_OPTION]
      .flatMap(findAllMatches)
      .filter(isRandom)
      .map((match) => toCapturedSecret('secret value', match, 1)),
  ];
}
