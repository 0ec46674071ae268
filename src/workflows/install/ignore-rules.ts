/** Reads the user's ignore rules that apply under `.metaproject/`, excluding ctx's overrides. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ignore from 'ignore';
import { METAPROJECT_DIRECTORY } from '../../platform/fs/layout.js';
import { resolveGlobalIgnoreFile } from '../../platform/git/config.js';
import { findGitRoot } from '../../platform/git/root.js';
import { resolveGitPaths } from '../../platform/git/state.js';
import { ignoreIoErrors } from '../../util/errors.js';
import { joinPath, listAncestorDirectories } from '../../util/paths.js';
import { decodeText } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';

export interface IgnoreRule {
  /** The rule's pattern, without the `!` prefix of a negation. */
  pattern: string;
  isNegated: boolean;
  /**
   * Whether the rule is from `info/exclude` or the global excludes file, and so must not be copied into a committed
   * file.
   */
  isPersonal: boolean;
  /** Whether the pattern contains `metaproject`, or is in `.metaproject/.gitignore`. */
  isExplicit: boolean;
  /**
   * Returns whether the rule matches `path`, ignoring its ancestors. `path` is project-relative, and ends in a slash
   * for a directory.
   */
  matches(path: string): boolean;
}

async function listPersonalIgnoreFiles(gitRoot: string): Promise<string[]> {
  return [await resolveGlobalIgnoreFile(gitRoot), ...resolveGitPaths(gitRoot, ['info/exclude'])];
}

const readText = (file: string) => ignoreIoErrors(() => decodeText(readFileSync(file))) ?? '';

/**
 * Parses the ignore rules in `text`. `rebase` converts a project-relative path to a path relative to the ignore file.
 */
function parseRules(text: string, rebase: (path: string) => string, source: Partial<IgnoreRule> = {}): IgnoreRule[] {
  const lines = text.split('\n').filter((line) => line.trim() && !line.startsWith('#'));
  return lines.map((line) => {
    const pattern = line.replace(/^!/, '').replace(/(?<!\\) +$/, '');
    const matcher = ignore({ ignorecase: false }).add(pattern);
    const isAnchored = /\/./.test(pattern);
    const isIgnored = (path: string) => path !== '' && matcher.ignores(path);
    return {
      pattern,
      isNegated: line.startsWith('!'),
      isPersonal: false,
      isExplicit: /metaproject/i.test(pattern),
      ...source,
      matches(path) {
        const [, parent, name] = /^(.*?)([^/]*\/?)$/.exec(rebase(path))!;
        // `directory/**` matches at every depth, whereas `/*` matches only paths that have no matching ancestor.
        const isInherited = !pattern.endsWith('**') && isIgnored(parent!);
        return isAnchored ? isIgnored(parent! + name!) && !isInherited : isIgnored(name!);
      },
    };
  });
}

/**
 * Returns the rules in order of increasing precedence. `removeManagedLines` strips ctx's block from the project's two
 * ignore files.
 */
export async function readIgnoreRules(repo: Repo, removeManagedLines: (text: string) => string): Promise<IgnoreRule[]> {
  const { top: gitRoot, prefix } = repo.snapshot.inGit ? findGitRoot(repo) : { top: repo.root, prefix: '' };
  const createPathRebaser = (directory: string) => (path: string) =>
    `${prefix && `${prefix}/`}${path}`.slice(directory ? directory.length + 1 : 0);
  const personalFiles = repo.snapshot.inGit ? await listPersonalIgnoreFiles(gitRoot) : [];
  const metaprojectDirectory = joinPath(prefix, METAPROJECT_DIRECTORY);
  return [
    ...personalFiles.flatMap((file) => parseRules(readText(file), createPathRebaser(''), { isPersonal: true })),
    ...listAncestorDirectories(`${metaprojectDirectory}/.gitignore`)
      .reverse()
      .flatMap((directory) => {
        const text = readText(join(gitRoot, directory, '.gitignore'));
        const userText = [prefix, metaprojectDirectory].includes(directory) ? removeManagedLines(text) : text;
        return parseRules(
          userText,
          createPathRebaser(directory),
          directory === metaprojectDirectory ? { isExplicit: true } : {},
        );
      }),
  ];
}

/** Returns the `rules` that ignore `path` directly and that no later negation overrides. */
export function findIgnoringRules(rules: IgnoreRule[], path: string): IgnoreRule[] {
  const matching = rules.filter((rule) => rule.matches(path));
  return matching.slice(matching.findLastIndex(({ isNegated }) => isNegated) + 1);
}
