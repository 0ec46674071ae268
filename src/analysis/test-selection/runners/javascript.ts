/**
 * Selects the framework and package of a JavaScript or TypeScript test, and derives its command from the package's test
 * script.
 */
import { parse } from 'jsonc-parser';
import type { Graph } from '../../../code/graph/graph.js';
import type { SourceFile } from '../../../code/graph/source-file.js';
import { memoize, memoizeWeak } from '../../../util/collections.js';
import { getBaseName } from '../../../util/paths.js';
import type { Repo } from '../../../workspace/repo.js';
import { listRuntimeImporters } from '../import-closure.js';
import { hasReference } from './environment.js';
import { FRAMEWORKS, type TestFramework } from './javascript-frameworks.js';
import { listScriptSteps, parseArguments, type ScriptStep, selectSetupOptions } from './package-scripts.js';
import { findDirectoriesWith, type RunnerContext, type RunnerFinder, readFiles } from './runner.js';

/**
 * Matches the wrapper executables that configure the runner's process. Other wrappers, such as coverage tools, are
 * omitted.
 */
const WRAPPER = /^(node|tsx|dotenv|dotenvx|env-cmd)$/;
/** Matches an executable: a bare name or a path in `node_modules`. Any other path in a script is an argument. */
const EXECUTABLE = /^[^/]+$|\bnode_modules\//;
/**
 * Script names in priority order. Another script is used only if all scripts that run the framework invoke it
 * identically.
 */
const PREFERRED_SCRIPTS = ['test', 'test:unit', 'test:e2e', 'e2e'];

interface FrameworkStep extends ScriptStep {
  /** The index of the runner's executable in `words`. */
  programIndex: number;
}

interface PackageManifest {
  dependencies: object;
  /** The steps that start a framework, by script name. */
  findSteps(framework: TestFramework): Map<string, FrameworkStep>;
}

function findFrameworkStep(steps: ScriptStep[], { script }: TestFramework): FrameworkStep | undefined {
  for (const step of steps) {
    const programIndex = step.words.findIndex(
      (word, index) =>
        EXECUTABLE.test(word) && script.test([getBaseName(word), ...step.words.slice(index + 1)].join(' ')),
    );
    if (programIndex >= 0) return { ...step, programIndex };
  }
  return undefined;
}

const getManifestReader = memoizeWeak((repo: Repo) =>
  memoize((directory: string): PackageManifest => {
    const json = parse(readFiles(repo, directory, 'package.json'));
    const scripts = { ...json?.scripts };
    const stepsByScript = Object.keys(scripts).map((name) => [name, listScriptSteps(scripts, name)] as const);
    return {
      dependencies: { ...json?.dependencies, ...json?.devDependencies },
      findSteps: memoize((framework: TestFramework) => {
        const frameworkSteps = stepsByScript.map(
          ([name, steps]) => [name, findFrameworkStep(steps, framework)] as const,
        );
        return new Map(frameworkSteps.flatMap(([name, step]) => (step ? [[name, step]] : [])));
      }),
    };
  }),
);

function selectStep({ findSteps }: PackageManifest, framework: TestFramework): FrameworkStep {
  const steps = findSteps(framework);
  const isUnambiguous = new Set([...steps.values()].map((step) => JSON.stringify(step))).size === 1;
  const name = [...PREFERRED_SCRIPTS, ...(isUnambiguous ? steps.keys() : [])].find((scriptName) =>
    steps.has(scriptName),
  );
  return name === undefined ? { env: {}, words: [framework.program], programIndex: 0 } : steps.get(name)!;
}

function findImportedFramework(packages: string[]): TestFramework | undefined {
  return FRAMEWORKS.find(({ modules }) => modules.some((module) => packages.includes(module)));
}

/**
 * Maps each file to the test framework that it imports transitively through non-test files, selected by shortest import
 * path.
 */
export const getIndirectFrameworks = memoizeWeak((graph: Graph) => {
  const frameworks = new Map<SourceFile, TestFramework>();
  for (const file of graph.files) {
    if (file.role === 'test' || file.language.name !== 'typescript') continue;
    const framework = findImportedFramework(graph.rows[file.index]!.externalPackages);
    if (framework) frameworks.set(file, framework);
  }
  for (const [file, framework] of frameworks) {
    if (file.role === 'test') continue;
    for (const importer of listRuntimeImporters(graph, file))
      if (!frameworks.has(importer)) frameworks.set(importer, framework);
  }
  return frameworks;
});

