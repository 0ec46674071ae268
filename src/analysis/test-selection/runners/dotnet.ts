/** Builds commands for `dotnet test` and for TUnit, whose projects are executables with a different filter syntax. */
import { groupBy, memoizeWeak } from '../../../util/collections.js';
import { getDirectory, listAncestorDirectories } from '../../../util/paths.js';
import type { Repo } from '../../../workspace/repo.js';
import { listClassNames } from './class-names.js';
import { type RunnerFinder, readFiles, type TestRunVerifier } from './runner.js';
import { createCountVerifier, sumCounts } from './verifiers.js';

const getProjectsByDirectory = memoizeWeak(({ files }: Repo) =>
  groupBy(
    files.filter((path) => path.endsWith('.csproj')),
    getDirectory,
  ),
);

const VERIFIER: TestRunVerifier = {
  // VSTest prints "Passed: 1", and Microsoft.Testing.Platform "succeeded: 1".
  ...createCountVerifier((output) => ({
    passed: sumCounts(output, /\b(?:Passed|succeeded): +(\d+)/g),
    skipped: sumCounts(output, /\b[Ss]kipped: +(\d+)/g),
  })),
  getReportEnvironment: () => ({ DOTNET_CLI_UI_LANGUAGE: 'en' }),
};

function buildTUnitArgv(classNames: string[]): string[] {
  const names = classNames.map((name) => name.split('.').at(-1)!);
  const segment = names.length > 1 ? names.map((name) => `(${name})`).join('|') : names[0];
  return ['dotnet', 'run', '--', '--treenode-filter', `/*/*/${segment}/*`];
}

function buildVsTestArgv(classNames: string[]): string[] {
  return ['dotnet', 'test', '--filter', classNames.map((name) => `FullyQualifiedName~${name}`).join('|')];
}

export const findDotnetRunner: RunnerFinder = ({ repo, file }) => {
  const projects = getProjectsByDirectory(repo);
  const cwd = listAncestorDirectories(file.path).find((directory) => projects.has(directory));
  if (cwd === undefined) return undefined;
  const sharedProperties = listAncestorDirectories(file.path).map((directory) =>
    readFiles(repo, directory, 'Directory.Build.props'),
  );
  const isTUnit = [readFiles(repo, '', ...projects.get(cwd)!), ...sharedProperties].some((text) =>
    /Include="TUnit(\.Engine)?"/i.test(text),
  );
  return {
    runner: isTUnit ? 'TUnit' : 'dotnet test',
    cwd,
    buildArgv: (files) => (isTUnit ? buildTUnitArgv : buildVsTestArgv)(files.flatMap(listClassNames)),
    verifier: VERIFIER,
  };
};
