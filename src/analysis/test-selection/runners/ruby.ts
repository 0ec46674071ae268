/** Builds test commands for RSpec and Minitest. */
import { findDirectoriesWith, getPathArguments, type RunnerContext, type RunnerFinder, readFiles } from './runner.js';
import { createCountVerifier, sumCounts } from './verifiers.js';

const RSPEC_VERIFIER = {
  ...createCountVerifier((output) => {
    const skipped = sumCounts(output, /^\d+ examples?, .*?(\d+) pending/gm);
    return { passed: sumCounts(output, /^(\d+) examples?, /gm) - skipped, skipped };
  }),
  getReportArguments: () => ['--format', 'progress'],
};

/** Verifies the summary line of Minitest or test-unit, whose files run with the same command. */
const MINITEST_VERIFIER = createCountVerifier((output) => {
  const summary = output.match(/^\d+ (?:runs|tests), \d+ assertions.*/gm)?.at(-1) ?? '';
  const skipped = sumCounts(summary, /(\d+) (?:skips|pendings|omissions)/g);
  return { passed: sumCounts(summary, /^(\d+)/g) - skipped, skipped };
});

/** Whether `file` is a Minitest spec rather than an RSpec spec. Both frameworks use the `_spec.rb` suffix. */
function isMinitestSpec({ repo, file }: RunnerContext, cwd: string): boolean {
  const specifiers = file.summary.imports.map(({ specifier }) => specifier).join('\n');
  const helpers = readFiles(repo, cwd, 'spec/spec_helper.rb', 'spec/test_helper.rb', 'test/test_helper.rb');
  if (/\b(minitest|maxitest)\/(autorun|spec)\b/.test(specifiers)) return true;
  const hasRspec = /\brspec\b/i.test(specifiers + helpers + readFiles(repo, cwd, 'Gemfile'));
  return !hasRspec && !readFiles(repo, cwd, '.rspec') && /\b(minitest|maxitest)\b/.test(helpers);
}

export const findRubyRunner: RunnerFinder = (context) => {
  const [bundle] = findDirectoriesWith(context, 'Gemfile');
  const prefix = bundle === undefined ? [] : ['bundle', 'exec'];
  const cwd = bundle ?? '';
  const { path } = context.file;
  const isSpec = path.endsWith('_spec.rb');
  if (isSpec && !isMinitestSpec(context, cwd)) {
    return {
      runner: 'RSpec',
      cwd,
      buildArgv: (files, report) => [...prefix, 'rspec', ...report, ...getPathArguments(files)],
      verifier: RSPEC_VERIFIER,
    };
  }
  return {
    runner: 'Minitest',
    cwd,
    group: path,
    buildArgv: (files) => [
      ...prefix,
      'ruby',
      '-Ilib',
      '-Itest',
      ...(isSpec ? ['-Ispec'] : []),
      ...getPathArguments(files),
    ],
    verifier: MINITEST_VERIFIER,
  };
};
