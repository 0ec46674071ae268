/**
 * Plans how a CI job installs ctx. No job installs it from a registry by name, because the name is unpublished and
 * anyone could register it.
 */
import { existsSync } from 'node:fs';
import { isAbsolute, join, posix, resolve } from 'node:path';
import { isWithinDirectory, toRelativePath } from '../../platform/fs/relative-path.js';
import { findIgnoredPaths } from '../../platform/git/path-rules.js';
import { findGitRoot } from '../../platform/git/root.js';
import { Failure } from '../../util/errors.js';
import { quoteShellArgument } from '../../util/text.js';
import type { Repo } from '../../workspace/repo.js';
import { findDependency, type PackageManager } from './dependency.js';
import { selectYarnLauncher } from './launcher.js';

/** The commands that install and start ctx in a CI job. They run in the project's directory. */
export interface CiInstallation {
  installCommands: string[];
  ctxCommand: string;
  /** A URL, or the path of a tarball relative to the git root. Undefined for a locked dependency. */
  packageSource?: string;
}

const GIT_URL =
  /^(git(\+(https?|ssh|file))?:\/\/|ssh:\/\/|git@|(github|gitlab):|https?:\/\/([^#]+\.git|git(hub|lab)\.com\/[\w.-]+\/[\w.-]+)(#|$))/;
/** Matches the `owner/repository` dependency specifier in package.json. */
const GITHUB_SHORTHAND = /^[\w-]+\/[\w.-]+(?<!\.tgz|\.gz)(#|$)/;
const HTTP_URL = /^https?:\/\//;
const TARBALL_PATH = /\.(tgz|tar\.gz|tar)$/;

/**
 * The install command of each package manager. Each command fails instead of resolving a version that is missing from
 * the lockfile.
 */
const LOCKED_INSTALLS: Record<PackageManager, { command: string; skipScriptsFlag: string }> = {
  npm: { command: 'npm ci --include=dev', skipScriptsFlag: '--ignore-scripts' },
  pnpm: { command: 'corepack pnpm install --frozen-lockfile', skipScriptsFlag: '--ignore-scripts' },
  'yarn-classic': { command: 'corepack yarn install --frozen-lockfile', skipScriptsFlag: '--ignore-scripts' },
  yarn: { command: 'corepack yarn install --immutable', skipScriptsFlag: '--mode=skip-build' },
  bun: { command: 'npx --yes bun@1 install --frozen-lockfile --linker hoisted', skipScriptsFlag: '--ignore-scripts' },
};

export const PACKAGE_SOURCE_REMEDY =
  'Pass --package with the URL or path of a tarball from `npm pack`, or with a git URL. ' +
  'Or add that tarball to the devDependencies in package.json, and commit the lockfile.';

/**
 * Plans the installation of ctx from the lockfile. Returns undefined unless a lockfile that git does not ignore lists
 * ctx.
 */
export function planLockedInstallation(repo: Repo): CiInstallation | undefined {
  const { top: gitRoot, prefix } = findGitRoot(repo);
  const dependency = findDependency(repo);
  if (!dependency?.lockfile || findIgnoredPaths(gitRoot, [dependency.lockfile.path]).length > 0) return undefined;
  const { manager, directory } = dependency.lockfile;
  const getRelativePath = (path: string) => posix.relative(`/${prefix}`, `/${path}`);
  const { command, skipScriptsFlag } = LOCKED_INSTALLS[manager];
  // A git dependency has no dist/ until its `prepare` script has run.
  const isGitDependency = [GIT_URL, GITHUB_SHORTHAND].some((pattern) => pattern.test(dependency.specifier));
  const install = isGitDependency ? command : `${command} ${skipScriptsFlag}`;
  // pnpm links a binary in the workspace that declares the dependency. Other package managers hoist the binary.
  const binary = `${manager === 'pnpm' ? dependency.manifestDirectory : directory}/node_modules/.bin/ctx`;
  return {
    installCommands: [directory === prefix ? install : `(cd ${getRelativePath(directory)} && ${install})`],
    ctxCommand: manager === 'yarn' ? `corepack ${selectYarnLauncher(dependency).join(' ')}` : getRelativePath(binary),
  };
}

/** Validates the value of `--package`. A path is resolved from `cwd`, which is relative to the project. */
export function parsePackageSource(repo: Repo, cwd: string, input: string): string {
  const createFailure = (message: string) => new Failure({ message, remedy: PACKAGE_SOURCE_REMEDY });
  if (/^[\w+]+:\/\/[^/]*:[^/]*@|^(git\+)?https?:\/\/[^/]*@/.test(input)) {
    throw createFailure('The URL in --package contains credentials, which would be committed with the jobs.');
  }
  // The CI hosts expand `${{ }}` and `$[[ ]]` before shell quoting applies.
  if (/[$\p{Cc}]/u.test(input)) throw createFailure('--package cannot contain "$" or a control character.');
  if (GIT_URL.test(input) && /#(-|.*:)/.test(input)) {
    throw createFailure('The fragment of the git URL in --package must be a commit, tag or branch.');
  }
  if (GIT_URL.test(input) || HTTP_URL.test(input)) return input;
  if (!TARBALL_PATH.test(input)) throw createFailure(`--package "${input}" is neither a tarball nor a git URL.`);
  const { top: gitRoot } = findGitRoot(repo);
  const absolutePath = resolve(repo.root, cwd, input.replace(/^file:/, ''));
  if (!existsSync(absolutePath)) throw createFailure(`The tarball ${input} does not exist.`);
  if (!isWithinDirectory(gitRoot, absolutePath)) return absolutePath;
  const path = toRelativePath(gitRoot, absolutePath);
  const [ignored] = findIgnoredPaths(gitRoot, [path]);
  if (!ignored) return path;
  throw new Failure({
    file: ignored.file,
    line: ignored.line,
    message: `"${ignored.pattern}" ignores ${path}, so it would be missing in CI.`,
    remedy: `Run \`git add --force ${quoteShellArgument(input)}\`, then run the command again.`,
  });
}

/** npm cannot build a git package with `--ignore-scripts`, so the job clones and bundles it. */
function listGitCommands(source: string): string[] {
  const [url, revision] = source.split('#') as [string, string?];
  const cloneUrl = url
    .replace(/^git\+/, '')
    .replace(/^(github|gitlab):/, 'https://$1.com/')
    .replace(/^ssh:\/\/([^/:]+):(?!\d+\/)/, 'ssh://$1/');
  return [
    'CTX_CHECKOUT="$(mktemp -d)"',
    `git clone --quiet ${quoteShellArgument(cloneUrl)} "$CTX_CHECKOUT"`,
    ...(revision ? [`git -C "$CTX_CHECKOUT" checkout --quiet ${quoteShellArgument(revision)} --`] : []),
    '(cd "$CTX_CHECKOUT" && npm ci --include=dev --ignore-scripts && npm run bundle)',
    'npm install --global --ignore-scripts "$CTX_CHECKOUT"',
  ];
}

export function planPackageInstallation(repo: Repo, packageSource: string): CiInstallation {
  const installation = { ctxCommand: 'ctx', packageSource };
  if (GIT_URL.test(packageSource)) return { ...installation, installCommands: listGitCommands(packageSource) };
  // Without the leading dot, npm reads `a/b.tgz` as a GitHub repository.
  const specifier = isRepositoryPath(packageSource)
    ? `./${toRelativePath(repo.root, join(findGitRoot(repo).top, packageSource))}`
    : packageSource;
  return {
    ...installation,
    installCommands: [`npm install --global --ignore-scripts ${quoteShellArgument(specifier)}`],
  };
}

function isRepositoryPath(packageSource: string): boolean {
  return !HTTP_URL.test(packageSource) && !isAbsolute(packageSource);
}
