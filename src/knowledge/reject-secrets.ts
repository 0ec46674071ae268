/** Rejects record text that contains a secret, because records are committed. */

import { findSecrets } from '../scan/secrets.js';
import { Refusal } from '../util/errors.js';
import { getLineNumber } from '../util/text.js';

/** Throws if `text` contains a secret. `file` is the source path of `text`, if any, for the error location. */
export function rejectSecrets(text: string, file?: string): void {
  const [secret] = findSecrets(text);
  if (!secret) return;
  throw new Refusal({
    ...(file && { file, line: getLineNumber(text, secret.start) }),
    message: `Cannot write the record: the text contains a secret (${secret.kind}).`,
    remedy: 'Records are committed. Remove the value, and describe where it is stored instead.',
  });
}
