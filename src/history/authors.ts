/** Resolves commit authors to one canonical name per person. Bots resolve to undefined. */

import { applyMailmap } from '../platform/git/log.js';
import { deduplicateItems, getOrAdd } from '../util/collections.js';

const BOT = /\[bot\]|[ <._-]bot(?: <|@)|^(?:dependabot|renovate|greenkeeper|github[ -]actions?|pre-commit-ci)\b/i;

/**
 * Maps each `Name <email>` in `signatures` to a canonical name. After `.mailmap` is applied, signatures that share a
 * name or an email resolve to the first listed name.
 */
export async function resolveAuthorNames(root: string, signatures: string[]): Promise<Map<string, string | undefined>> {
  const distinct = deduplicateItems(signatures);
  const names = new Map<string, string>();
  const getCanonicalName = (signature: string) => {
    const [, name = '', email = ''] = /^(.*?) ?<(.*)>$/.exec(signature.normalize()) ?? [];
    const canonicalName =
      names.get(email.toLowerCase()) ?? getOrAdd(names, (name || email).toLowerCase(), () => name || email);
    if (email) names.set(email.toLowerCase(), canonicalName);
    return canonicalName;
  };
  const lines = await applyMailmap(root, distinct);
  return new Map(
    distinct.map((signature, index) => [
      signature,
      BOT.test(lines[index]!) ? undefined : getCanonicalName(lines[index]!),
    ]),
  );
}
