/**
 * Looks up the CODEOWNERS entry of a file. GitHub and GitLab search different directories, and parse the file
 * differently.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findUp } from '../platform/fs/layout.js';
import { toRelativePath } from '../platform/fs/relative-path.js';
import { tryLstat } from '../platform/fs/stat-hash.js';
import { readOriginUrl } from '../platform/git/config.js';
import { deduplicateItems, getOrAdd } from '../util/collections.js';
import { joinPath } from '../util/paths.js';
import { decodeText } from '../util/text.js';
import type { Repo } from '../workspace/repo.js';

type CodeHost = 'github' | 'gitlab';
type OwnerLookup = (path: string) => string[];
type FileReader = (path: string) => string | undefined;

/** The CODEOWNERS paths of each host in precedence order, relative to git's top-level directory. */
const SEARCH_PATHS: Record<CodeHost, string[]> = {
  github: ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'],
  gitlab: ['CODEOWNERS', 'docs/CODEOWNERS', '.gitlab/CODEOWNERS'],
};
/** Matches a GitLab section header: `[Name][approvals] @default`. */
const SECTION_HEADER = /^\^?\[([^\]]+)\](?:\[\d+\])?(\s.*)?$/;
const ENTRY = /^(?!#)((?:\\.|[^\s\\])+)(.*)/;

const listOwners = (text = ''): string[] => text.split(/\s+/).filter((word) => /@./.test(word));
const listLines = (text: string) => text.split('\n').map((line) => line.trim());

/** Translates `glob` to regular expression source. `[…]` is a character class only on GitLab. */
function translateGlob(glob: string, host: CodeHost): string {
  const escapeText = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return glob.replace(/\\.|(?<=^|\/)(?:\*\*\/)+|\*+|\[[!^]?(?:\w-\w|[\w.])+\]|./g, (token) => {
    if (token[0] === '*') return token.endsWith('/') ? '(?:[^/]+/)*' : '[^/]*';
    if (token === '?') return '[^/]';
    if (token.length > 2 && host === 'gitlab' && !hasReversedRange(token)) return token.replace('!', '^');
    return escapeText(token.replace(/^\\/, ''));
  });
}

function hasReversedRange(characterClass: string): boolean {
  return [...characterClass.matchAll(/(\w)-(\w)/g)].some(([, first, last]) => first! > last!);
}

function compilePattern(pattern: string, host: CodeHost): RegExp {
  // As in .gitignore, a slash before the last character anchors a pattern on GitHub. On GitLab only a leading slash
  // anchors it.
  const isAnchored = (host === 'github' ? /\/./ : /^\//).test(pattern);
  // On GitHub a pattern may name a directory without a trailing slash, but `docs/*` matches no subdirectory.
  const matchesDirectories = host === 'github' && !pattern.endsWith('/*');
  const suffix = pattern.endsWith('/') ? '.' : matchesDirectories ? '(?:/|$)' : '$';
  return new RegExp(`${isAnchored ? '^' : '(?:^|/)'}${translateGlob(pattern.replace(/^\//, ''), host)}${suffix}`);
}

/** Parses a GitHub CODEOWNERS file, in which the last matching line takes precedence. */
function parseGithubFile(text: string): OwnerLookup {
  const entries = listLines(text).flatMap((line) => {
    const [, pattern, rest] = ENTRY.exec(line) ?? [];
    if (!pattern || /^(!|\\#)/.test(pattern)) return [];
    return { matcher: compilePattern(pattern, 'github'), owners: listOwners(rest!.replace(/\s#.*/, '')) };
  });
  return (path) => entries.findLast(({ matcher }) => matcher.test(path))?.owners ?? [];
}

/**
 * Parses a GitLab CODEOWNERS file. In each section the last matching line takes precedence, unless any line of that
 * section excludes the path.
 */
function parseGitlabFile(text: string): OwnerLookup {
  const sections = new Map<string, { matcher: RegExp; owners: string[]; isExclusion: boolean }[]>();
  let sectionName = '';
  let defaultOwners: string[] = [];
  for (const line of listLines(text)) {
    const header = SECTION_HEADER.exec(line);
    const [, pattern, rest] = ENTRY.exec(line) ?? [];
    if (header) {
      sectionName = header[1]!.toLowerCase();
      defaultOwners = listOwners(header[2]);
    } else if (pattern) {
      // GitLab has no inline comments, so owners after `#` are included.
      const owners = listOwners(rest);
      getOrAdd(sections, sectionName, () => []).push({
        matcher: compilePattern(pattern.replace(/^!/, ''), 'gitlab'),
        owners: owners.length > 0 ? owners : defaultOwners,
        isExclusion: pattern.startsWith('!'),
      });
    }
  }
  return (path) =>
    [...sections.values()].flatMap((entries) => {
      const matches = entries.filter(({ matcher }) => matcher.test(path));
      return matches.some(({ isExclusion }) => isExclusion) ? [] : (matches.at(-1)?.owners ?? []);
    });
}

/** Detects the code host from the host name of `origin`, then host-specific files, then GitLab-only syntax. */
function detectHost({ root, snapshot }: Repo, readFile: FileReader): CodeHost {
  const url = (snapshot.inGit && readOriginUrl(root)) || '';
  const remoteHost = /^(?:\w+:\/\/)?[^/]*?(github|gitlab)[^/:]*[/:]/.exec(url)?.[1] as CodeHost | undefined;
  if (remoteHost) return remoteHost;
  const hasFile = (path: string) => readFile(path) !== undefined;
  if (hasFile('.github/CODEOWNERS')) return 'github';
  if (hasFile('.gitlab/CODEOWNERS') || hasFile('.gitlab-ci.yml')) return 'gitlab';
  const lines = listLines(readFile('CODEOWNERS') ?? readFile('docs/CODEOWNERS') ?? '');
  return lines.some((line) => SECTION_HEADER.test(line) || line.startsWith('!')) ? 'gitlab' : 'github';
}

/** Returns a function that maps a project-relative path to its owners, or undefined if there is no CODEOWNERS file. */
export function readCodeOwners(repo: Repo): OwnerLookup | undefined {
  const { root, snapshot } = repo;
  const gitRoot = findUp(root, ['.git']) ?? root;
  const prefix = toRelativePath(gitRoot, root);
  const readFile: FileReader = (path) => {
    if (prefix === '') return snapshot.has(path) ? snapshot.readText(path) : undefined;
    return tryLstat(join(gitRoot, path))?.isFile() ? decodeText(readFileSync(join(gitRoot, path))) : undefined;
  };
  const detectedHost = detectHost(repo, readFile);
  // A mirror may have only the other host's file.
  for (const host of deduplicateItems<CodeHost>([detectedHost, 'github', 'gitlab'])) {
    const text = SEARCH_PATHS[host].map(readFile).find((content) => content !== undefined);
    if (text === undefined) continue;
    const findOwners = host === 'github' ? parseGithubFile(text) : parseGitlabFile(text);
    return (path) => deduplicateItems(findOwners(joinPath(prefix, path)));
  }
  return undefined;
}
