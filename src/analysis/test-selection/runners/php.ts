/** Builds test commands for PHPUnit and Pest. */
import { findDirectoriesWith, getPathArguments, type RunnerFinder, readFiles } from './runner.js';
import { createCountVerifier, sumCounts } from './verifiers.js';

const PHPUNIT_VERIFIER = createCountVerifier((output) => {
  const summary = output.match(/^(?:OK \(|Tests: )\d+.*/gm)?.at(-1) ?? '';
  const skipped = sumCounts(summary, /(?:Skipped|Incomplete): (\d+)/g);
  return { passed: sumCounts(summary, /^\D+(\d+)/g) - skipped, skipped };
});

const PEST_VERIFIER = createCountVerifier((output) => {
  const summary = output.match(/^\s*Tests: .*/gm)?.at(-1) ?? '';
  return {
    passed: sumCounts(summary, /(\d+) (?:passed|deprecated|warning|notice|risky)/g),
    skipped: sumCounts(summary, /(\d+) (?:skipped|incomplete|todo)/g),
  };
});

export const findPhpRunner: RunnerFinder = (context) => {
  const cwd = findDirectoriesWith(context, 'composer.json')[0] ?? '';
  const isPest = readFiles(context.repo, cwd, 'composer.json').includes('"pestphp/pest"');
  return {
    runner: isPest ? 'Pest' : 'PHPUnit',
    cwd,
    // Before version 10, PHPUnit runs only the first of several files.
    group: context.file.path,
    buildArgv: (files) => [`vendor/bin/${isPest ? 'pest' : 'phpunit'}`, ...getPathArguments(files)],
    verifier: isPest ? PEST_VERIFIER : PHPUNIT_VERIFIER,
  };
};
