/** Defines the `ctx pin coverage` command. */
import { COVERAGE_FORMATS } from '../../analysis/reports/formats/coverage-formats.js';
import { type PinnedCoverage, pinCoverage } from '../../analysis/reports/pin.js';
import { formatCount } from '../../util/text.js';
import { defineCommand } from '../command.js';
import { FILES, formatPinResult, readToolOutputs } from '../shared/pin-options.js';

export interface PinCoverageResult extends PinnedCoverage {}

export default defineCommand({
  summary: 'Import line coverage from LCOV, Cobertura, JaCoCo XML, Istanbul JSON or a Go cover profile.',
  effect: 'setup',
  parameters: {
    files: FILES,
    name: { type: 'string', default: 'tests', description: 'The pinned set to replace. Use one name per test suite.' },
    format: {
      type: 'string',
      choices: Object.keys(COVERAGE_FORMATS),
      description: 'Default: detected from the content.',
    },
  },
  async run({ files, ...options }, session): Promise<PinCoverageResult> {
    const repo = await session.open();
    return pinCoverage(repo, await readToolOutputs(repo, files, session), options);
  },
  text({ coveredLines, missedLines, ...pinned }) {
    const lines = `${coveredLines} of ${formatCount(coveredLines + missedLines, 'line')} covered`;
    return formatPinResult(`coverage for ${formatCount(pinned.files, 'file')} (${lines})`, pinned);
  },
});
