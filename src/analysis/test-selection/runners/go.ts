/** Builds the `go test` command, with the build tags that a test file requires. */
import type { SourceFile } from '../../../code/graph/source-file.js';
import { ARCHITECTURES, OPERATING_SYSTEMS } from '../../../code/languages/go/build-constraints.js';
import { deduplicateItems } from '../../../util/collections.js';
import { getDirectory } from '../../../util/paths.js';
import { listPositiveOperands } from './conditions.js';
import { findDirectoriesWith, type RunnerFinder, type TestRunVerifier } from './runner.js';
import { hasExpectedFunctionPassed, listCaseFunctions, listExpectedFunctions } from './verifiers.js';

/**
 * Matches the build tags that the toolchain sets. Passing them to `-tags` would select the wrong standard library
 * files.
 */
const TOOLCHAIN_TAG = /^(unix|cgo|gc|gccgo|race|msan|asan|boringcrypto|\w+\..*)$/;

function getBuildOptions({ summary }: SourceFile): string[] {
  const constraint = summary.buildConstraint ?? '';
  const operands = deduplicateItems(listPositiveOperands(constraint)).sort();
  const tags = operands.filter(
    (tag) => !TOOLCHAIN_TAG.test(tag) && !OPERATING_SYSTEMS.includes(tag) && !ARCHITECTURES.includes(tag),
  );
  return [...(operands.includes('race') ? ['-race'] : []), ...(tags.length > 0 ? ['-tags', tags.join(',')] : [])];
}

const VERIFIER: TestRunVerifier = {
  // Each package runs in a separate process, because test names are unique only within a package.
  getProcessKey: ({ path }) => getDirectory(path),
  getReportArguments(_reportPath, files) {
    const benchmarks = files.flatMap(listExpectedFunctions).filter((name) => name.startsWith('Benchmark'));
    return ['-v', ...(benchmarks.length > 0 ? [`-bench=^(${benchmarks.join('|')})$`, '-benchtime=1x'] : [])];
  },
  hasRun(file, { output }) {
    // Ginkgo's specs are not functions, and its summary has only totals.
    const hasSelectedSpec = file.cases.some((name) => !listCaseFunctions(file.source).includes(name));
    if (hasSelectedSpec && /\| [1-9]\d* (?:Pending|Skipped)\b/.test(output)) return false;
    const matches = [...output.matchAll(/--- PASS: (\S+)|^(Benchmark[^\s/-]*)\S*\s+1\s/gm)];
    // The methods of a suite are reported as subtests.
    return hasExpectedFunctionPassed(
      file,
      matches.flatMap(([, test, benchmark]) => (test ?? benchmark!).split('/')),
    );
  },
};

export const findGoRunner: RunnerFinder = (context) => {
  const options = getBuildOptions(context.file);
  return {
    runner: 'go test',
    cwd: findDirectoriesWith(context, 'go.mod')[0] ?? '',
    group: options.join(' '),
    buildArgv: (files, report) => [
      ...['go', 'test', ...options, ...report],
      ...deduplicateItems(files.map(({ path }) => `./${getDirectory(path)}`)),
    ],
    verifier: VERIFIER,
  };
};
