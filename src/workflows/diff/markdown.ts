/** Renders a diff report as Markdown, for a pull request or a review. */
import { escapeText, formatCodeSpan } from '../../util/markdown-escape.js';
import type { DiffReport } from './report-types.js';
import { buildReportSections, truncateSections } from './view.js';

const MAX_SECTION_LINES = 15;

export function renderDiffMarkdown(report: DiffReport): string {
  const sections = truncateSections(
    buildReportSections(report, { code: formatCodeSpan, text: escapeText }),
    MAX_SECTION_LINES,
    'see `ctx diff --json`',
  );
  const blocks = sections.flatMap(({ title, lines }) =>
    title ? [`### ${title}`, lines.map((line) => `- ${line}`).join('\n')] : lines,
  );
  return ['## Change summary', ...blocks].join('\n\n');
}
