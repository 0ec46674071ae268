/** Defines the `ctx diff` command. */

import { Failure } from '../util/errors.js';
import { renderDiffMarkdown } from '../workflows/diff/markdown.js';
import { buildDiffReport } from '../workflows/diff/report.js';
import type { DiffReport } from '../workflows/diff/report-types.js';
import { buildReportSections, truncateSections } from '../workflows/diff/view.js';
import { resolveChange } from '../workspace/change.js';
import { defineCommand } from './command.js';
import { DEFAULT_BUDGET } from './shared/text-view.js';

/** The token budget per list item. The default budget yields five lines per list, which fits on one screen. */
const TOKENS_PER_LIST_ITEM = 400;

export interface DiffResult extends DiffReport {}

export default defineCommand({
  summary: 'Summarize a change: API changes, broken references, related tests, affected records and size.',
  effect: 'read',
  parameters: {
    base: {
      type: 'string',
      positional: true,
      description: 'The base branch or commit, a range A..B, or C^! for a single commit. Default: HEAD.',
    },
    staged: { type: 'boolean', description: 'Compare the index instead of the work tree.' },
    markdown: { type: 'boolean', description: 'Print Markdown for a pull request.' },
    budget: { type: 'number', default: DEFAULT_BUDGET, description: 'Approximate token limit of the text output.' },
  },
  async run({ base, staged }, { open }): Promise<DiffResult> {
    if (staged && /\.\.|\^!$/.test(base ?? ''))
      throw new Failure({
        message: `--staged cannot be combined with the range "${base}".`,
        remedy: 'Omit --staged, or specify a single commit.',
      });
    const repo = await open({ staged });
    return buildDiffReport(await resolveChange(repo, base), repo);
  },
  text(report, { markdown, budget }) {
    if (markdown) return `${renderDiffMarkdown(report)}\n`;
    const sections = buildReportSections(report, { code: String, text: String });
    return truncateSections(sections, Math.ceil(budget / TOKENS_PER_LIST_ITEM), 'increase --budget or use --json');
  },
});