/**
 * Returns the framework that `file` imports directly or transitively, or undefined if it uses global test functions.
 */
function findFileFramework({ graph, file, packages }: RunnerContext): TestFramework | undefined {
  const importsTestFunction = () => ['test', 'it'].some((name) => file.facts.tables[0]?.names.has(name));
  return (
    findImportedFramework(packages) ?? (importsTestFunction() ? getIndirectFrameworks(graph).get(file) : undefined)
  );
}

function findDefaultFramework({ dependencies, findSteps }: PackageManifest): TestFramework | undefined {
  const candidates = FRAMEWORKS.filter((framework) => findSteps(framework).has('test'));
  return (
    candidates.find(({ dependency }) => dependency) ??
    FRAMEWORKS.find(
      ({ dependency }) => dependency && dependency in dependencies && candidates[0]?.runner !== 'bun test',
    ) ??
    candidates[0]
  );
}

const getPlugAndPlayDetector = memoizeWeak((repo: Repo) =>
  memoize((directory: string) => {
    // Plug'n'Play is the default linker from Yarn 2 on, whose lockfiles have a metadata entry.
    const linker = /^nodeLinker:\s*["']?([\w-]+)/m.exec(readFiles(repo, directory, '.yarnrc.yml'))?.[1] ?? 'pnp';
    return linker === 'pnp' && /^__metadata:/m.test(readFiles(repo, directory, 'yarn.lock'));
  }),
);

/** Returns the command prefix that resolves `program` from the project's dependencies without downloading it. */
function getLauncher(context: RunnerContext, cwd: string, program: string): string[] {
  if (program === 'bun') return [];
  const [workspaceRoot] = findDirectoriesWith(context, 'yarn.lock');
  if (workspaceRoot === undefined || !getPlugAndPlayDetector(context.repo)(workspaceRoot))
    return program === 'node' ? [] : ['npx', '--no-install'];
  if (program === 'node') return ['yarn'];
  const declaresProgram = (directory: string) =>
    Object.keys(getManifestReader(context.repo)(directory).dependencies).some((name) =>
      name.split(/[@/]/).includes(program),
    );
  return !declaresProgram(cwd) && declaresProgram(workspaceRoot) ? ['yarn', 'run', '--top-level'] : ['yarn', 'run'];
}

/**
 * Returns the shell words of a step up to and including the runner's executable, without launchers and coverage tools.
 */
function getProgramWords({ words, programIndex }: FrameworkStep): string[] {
  const wrapperIndex = words.findIndex((word, index) => index < programIndex && WRAPPER.test(word));
  const wrapped = words.slice(wrapperIndex, programIndex + 1);
  return wrapperIndex >= 0 && !wrapped.some(hasReference)
    ? wrapped
    : [getBaseName(words[programIndex]!).replace(/\.m?js$/, '')];
}

export const findJavaScriptRunner: RunnerFinder = (context) => {
  const { repo, file } = context;
  // Cypress has the same global functions as Mocha, but no supported framework can run its files.
  if (/\.cy\.\w+$|(^|\/)cypress\//.test(file.path)) return undefined;
  const readManifest = getManifestReader(repo);
  const directories = findDirectoriesWith(context, 'package.json');
  const imported = findFileFramework(context);
  const providesFramework = (manifest: PackageManifest) =>
    imported
      ? (imported.dependency ?? imported.modules[0]!) in manifest.dependencies || manifest.findSteps(imported).size > 0
      : findDefaultFramework(manifest);
  const cwd = directories.find((directory) => providesFramework(readManifest(directory))) ?? directories[0] ?? '';
  const framework = imported ?? findDefaultFramework(readManifest(cwd));
  if (!framework) return undefined;

  const step = selectStep(readManifest(cwd), framework);
  const programWords = getProgramWords(step);
  const { options, positionals } = parseArguments(step.words.slice(step.programIndex + 1));
  const program = programWords.at(-1)!;
  const setup = { context, cwd, program, options: selectSetupOptions(options, framework), positionals };
  const launcher = getLauncher(context, cwd, programWords[0]!);
  return {
    runner: framework.runner,
    cwd,
    group: framework.getGroup?.(context),
    env: step.env,
    buildArgv: (files, report) => [...launcher, ...programWords, ...framework.buildArguments(files, report, setup)],
    verifier: framework.verifier,
  };
};
