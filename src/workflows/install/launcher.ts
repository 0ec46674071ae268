/** The commands with which committed settings start ctx. No launcher downloads a package. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Repo } from '../../workspace/repo.js';
import { findDependency, PACKAGE_NAME, type PackageDependency } from './dependency.js';

/** An executable and its leading arguments. */
export type LauncherCommand = readonly [string, ...string[]];

export const PATH_LAUNCHER: LauncherCommand = ['ctx'];
/** The npx launcher uses the full package name, because `ctx` on npm is an unrelated package. */
const NPX_LAUNCHER: LauncherCommand = ['npx', '--no-install', PACKAGE_NAME];
/**
 * The launcher for Plug'n'Play, which has no node_modules for npx to search. `--binaries-only` skips a package.json
 * script named `ctx`.
 */
const YARN_LAUNCHER: LauncherCommand = ['yarn', 'run', '--binaries-only', 'ctx'];
/** The launcher for a nested project whose root workspace declares the ctx dependency. */
const YARN_TOP_LEVEL_LAUNCHER: LauncherCommand = ['yarn', 'run', '--top-level', '--binaries-only', 'ctx'];

export const LAUNCHERS = [PATH_LAUNCHER, NPX_LAUNCHER, YARN_LAUNCHER, YARN_TOP_LEVEL_LAUNCHER];

export function selectYarnLauncher({ isInherited, manifestDirectory, lockfile }: PackageDependency): LauncherCommand {
  return isInherited && manifestDirectory === lockfile?.directory ? YARN_TOP_LEVEL_LAUNCHER : YARN_LAUNCHER;
}

/** Returns the launcher for `repo`, which must run in the project's directory. */
export function selectLauncher(repo: Repo): LauncherCommand {
  const dependency = findDependency(repo);
  if (dependency?.usesPlugAndPlay) return selectYarnLauncher(dependency);
  // npx does not search above the nearest package.json.
  return dependency && !dependency.isInherited ? NPX_LAUNCHER : PATH_LAUNCHER;
}

/** Returns a suggested fix if the launcher cannot find ctx on this machine. */
export function getMissingLauncherHint(repo: Repo): string | undefined {
  if (selectLauncher(repo) !== PATH_LAUNCHER) {
    return findDependency(repo)?.isInstalled ? undefined : "Install the project's dependencies.";
  }
  // npx adds a temporary copy to PATH, which other processes cannot use.
  const directories = (process.env.PATH ?? '').split(delimiter).filter((directory) => !directory.includes('_npx'));
  if (directories.some((directory) => ['ctx', 'ctx.cmd'].some((name) => existsSync(join(directory, name))))) return;
  return 'Add ctx to PATH: run `npm link` in its checkout, or `npm install --global` with the path of its tarball.';
}

export function listLauncherNotes(repo: Repo): string[] {
  const remedy = getMissingLauncherHint(repo);
  return remedy ? [`These settings run \`${selectLauncher(repo).join(' ')}\`, which is not installed. ${remedy}`] : [];
}
