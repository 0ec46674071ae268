/**
 * Generates the initial body of a review: the change report as Markdown. It is committed, so it omits untracked files
 * and secrets.
 */

import { redactValues } from '../../scan/redact-values.js';
import { formatCount } from '../../util/text.js';
import { resolveChange } from '../../workspace/change.js';
import type { Repo } from '../../workspace/repo.js';
import { getTrackedView, listOmittedFiles } from '../../workspace/tracked-view.js';
import { renderDiffMarkdown } from '../diff/markdown.js';
import { buildDiffReport } from '../diff/report.js';

const SHORT_COMMIT_ID_LENGTH = 10;

/** Returns the change report since the commit id `base`, or the empty string if `base` is undefined. */
export async function createInitialBody(repo: Repo, base: string | undefined): Promise<string> {
  if (!base) return '';
  const untracked = listOmittedFiles(repo);
  if (untracked.length > 0) {
    repo.reporter.warn({
      message: `The review omits ${formatCount(untracked.length, 'untracked file')}, such as ${untracked[0]}.`,
      remedy: 'To include new files, run `git add` before `ctx review new`.',
    });
  }
  const comparison = {
    ...(await resolveChange(getTrackedView(repo), base)),
    label: `the work tree since ${base.slice(0, SHORT_COMMIT_ID_LENGTH)}`,
  };
  return comparison.files.length > 0 ? renderDiffMarkdown(redactValues(await buildDiffReport(comparison))) : '';
}
