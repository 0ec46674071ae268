/** Generates record ids and file names. */
import { randomBytes } from 'node:crypto';

const CROCKFORD = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const ID_LENGTH = 12;
const SLUG_LENGTH = 50;

/**
 * Generates an id with `prefix`. `bytes` is random by default, to avoid collisions between branches; pass it for a
 * deterministic id.
 */
export function generateId(prefix: string, bytes: Uint8Array = randomBytes(ID_LENGTH)): string {
  return `${prefix}-${Array.from(bytes.subarray(0, ID_LENGTH), (byte) => CROCKFORD[byte % 32]).join('')}`;
}

/** Converts `title` to lowercase letters, digits and hyphens, truncated at a word boundary. */
export function slugifyTitle(title: string): string {
  const normalized = title
    .normalize('NFKD')
    .replace(/[\u0300-\u036f'’]/g, '')
    .normalize()
    .toLowerCase();
  const characters = [...(normalized.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['record']).join('-')];
  if (characters.length <= SLUG_LENGTH) return characters.join('');
  return characters
    .slice(0, SLUG_LENGTH + 1)
    .join('')
    .replace(/-[^-]*$/, '');
}
