/** Parses review files. Loads the Markdown parser, so import it lazily. */

import validateReview from '../../../schemas/review-record.schema.json?validator';
import { getFileStem } from '../../util/paths.js';
import { computeRevision } from '../records/digests.js';
import { getBodyWithoutTitle } from '../records/document.js';
import { findMisspelledKeys, validateFrontMatter } from '../records/fields.js';
import { parseMarkdown } from '../records/parse.js';
import type { ParseResult } from '../records/parse-result.js';
import type { ReviewRecord } from './reviews.js';

export function parseReview(text: string, path: string): ParseResult<ReviewRecord> {
  const document = parseMarkdown(text, path);
  const { fields, problems } = validateFrontMatter<ReviewRecord>(document, validateReview, {
    lists: ['covers'],
    enums: ['verdict'],
  });
  problems.push(...findMisspelledKeys(document, ['task', 'verdict', 'findings']));
  if (problems.length > 0) return { problems };
  const { id = getFileStem(path), task, by, created, base, verdict, covers, round, files, seal, findings } = fields;
  return {
    record: {
      ...{ id, path, title: document.title, revision: computeRevision(text), task, by, created, base },
      ...{ verdict, covers, round: Number(round), files, seal, findings, body: getBodyWithoutTitle(document) },
    },
  };
}
