/**
 * Spawns git. Only the modules of this directory build argument lists, and all other code calls their named functions.
 * Both transports share the safety settings, the environment and the error handling. `runGit` uses simple-git, and is
 * the default. `runGitSync` spawns git directly. It is used by builds and warm queries, to avoid the load time of
 * simple-git, and for blobs, which are raw bytes that `Snapshot` reads synchronously.
 */
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { Failure, getErrorCode } from '../../util/errors.js';

interface GitOptions {
  /** The text to write to git's stdin. */
  input?: string;
  /** The highest exit code that counts as success. Many git commands exit with code 1 if nothing matches. */
  maxExitCode?: number;
  /** Extra `key=value` config settings. */
  settings?: string[];
  /**
   * If true, removes the environment variables, such as GIT_INDEX_FILE, that a git hook exports and that refer to the
   * superproject.
   */
  isSubmodule?: boolean;
}

/** Disables `core.fsmonitor`, which a repository's config could set to an arbitrary executable. */
const SAFETY_SETTINGS = ['core.fsmonitor=false'];
/** Git must not fetch the missing objects of a partial clone, nor lock the index just to refresh it. */
const SAFETY_VARIABLES = { GIT_NO_LAZY_FETCH: '1', GIT_OPTIONAL_LOCKS: '0' };
const SUPERPROJECT_VARIABLE = /^GIT_(?!CONFIG|EXEC_PATH)/;

export function createMissingObjectError(): Failure {
  return new Failure({
    message: 'Cannot read git objects: they are missing from this partial clone, and ctx does not use the network.',
    remedy:
      'Fetch them: `git sparse-checkout disable` for the work tree, `git fetch --refetch --no-filter` for other commits.',
  });
}

function createMissingGitError(): Failure {
  return new Failure({ message: 'Cannot read this git repository: git is not on PATH.', remedy: 'Install git.' });
}

function createExitError(directory: string, [command]: string[], { isSubmodule }: GitOptions, stderr: string): Failure {
  if (stderr.includes('promisor')) return createMissingObjectError();
  return new Failure({ file: isSubmodule ? directory : undefined, message: `git ${command} failed: ${stderr.trim()}` });
}

/** Windows searches the working directory before PATH, and a repository could contain a malicious git.exe. */
export function findGitExecutable(): string {
  if (process.platform !== 'win32') return 'git';
  const directories = (process.env.PATH ?? '').replaceAll('"', '').split(delimiter).filter(isAbsolute);
  const executable = directories.map((directory) => join(directory, 'git.exe')).find(existsSync);
  if (!executable) throw createMissingGitError();
  return executable;
}

function createEnvironment({ isSubmodule }: GitOptions): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !(isSubmodule && SUPERPROJECT_VARIABLE.test(name)));
  return { ...Object.fromEntries(inherited), ...SAFETY_VARIABLES };
}

const listSettings = ({ settings = [] }: GitOptions) => [...SAFETY_SETTINGS, ...settings];

/** Runs git in `directory` through simple-git, and returns stdout. */
export async function runGit(directory: string, args: string[], options: GitOptions = {}): Promise<string> {
  const { input, maxExitCode = 0 } = options;
  // With empty `input`, simple-git would leave stdin open, and git would block indefinitely.
  if (input === '') return '';
  const { simpleGit } = await import('simple-git');
  const environment = createEnvironment(options);
  let failure: Failure | undefined;
  const git = simpleGit({
    baseDir: directory,
    binary: findGitExecutable(),
    config: listSettings(options),
    input: () => input,
    // By default, simple-git discards output that arrives more than 50 ms after git exits.
    completion: { onExit: false },
    // By default, simple-git removes the user's GIT_* variables, so the two transports could operate on different
    // repositories.
    allowEnvironment: Object.keys(environment),
    allowConfig: ['*'],
    unsafe: { allowUnsafeCustomBinary: true, allowUnsafeConfigEnvCount: true },
    // By default, simple-git treats a nonzero exit code as a failure only if git wrote to stderr.
    errors(_error, { exitCode, stdErr }) {
      const stderr = Buffer.concat(stdErr).toString();
      if (exitCode < 0 && stderr.includes('ENOENT')) failure = createMissingGitError();
      else if (exitCode === null || exitCode < 0 || exitCode > maxExitCode)
        failure = createExitError(directory, args, options, stderr);
      return undefined;
    },
  });
  // simple-git sleeps for 50 ms after a command that emitted no `data` event, and has no option to disable that.
  git.outputHandler((_command, stdout) => stdout.once('end', () => stdout.emit('data', Buffer.alloc(0))));
  // simple-git itself rejects an argument that resembles an unsafe option, such as a revision named `--upload-pack`.
  const stdout = await git
    .env(environment)
    .raw(args)
    .catch(({ message }: Error) => Promise.reject(createExitError(directory, args, options, message)));
  if (failure) throw failure;
  return stdout;
}

/** Spawns git in `directory` directly, and returns stdout. */
export function runGitSync(directory: string, args: string[], options: GitOptions = {}): Buffer {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status, stdout, stderr, error } = spawnSync(
    findGitExecutable(),
    [...listSettings(options).flatMap((setting) => ['-c', setting]), ...args],
    { cwd: directory, env: createEnvironment(options), input: options.input, maxBuffer: 2 ** 31 },
  );
  if (getErrorCode(error) === 'ENOENT') throw createMissingGitError();
  if (status === null || status > (options.maxExitCode ?? 0))
    throw createExitError(directory, args, options, stderr?.toString() || (error?.message ?? ''));
  return stdout;
}

/** Splits the output of a command that was run with `-z`. */
export const splitEntries = (output: string | Buffer): string[] => output.toString().split('\0').slice(0, -1);

export const splitLines = (output: string | Buffer): string[] => output.toString().split('\n').slice(0, -1);

export const joinLines = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');
