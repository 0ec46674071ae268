/**
 * The names of a file's definitions, encoded as one string with a line break on both sides of each name. A string loads
 * faster than an array, and a membership test is one native substring search.
 */
import { deduplicateItems } from '../../util/collections.js';

export type DefinedNames = string;

export function encodeDefinedNames(names: string[]): DefinedNames {
  return `\n${deduplicateItems(names).join('\n')}\n`;
}

export function hasDefinedName(names: DefinedNames, name: string): boolean {
  return names.includes(`\n${name}\n`);
}

export function listDefinedNames(names: DefinedNames): string[] {
  return names.split('\n').filter(Boolean);
}
