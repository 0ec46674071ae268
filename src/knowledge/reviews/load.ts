/** Loads the reviews, parsing only the files that changed. */

import { memoizeWeak } from '../../util/collections.js';
import type { Diagnostic } from '../../util/errors.js';
import { computeCachedPerFile } from '../../workspace/content-cache.js';
import type { Repo } from '../../workspace/repo.js';
import { findRecord } from '../records/lookup.js';
import { findRecordOrReportUnreadable, partitionParseResults } from '../records/parse-result.js';
import { listRecordPaths } from '../records/read.js';
import { REVIEWS_DIRECTORY, type ReviewRecord } from './reviews.js';

export const loadReviews = memoizeWeak(
  async (repo: Repo): Promise<{ reviews: ReviewRecord[]; unreadable: Diagnostic[] }> => {
    const paths = listRecordPaths(repo, REVIEWS_DIRECTORY);
    const loadParser = async () => (await import('./parse.js')).parseReview;
    const [reviews, unreadable] = partitionParseResults(
      await computeCachedPerFile(repo, 'tasks/reviews', paths, loadParser),
    );
    return { reviews, unreadable };
  },
);

/** Finds a review by id, id prefix or file name. */
export async function findReview(repo: Repo, reference: string): Promise<ReviewRecord> {
  const { reviews, unreadable } = await loadReviews(repo);
  return findRecordOrReportUnreadable(unreadable, () => findRecord(reviews, reference, 'review'));
}
