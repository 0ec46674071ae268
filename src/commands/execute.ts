/** Runs a command for any frontend: validates the request against the command's parameters, and creates the session. */
import { realpathSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { rejectSecrets } from '../knowledge/reject-secrets.js';
import { CONFIG_FILE, findRoot } from '../platform/fs/layout.js';
import { redactValues } from '../scan/redact-values.js';
import { redactSecrets } from '../scan/secrets.js';
import { convertSystemError, Failure, getErrorCode } from '../util/errors.js';
import { type Reporter, silentReporter } from '../util/reporter.js';
import { openRepo, type Repo, type RepoOptions } from '../workspace/repo.js';
import type { RepoCache } from '../workspace/repo-cache.js';
import type { Command, CommandInput, CommandParameter, CommandParameters, CommandSession } from './command.js';
import { createRedactingReporter, redactError } from './redact-output.js';

/** The context and capabilities that a frontend supplies. */
export interface FrontendContext
  extends Pick<CommandSession, 'readInput' | 'confirm'>,
    Pick<RepoOptions, 'onFilesListed'> {
  /** An absolute path inside the repository. */
  directory: string;
  reporter?: Reporter;
  /** The cache in which a long-running frontend retains the open repository across commands. */
  repoCache?: RepoCache;
}

const TYPE_VALIDATORS: Record<
  CommandParameter['type'],
  [typeDescription: string, isValid: (value: unknown) => boolean]
> = {
  string: ['a string', (value) => typeof value === 'string'],
  list: ['a list of strings', (value) => Array.isArray(value) && value.every((item) => typeof item === 'string')],
  number: ['a non-negative integer', (value) => Number.isInteger(value) && (value as number) >= 0],
  boolean: ['true or false', (value) => typeof value === 'boolean'],
};

export function formatParameterName(name: string, { positional }: Pick<CommandParameter, 'positional'>): string {
  const kebabCaseName = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return positional ? `<${kebabCaseName}>` : `--${kebabCaseName}`;
}

/** Validation errors are thrown before `execute` runs, so `value` is redacted here. */
function inspectValue(value: unknown): string {
  return redactSecrets(process.getBuiltinModule('node:util').inspect(value));
}

function validateValue(name: string, parameter: CommandParameter, rawValue: unknown): unknown {
  const { type, choices, required, description } = parameter;
  const createFailure = (cause: string) =>
    new Failure({ message: `${formatParameterName(name, parameter)} ${cause}.`, remedy: description });
  const value =
    rawValue ?? parameter.default ?? { list: [], boolean: false, string: undefined, number: undefined }[type];
  if (required && [value ?? []].flat().length === 0) throw createFailure('is required');
  if (value === undefined) return undefined;
  const [typeDescription, isValid] = TYPE_VALIDATORS[type];
  if (!isValid(value)) throw createFailure(`must be ${typeDescription}, but got ${inspectValue(value)}`);
  if (choices && ![value].flat().every((item) => choices.includes(item as string))) {
    throw createFailure(`must be one of ${choices.join(', ')}, but got ${inspectValue(value)}`);
  }
  return value;
}

export function validateInput(
  { parameters }: Command,
  request: Record<string, unknown>,
): CommandInput<CommandParameters> {
  const unknownName = Object.keys(request).find((name) => !Object.hasOwn(parameters, name));
  if (unknownName) {
    throw new Failure({
      message: `Unknown parameter "${unknownName}".`,
      remedy: `Valid parameters: ${Object.keys(parameters).join(', ')}.`,
    });
  }
  const entries = Object.entries(parameters).map(([name, parameter]) => [
    name,
    validateValue(name, parameter, request[name]),
  ]);
  return Object.fromEntries(entries);
}

/** An empty config file usually results from a failed write, which discards settings such as `exclude`. */
function warnIfConfigEmpty({ snapshot, reporter }: Repo): void {
  if (!snapshot.has(CONFIG_FILE) || snapshot.readText(CONFIG_FILE).trim() !== '') return;
  reporter.warn({
    file: CONFIG_FILE,
    message: 'This file is empty, so the default settings apply.',
    remedy: 'Restore it from git, or write {} in it to keep the defaults.',
  });
}

async function runCommand(
  command: Command,
  input: CommandInput<CommandParameters>,
  caller: FrontendContext,
): Promise<unknown> {
  const { directory, reporter: callerReporter = silentReporter, repoCache, onFilesListed, ...capabilities } = caller;
  const reporter = createRedactingReporter(callerReporter);
  const root = findRoot(directory);
  const cwd = relative(root, realpathSync.native(directory)).replaceAll(sep, '/').normalize();
  let latestRepo: Repo | undefined;
  let openCount = 0;
  const openSessionRepo: CommandSession['open'] = async (options) => {
    const openOptions = { ...options, reporter, onFilesListed };
    const repo = await (repoCache ? repoCache.open(root, openOptions) : openRepo(root, openOptions));
    if (openCount++ === 0) warnIfConfigEmpty(repo);
    if (repo.snapshot.isWorkTree) latestRepo = repo;
    return repo;
  };
  try {
    return await command.run(input, { root, cwd, reporter, open: openSessionRepo, ...capabilities });
  } finally {
    latestRepo?.close();
  }
}

/**
 * Runs `command`, and redacts secrets from its result and errors. Every frontend runs commands through this function.
 */
export async function executeCommand(
  command: Command,
  input: CommandInput<CommandParameters>,
  caller: FrontendContext,
): Promise<unknown> {
  try {
    if (command.effect === 'write') rejectSecrets(Object.values(input).flat().join('\n'));
    return redactValues(await runCommand(command, input, caller));
  } catch (error) {
    // A loader may have memoized a transient failure.
    if (!(error instanceof Failure) || getErrorCode(error)) caller.repoCache?.clear();
    throw redactError(convertSystemError(error));
  }
}
