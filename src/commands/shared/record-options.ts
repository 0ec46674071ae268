/** Parameters and input validation shared by the commands that write or show a record. */

import { rejectSecrets } from '../../knowledge/reject-secrets.js';
import { Failure } from '../../util/errors.js';
import type { CommandParameter, CommandSession } from '../command.js';

export interface RecordLocation {
  id: string;
  /** The record's path, relative to the repository root. */
  path: string;
}

export const RECORD = {
  type: 'string',
  positional: true,
  required: true,
  description: 'The record id, a unique id prefix or the file name.',
} as const satisfies CommandParameter;
export const TITLE = {
  type: 'string',
  positional: true,
  required: true,
  description: 'The one-line title.',
} as const satisfies CommandParameter;
export const BODY = {
  type: 'string',
  description: 'The Markdown body, or - to read it from stdin.',
} as const satisfies CommandParameter;
export const TAG = { type: 'list', description: 'A tag to add.' } as const satisfies CommandParameter;
export const TAG_FILTER = { type: 'list', description: 'Filter by tag.' } as const satisfies CommandParameter;

export function requireTitle(title: string): string {
  if (/[^\s\p{Cc}]/u.test(title)) return title.trim();
  throw new Failure({ message: 'The title is empty.', remedy: 'Pass a one-line title.' });
}

export async function readBody(body: string | undefined, { readInput }: CommandSession): Promise<string> {
  if (body !== '-') return (body ?? '').replace(/\r\n?/g, '\n');
  if (!readInput)
    throw new Failure({
      message: 'Cannot read --body from stdin: no input is piped.',
      remedy: 'Pass the text as the value of --body.',
    });
  const text = await readInput();
  rejectSecrets(text);
  return text;
}

export function hasTags({ tags }: { tags: string[] }, requiredTags: string[]): boolean {
  return requiredTags.every((tag) => tags.some((recordTag) => recordTag.toLowerCase() === tag.toLowerCase()));
}
