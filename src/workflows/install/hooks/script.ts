/** Edits the managed block in a git hook that is a shell script. */
import { fileURLToPath } from 'node:url';
import hookScript from '../../../../templates/install/git-hook.sh.hbs';
import { quoteShellArgument } from '../../../util/text.js';
import { PACKAGE_NAME } from '../dependency.js';
import { createManagedBlockEdit } from '../edits/block.js';
import { type ReversibleEdit, UneditableFileError } from '../edits/edit.js';
import type { LauncherCommand } from '../launcher.js';
import { type GitHook, isCommitHook } from './events.js';

interface ScriptOptions {
  /** The project's path relative to the git root. */
  prefix: string;
  /** Whether the script is committed, and so must not contain machine-specific paths. */
  isShared: boolean;
  /** Whether the script is a husky hook, which runs with `sh -e` even if it is not executable. */
  isHusky: boolean;
  /** The Yarn launcher. Set if ctx is a Plug'n'Play dependency, which only Yarn can start. */
  yarnLauncher?: LauncherCommand;
}

/**
 * The shell condition that skips each hook: an amend has already run the commit hook, and a file checkout does not move
 * HEAD.
 */
const SKIP_CONDITIONS: Partial<Record<GitHook, string>> = {
  'post-rewrite': '"${1-}" = amend',
  'post-checkout': '"${3-}" = 0',
};

/** Matches the template lines that depend on the machine, the launcher or the hook manager. */
const VARIABLE_LINES = /^\s*(if .*(cli\.js|ctx --version).*; then|.* hook git [\w-]+( .*)?|CTX_IN_HOOK=1 .*)$/;

const SHELL_SHEBANG = /^#!.*\b(ba|da|k|z)?sh\b/;

export function formatHookArguments(hook: GitHook, prefix: string): string {
  // `|| true` prevents a ctx error or crash from failing a checkout.
  return `hook git ${hook}${prefix && ` --root ${quoteShellArgument(prefix)}`}${isCommitHook(hook) ? '' : ' || true'}`;
}

/** Git runs hooks in the git root, but a package manager resolves ctx only from the project's directory. */
export function formatLauncherCommand(launcher: LauncherCommand, hook: GitHook, prefix: string): string {
  return `${prefix && `cd ${quoteShellArgument(prefix)} && `}${launcher.join(' ')} ${formatHookArguments(hook, '')}`;
}

/**
 * An uncommitted hook uses the absolute path of the running ctx, because editors run git with a minimal PATH, and a
 * branch could supply its own node_modules.
 */
function selectHookCommand(hook: GitHook, options: ScriptOptions): { condition: string; command: string } {
  const { prefix, isShared, yarnLauncher } = options;
  const args = formatHookArguments(hook, prefix);
  const cliPath = fileURLToPath(new URL(`${CTX_DIST_URL}cli.js`, import.meta.url));
  const quotePath = (path: string) => quoteShellArgument(path.replaceAll('\\', '/'));
  // Node cannot load a file from Yarn's zip archives without the Plug'n'Play loader.
  if (yarnLauncher && (isShared || /\.zip[\\/]/.test(cliPath))) {
    const condition = `yarn ${prefix && `--cwd ${quotePath(prefix)} `}${yarnLauncher.slice(1).join(' ')} --version >/dev/null 2>&1`;
    return { condition, command: formatLauncherCommand(yarnLauncher, hook, prefix) };
  }
  if (isShared) {
    const cli = quotePath(`${prefix && `${prefix}/`}node_modules/${PACKAGE_NAME}/dist/cli.js`);
    return { condition: `[ -f ${cli} ]`, command: `node ${cli} ${args}` };
  }
  const [node, cli] = [process.execPath, cliPath].map(quotePath);
  return { condition: `[ -x ${node} ] && [ -f ${cli} ]`, command: `${node} ${cli} ${args}` };
}

export function createScriptEdit(path: string, hook: GitHook, options: ScriptOptions): ReversibleEdit {
  const body = hookScript({
    ...selectHookCommand(hook, options),
    shell: options.isHusky ? 'sh -e ' : '',
    skipWhen: SKIP_CONDITIONS[hook],
    args: formatHookArguments(hook, options.prefix),
  });
  const findInsertOffset = (text: string) => /^#!.*/.exec(text)?.[0].length ?? 0;
  const edit = createManagedBlockEdit(path, body, {
    initialText: '#!/usr/bin/env sh\n',
    findInsertOffset,
    isIndivisible: true,
    variableLines: VARIABLE_LINES,
  });
  return {
    ...edit,
    executable: true,
    snippet: `ctx ${formatHookArguments(hook, options.prefix)}`,
    apply(text) {
      if (text?.startsWith('#!') && !SHELL_SHEBANG.test(text))
        throw new UneditableFileError('it is not a shell script');
      return edit.apply(text);
    },
  };
}
