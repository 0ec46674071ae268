/** The blocks of a new record's body. Separate from serialize.ts, so that building them loads no serializer. */
import type { Heading } from 'mdast';

/**
 * A block of a record's body: a heading, whose plain text is escaped, or a string of user-supplied Markdown, which is
 * written verbatim.
 */
export type BodyBlock = Heading | string;

export function createHeading(depth: 1 | 2 | 3, text: string): Heading {
  return { type: 'heading', depth, children: [{ type: 'text', value: text.replace(/[\s\p{Cc}]+/gu, ' ').trim() }] };
}
