/** Reads the reports of JavaScript test runners. */
import { readFileSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { escapeRegExp } from '../../../util/text.js';
import type { CompletedRun, SelectedFile, TestRunVerifier } from './runner.js';
import { type CaseResult, createCountVerifier, hasSelectedTitlePassed, sumCounts } from './verifiers.js';

function isSameFile(reportedPath: string, { path }: SelectedFile, { directory }: CompletedRun): boolean {
  return resolve(reportedPath) === resolve(realpathSync(directory), path);
}

/** A title is literal if it is a whole string argument with no interpolation and no `.each` placeholder. */
function haveCasesPassed(file: SelectedFile, { directory }: CompletedRun, results: CaseResult[]): boolean {
  const isLiteralTitle = (name: string) =>
    !/[%$\\\n]/.test(name) &&
    new RegExp(`\\(\\s*(["'\`])${escapeRegExp(name)}\\1\\s*,`).test(
      readFileSync(resolve(directory, file.path), 'utf8'),
    );
  return hasSelectedTitlePassed(file, results, isLiteralTitle);
}

interface JestReport {
  testResults?: { name: string; assertionResults: { title: string; status: string }[] }[];
}

/** Checks a Jest JSON report for the selected file. Vitest writes the same format. */
const hasJestRun: TestRunVerifier['hasRun'] = (file, run) => {
  const { testResults = [] }: JestReport = JSON.parse(run.report || '{}');
  const results = testResults
    .filter(({ name }) => isSameFile(name, file, run))
    .flatMap(({ assertionResults }) => assertionResults)
    .map(({ title, status }) => ({ title, isPassed: status === 'passed' }));
  return haveCasesPassed(file, run, results);
};

export const JEST_VERIFIER: TestRunVerifier = {
  getReportArguments: (reportPath) => ['--json', `--outputFile=${reportPath}`],
  hasRun: hasJestRun,
};

export const VITEST_VERIFIER: TestRunVerifier = {
  getReportArguments: (reportPath) => ['--reporter=default', '--reporter=json', `--outputFile.json=${reportPath}`],
  hasRun: hasJestRun,
};

interface PlaywrightSuite {
  file: string;
  suites?: PlaywrightSuite[];
  specs: { title: string; tests: { status: string }[] }[];
}

function listPlaywrightResults({ specs, suites = [] }: PlaywrightSuite): CaseResult[] {
  const specResults = specs.map(({ title, tests }) => ({
    title,
    isPassed: tests.some(({ status }) => status !== 'skipped'),
  }));
  return [...specResults, ...suites.flatMap(listPlaywrightResults)];
}

export const PLAYWRIGHT_VERIFIER: TestRunVerifier = {
  getReportArguments: () => ['--reporter=list,json'],
  getReportEnvironment: (reportPath) => ({ PLAYWRIGHT_JSON_OUTPUT_NAME: reportPath }),
  hasRun(file, run) {
    const { config, suites = [] }: { config: { rootDir: string }; suites?: PlaywrightSuite[] } = JSON.parse(
      run.report || '{}',
    );
    const fileSuites = suites.filter((suite) => isSameFile(resolve(config.rootDir, suite.file), file, run));
    return haveCasesPassed(file, run, fileSuites.flatMap(listPlaywrightResults));
  },
};

export const MOCHA_VERIFIER: TestRunVerifier = {
  getProcessKey: ({ path }) => path,
  getReportArguments: () => ['--reporter=spec'],
  hasRun(file, run) {
    const { output } = run;
    const lines = [...output.matchAll(/^ +([✔✓√-]) (.*?)(?: \(\d+ms\))?$/gm)];
    const results = lines.map(([, symbol, title]) => ({ title: title!, isPassed: symbol !== '-' }));
    return sumCounts(output, /^ +(\d+) passing/gm) > 0 && haveCasesPassed(file, run, results);
  },
};

export const NODE_VERIFIER: TestRunVerifier = {
  getProcessKey: ({ path }) => path,
  getReportArguments: () => ['--test-reporter=tap'],
  hasRun(file, run) {
    const { output } = run;
    const results = [...output.matchAll(/^ *ok \d+ - (.*?)( # (?:SKIP|TODO).*)?$/gm)]
      .map(([, title, directive]) => ({ title: title!.replace(/\\([\\#])/g, '$1'), isPassed: !directive }))
      // A file that registers no test is reported as one passing test, named after the file.
      .filter(({ title }) => !title.replaceAll('\\', '/').endsWith(file.path));
    return sumCounts(output, /^# pass (\d+)/gm) > 0 && haveCasesPassed(file, run, results);
  },
};

export const BUN_VERIFIER = createCountVerifier((output) => ({
  passed: sumCounts(output, /^ *(\d+) pass$/gm),
  skipped: sumCounts(output, /^ *(\d+) (?:skip|todo)$/gm),
}));
