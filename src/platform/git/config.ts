/** Reads git's configuration. */
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { runGit, runGitSync, splitEntries } from './command.js';

type GitSetting = [key: string, value: string];

/** Git prints the section and the variable name of each key in lower case. A key without a value is true. */
function parseSetting(entry: string): GitSetting {
  const [key, ...lines] = entry.split('\n');
  return [key!, lines.join('\n')];
}

function createQueryArguments(keyPattern: string, type?: 'bool' | 'path'): string[] {
  return ['config', '-z', ...(type ? [`--type=${type}`] : []), '--get-regexp', keyPattern];
}

/** Returns the effective value of each key that matches `keyPattern`. */
async function readSettings(root: string, keyPattern: string, type?: 'bool' | 'path'): Promise<Map<string, string>> {
  const output = await runGit(root, createQueryArguments(keyPattern, type), { maxExitCode: 1 });
  return new Map(splitEntries(output).map(parseSetting));
}

function readSettingsSync(root: string, keyPattern: string, type?: 'bool' | 'path'): GitSetting[] {
  return splitEntries(runGitSync(root, createQueryArguments(keyPattern, type), { maxExitCode: 1 })).map(parseSetting);
}

const getUserConfigDirectory = () => join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');

export async function readUserName(root: string): Promise<string | undefined> {
  return (await readSettings(root, '^user\\.name$')).get('user.name');
}

export function readOriginUrl(root: string): string | undefined {
  return new Map(readSettingsSync(root, '^remote\\.origin\\.url$')).get('remote.origin.url');
}

/** Whether the work tree's file system represents executable bits and symlinks. */
export function readModeSupport(root: string): { hasExecutableBit: boolean; hasSymlinks: boolean } {
  const settings = new Map(readSettingsSync(root, '^core\\.(filemode|symlinks)$', 'bool'));
  return {
    hasExecutableBit: settings.get('core.filemode') !== 'false',
    hasSymlinks: settings.get('core.symlinks') !== 'false',
  };
}

/**
 * Returns the filter of a partial clone, such as `blob:none`, or undefined in a full clone. Reading a filtered object
 * would require a fetch. A partial clone that records no filter is assumed to lack blobs.
 */
export async function readCloneFilter(root: string): Promise<string | undefined> {
  const settings = [...(await readSettings(root, '\\.(promisor|partialclone|partialclonefilter)$'))];
  const filter = settings.find(([key]) => key.endsWith('.partialclonefilter'))?.[1];
  return filter ?? (settings.some(([, value]) => value !== 'false') ? 'blob:none' : undefined);
}

/** Returns the absolute path of the user's global ignore file, which need not exist. */
export async function resolveGlobalIgnoreFile(gitRoot: string): Promise<string> {
  const configured = (await readSettings(gitRoot, '^core\\.excludesfile$', 'path')).get('core.excludesfile');
  return resolve(gitRoot, configured || join(getUserConfigDirectory(), 'ignore'));
}

/** Returns the absolute path in `mailmap.file`, and the revision in `mailmap.blob`. */
export function readMailmapSettings(gitRoot: string): { file?: string; blob?: string } {
  const settings = new Map(readSettingsSync(gitRoot, '^mailmap\\.(file|blob)$', 'path'));
  const file = settings.get('mailmap.file');
  return { file: file && resolve(gitRoot, file), blob: settings.get('mailmap.blob') };
}

/**
 * Returns the config settings for a git command that compares work tree files. The settings disable the configured
 * clean filters, which git would otherwise run.
 */
export function listWorkTreeDiffSettings(root: string): string[] {
  const disabledFilters = readSettingsSync(root, '^filter\\.').map(([key]) => `${key}=`);
  // Without `diff.autoRefreshIndex`, git reports a file as modified if only its timestamp changed.
  return ['diff.autoRefreshIndex=true', ...disabledFilters];
}

/**
 * Returns the absolute paths of the files outside the git directory that determine git's configuration and its global
 * ignore and attribute rules: every config file with a setting, every included file, and the default locations. A path
 * need not exist.
 */
export function listConfigFiles(gitRoot: string): string[] {
  const { GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM } = process.env;
  const files = [
    GIT_CONFIG_SYSTEM || '/etc/gitconfig',
    GIT_CONFIG_GLOBAL || join(homedir(), '.gitconfig'),
    ...['config', 'ignore', 'attributes'].map((name) => join(getUserConfigDirectory(), name)),
  ];
  const entries = splitEntries(runGitSync(gitRoot, ['config', '-z', '--show-origin', '--list']));
  for (let index = 0; index < entries.length; index += 2) {
    const origin = /^file:(.*)/s.exec(entries[index]!)?.[1];
    const [key, value] = parseSetting(entries[index + 1]!);
    if (origin) files.push(origin);
    // Git expands `~user` and `%(prefix)` only in a typed query.
    if (/^core\.(excludes|attributes)file$/.test(key))
      files.push(...readSettingsSync(gitRoot, `^${key}$`, 'path').map(([, path]) => path));
    // Include paths are added explicitly, because a missing or empty included file is not the origin of any setting.
    if (/^include(if\..*)?\.path$/s.test(key))
      files.push(resolve(gitRoot, dirname(origin ?? ''), value.replace(/^~(?=\/)/, homedir)));
  }
  return [...new Set(files.filter(Boolean).map((path) => resolve(gitRoot, path)))];
}
