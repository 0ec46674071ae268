/** The JavaScript test frameworks: how each is detected, and the arguments that restrict it to given files. */
import { getBaseName, joinPath } from '../../../util/paths.js';
import {
  BUN_VERIFIER,
  JEST_VERIFIER,
  MOCHA_VERIFIER,
  NODE_VERIFIER,
  PLAYWRIGHT_VERIFIER,
  VITEST_VERIFIER,
} from './javascript-verifiers.js';
import {
  findDirectoriesWith,
  getPathArguments,
  getRelativePath,
  type RunnerContext,
  readFiles,
  type TestFile,
  type TestRunVerifier,
} from './runner.js';

/** The arguments that the package's script, if any, passes to the runner. */
export interface ScriptSetup {
  context: RunnerContext;
  cwd: string;
  program: string;
  options: string[][];
  positionals: string[];
}

export interface TestFramework {
  runner: string;
  /** The module specifiers that identify a test file of this framework. */
  modules: string[];
  /** The package dependency that selects this framework for files that use global test functions. */
  dependency?: string;
  /** The default executable. */
  program: string;
  /** Matches a script command that runs this framework, starting at the base name of the executable. */
  script: RegExp;
  kept?: RegExp;
  discarded?: RegExp;
  /** Returns the value of `RunnerInvocation.group` for the test file. */
  getGroup?(context: RunnerContext): string | undefined;
  /** Returns the command-line arguments that follow the executable. */
  buildArguments(files: TestFile[], report: string[], setup: ScriptSetup): string[];
  verifier: TestRunVerifier;
}

const MOCHA_CONFIGS = ['cjs', 'js', 'mjs', 'yaml', 'yml', 'jsonc', 'json'].map((extension) => `.mocharc.${extension}`);
const PLAYWRIGHT_CONFIGS = ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs'].map(
  (extension) => `playwright.config.${extension}`,
);
const SETUP_FILE = /^[_.]?(test[-_.]?)?(setup|bootstrap|init|hooks|helpers?|common|env|globals?)\.[cm]?[jt]s$/i;

function findOptionValue(options: string[][], name: RegExp): string | undefined {
  return options.map((option) => option.join('=').split('=')).find(([word]) => name.test(word!))?.[1];
}

/**
 * Builds the Mocha arguments. Mocha adds its configured `spec` to the file arguments, so a negated glob excludes all
 * other files.
 */
function buildMochaArguments(files: TestFile[], report: string[], setup: ScriptSetup): string[] {
  const { context, cwd, options, positionals } = setup;
  const { repo } = context;
  const configPath = findOptionValue(options, /^--config$/);
  const config =
    readFiles(repo, cwd, ...(configPath ? [configPath] : MOCHA_CONFIGS)) +
    (/"mocha"\s*:\s*\{[^}]*/.exec(readFiles(repo, cwd, 'package.json'))?.[0] ?? '');
  const isSetupFile = (path: string) => SETUP_FILE.test(getBaseName(path)) && repo.snapshot.has(joinPath(cwd, path));
  const paths = [...positionals.filter(isSetupFile), ...getPathArguments(files)];
  if (!/\bspec["']?\s*:/.test(config)) return [...options.flat(), ...report, ...paths];
  const globs = [...config.split(/[\s"'`,[\]]+/).filter(isSetupFile), ...paths].map((path) =>
    path.replace(/[^\w./-]/g, '?'),
  );
  const ignored = globs.length > 1 ? `!{${globs.join(',')}}` : `!${globs[0]}`;
  return [...options.flat(), ...report, `--ignore=${ignored}`, ...paths];
}

/**
 * Builds the Playwright arguments. File arguments are regular expressions, and `--project` would consume them unless
 * its value is joined with `=`.
 */
function buildPlaywrightArguments(
  files: TestFile[],
  report: string[],
  { context, cwd, options }: ScriptSetup,
): string[] {
  const [configDirectory = cwd] = findDirectoriesWith(context, ...PLAYWRIGHT_CONFIGS);
  const isNested = configDirectory.length > cwd.length && !findOptionValue(options, /^(-c|--config)$/);
  return [
    'test',
    ...(isNested ? [`--config=${getRelativePath(cwd, configDirectory)}`] : []),
    ...options.flatMap((option) => (option[0]!.startsWith('--') ? option.join('=') : option)),
    ...report,
    ...files.map(({ path }) => path.replace(/[\\^$*+?()[\]{}|]|^-/g, '\\$&')),
  ];
}

/**
 * Whether `path` contains glob syntax. Node 21 and later parse the arguments of `--test` as globs, but a file that is
 * executed directly also reports its tests.
 */
function hasGlobSyntax(path: string): boolean {
  return /[*?[\]{}]|[!+@]\(/.test(path);
}

export const FRAMEWORKS: TestFramework[] = [
  {
    runner: 'vitest',
    modules: ['vitest'],
    dependency: 'vitest',
    program: 'vitest',
    script: /^(vitest(\.mjs)?|vp test)( (?!bench|list|typecheck)|$)/,
    discarded: /^--(ui|project)$/,
    buildArguments: (files, report, { program, options }) => [
      // Vite+ bundles Vitest as its `test` subcommand.
      ...(program === 'vp' ? ['test', '--run'] : ['run']),
      ...[...options.flat(), ...report, ...getPathArguments(files)],
    ],
    verifier: VITEST_VERIFIER,
  },
  {
    runner: 'jest',
    modules: ['@jest/globals'],
    dependency: 'jest',
    program: 'jest',
    script: /^(jest(\.js)?|(react-scripts|craco|react-app-rewired) test)( |$)/,
    buildArguments: (files, report, { program, options }) => [
      // Create React App's wrappers take a subcommand, and watch by default.
      ...(program.includes('jest') ? [] : ['test', '--watchAll=false']),
      ...[...options.flat(), ...report, '--runTestsByPath', ...getPathArguments(files)],
    ],
    verifier: JEST_VERIFIER,
  },
  {
    runner: 'mocha',
    modules: ['mocha'],
    dependency: 'mocha',
    program: 'mocha',
    script: /^(_|ts-|electron-)?mocha(\.js)?( |$)/,
    kept: /^-[ut]$/,
    discarded: /^-[iO]$/,
    buildArguments: buildMochaArguments,
    verifier: MOCHA_VERIFIER,
  },
  {
    runner: 'node:test',
    modules: ['node:test'],
    program: 'node',
    script: /^(node|tsx)( .*)? --test( |$)/,
    getGroup: ({ file }) => (hasGlobSyntax(file.path) ? file.path : undefined),
    buildArguments: (files, report, { options }) => [
      ...options.flat(),
      ...(files.some(({ path }) => hasGlobSyntax(path)) ? [] : ['--test']),
      ...[...report, ...getPathArguments(files)],
    ],
    verifier: NODE_VERIFIER,
  },
  {
    runner: 'Playwright',
    modules: ['@playwright/test', 'playwright/test'],
    program: 'playwright',
    script: /^playwright test( |$)/,
    discarded: /^--ui$/,
    getGroup: (context) => findDirectoriesWith(context, ...PLAYWRIGHT_CONFIGS)[0],
    buildArguments: buildPlaywrightArguments,
    verifier: PLAYWRIGHT_VERIFIER,
  },
  {
    runner: 'bun test',
    modules: ['bun:test'],
    program: 'bun',
    script: /^bun test( |$)/,
    // Without `./`, an argument is a substring filter.
    buildArguments: (files, _report, { options }) => [
      'test',
      ...options.flat(),
      ...files.map(({ path }) => `./${path}`),
    ],
    verifier: BUN_VERIFIER,
  },
];
