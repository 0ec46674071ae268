/** The interface of a test runner: detection, command construction, and verification that the selected files ran. */
import type { Graph } from '../../../code/graph/graph.js';
import type { SourceFile } from '../../../code/graph/source-file.js';
import { joinPath, listAncestorDirectories } from '../../../util/paths.js';
import type { Repo } from '../../../workspace/repo.js';

export interface TestFile {
  source: SourceFile;
  /** The file path, relative to the command's working directory. */
  path: string;
}

export interface SelectedFile extends TestFile {
  /** The test cases with a path to the target. Empty if every case may execute the target. */
  cases: string[];
}

/** The output of a command that exited with code 0. */
export interface CompletedRun {
  output: string;
  /** The absolute working directory. */
  directory: string;
  /** The content of the file at `reportPath`; empty if the runner did not write it. */
  report: string;
  /** The start time of the command, in milliseconds since the epoch. */
  startTime: number;
}

/**
 * Verifies that the selected tests ran. Exit code 0 is insufficient, because most runners also return it when every
 * test is skipped or filtered out.
 */
export interface TestRunVerifier {
  /**
   * Returns the process key of `file`. Files with different keys run in separate processes, because the output does not
   * distinguish their tests.
   */
  getProcessKey?(file: TestFile): string;
  /** Returns the arguments that make the runner report each test, in its output or at `reportPath`. */
  getReportArguments?(reportPath: string, files: SelectedFile[]): string[];
  getReportEnvironment?(reportPath: string): Record<string, string>;
  hasRun(file: SelectedFile, run: CompletedRun): boolean | Promise<boolean>;
}

export interface RunnerInvocation {
  runner: string;
  /** The working directory, relative to the repository root. */
  cwd: string;
  /** The batch key. Files with the same runner, `cwd` and `group` share one command. */
  group?: string;
  /** The command's environment variables. Values may contain variable references: see `environment.ts`. */
  env?: Record<string, string>;
  buildArgv(files: TestFile[], reportArguments: string[]): string[];
  verifier: TestRunVerifier;
}

export interface RunnerContext {
  repo: Repo;
  graph: Graph;
  file: SourceFile;
  /** The external packages that `file` imports. */
  packages: string[];
  /** Whether the command may depend on locally installed tools. Always false for artifacts. */
  isLocal: boolean;
}

export type RunnerFinder = (context: RunnerContext) => RunnerInvocation | undefined;

/** Returns the ancestor directories of the test file that contain any of `names`, innermost first. */
export function findDirectoriesWith({ repo, file }: RunnerContext, ...names: string[]): string[] {
  return listAncestorDirectories(file.path).filter((directory) =>
    names.some((name) => repo.snapshot.has(joinPath(directory, name))),
  );
}

/** Returns the concatenated text of the files `names` in `directory`, skipping missing files. */
export function readFiles({ snapshot }: Repo, directory: string, ...names: string[]): string {
  const paths = names.map((name) => joinPath(directory, name)).filter((path) => snapshot.has(path));
  return paths.map((path) => snapshot.readText(path)).join('\n');
}

export function getRelativePath(directory: string, path: string): string {
  return directory === '' ? path : path.slice(directory.length + 1);
}

/** Returns the paths of `files`, adding `./` before a leading `-` so that no path is parsed as an option. */
export function getPathArguments(files: TestFile[]): string[] {
  return files.map(({ path }) => (path.startsWith('-') ? `./${path}` : path));
}
