/** Defines the `ctx pin report` command. */
import { REPORT_FORMATS } from '../../analysis/reports/formats/report-formats.js';
import { type PinnedReport, pinReport } from '../../analysis/reports/pin.js';
import { formatCount } from '../../util/text.js';
import { defineCommand } from '../command.js';
import { FILES, formatPinResult, readToolOutputs } from '../shared/pin-options.js';

export interface PinReportResult extends PinnedReport {}

export default defineCommand({
  summary: 'Import findings from SARIF, ESLint JSON, tsc output, JUnit XML, npm or pnpm audit or SonarQube issues.',
  effect: 'setup',
  parameters: {
    files: FILES,
    name: { type: 'string', description: "The pinned report to replace. Default: the tool's name." },
    format: {
      type: 'string',
      choices: Object.keys(REPORT_FORMATS),
      description: 'Default: detected from the content.',
    },
  },
  async run({ files, ...options }, session): Promise<PinReportResult> {
    const repo = await session.open();
    return pinReport(repo, await readToolOutputs(repo, files, session), options);
  },
  text: (result) =>
    formatPinResult(`${formatCount(result.findings, 'finding')} in ${formatCount(result.files, 'file')}`, result),
});
