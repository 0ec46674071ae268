/** Detects invisible characters, which are part of a model's input but are not displayed to a reviewer. */
import { type DetectorMatch, findPatternMatches } from './match.js';

/**
 * Matches Unicode tag characters. The first alternative skips the flags of England, Scotland and Wales, their only
 * legitimate use.
 */
const TAG_CHARACTERS = /\u{1f3f4}\u{e0067}\u{e0062}[\u{e0061}-\u{e007a}]{3}\u{e007f}|([\u{e0000}-\u{e007f}]+)/gu;
/**
 * Matches a sequence of variation selectors, which can encode bytes. A single selector only selects a glyph variant.
 */
const VARIATION_SELECTORS = /[\ufe00-\ufe0f\u{e0100}-\u{e01ef}]{3,}/gu;
const ZERO_WIDTH = /(?:\u200d|[\u180e\u200b\u200c\u2060-\u2064\ufeff\u3164\uffa0])+/g;
const BIDI_CONTROLS = /[\u202a-\u202e\u2066-\u2069]+/g;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const CONTROL_CHARACTERS = /(?![\t\n\f\r])\p{Cc}+/gu;

function describeCharacters(characters: string, effect: string): string {
  const codePoint = characters.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0');
  return `Invisible characters (U+${codePoint}) ${effect}.`;
}

export function findInvisibleCharacters(text: string): DetectorMatch[] {
  const getSurroundingText = ({ index, 0: matchText }: RegExpExecArray, radius: number) =>
    text.slice(Math.max(index - radius, 0), index) +
    text.slice(index + matchText.length, index + matchText.length + radius);
  return [
    ...findPatternMatches(
      text,
      TAG_CHARACTERS,
      ([, tags]) => !!tags && { message: describeCharacters(tags, 'encode hidden text') },
    ),
    ...findPatternMatches(text, VARIATION_SELECTORS, ([run]) => ({
      message: describeCharacters(run, 'may encode hidden data'),
    })),
    ...findPatternMatches(text, ZERO_WIDTH, (match) => {
      if (match[0].length >= 8) return { message: describeCharacters(match[0], 'may encode hidden data') };
      // Emoji and many scripts require joiners, but a joiner between Latin letters has no legitimate use.
      return (
        /^[A-Za-z]{2}$/.test(getSurroundingText(match, 1)) && {
          message: describeCharacters(match[0], 'split a word'),
          isAdvisory: true,
        }
      );
    }),
    ...findPatternMatches(text, BIDI_CONTROLS, (match) => {
      const reorders = /[\u202b\u202e\u2067]/.test(match[0]) && !RIGHT_TO_LEFT.test(getSurroundingText(match, 200));
      return reorders && { message: describeCharacters(match[0], 'reorder the displayed text') };
    }),
    ...findPatternMatches(text, CONTROL_CHARACTERS, ([run]) => ({
      message: describeCharacters(run, 'can hide text in a terminal'),
      isAdvisory: true,
    })),
  ];
}
