/** Distinguishes the lines that ctx wrote between its markers from those that a user or another program added. */
import { UneditableFileError } from './edit.js';

export interface LineOwnership {
  /** Other block bodies that ctx may have generated, in earlier releases or for another launcher. */
  formerBodies?: string[];
  /** Matches managed lines that vary between installations, such as a line with an absolute path. */
  variableLines?: RegExp;
  /** Whether the lines are interdependent, as in a script, and must therefore match as a complete body. */
  isIndivisible?: boolean;
  isMarkdown?: boolean;
}

/** The minimum line length for substring matching. A shorter line could match a body coincidentally. */
const MIN_FRAGMENT_LENGTH = 20;

/**
 * Removes the formatting that a formatter may change from `text`: line wrapping, indentation, quotes, trailing commas
 * and list bullets.
 */
export function normalizeText(text: string, isMarkdown = false): string {
  return text.replace(isMarkdown ? /[\s*_\\-]/g : /[\s'",]/g, '');
}

/**
 * Returns the indexes of the `keys` that concatenate to a prefix of `expected`. `isComplete` is true if the
 * concatenation equals `expected`.
 */
function matchKeysInOrder(keys: string[], expected: string): { indexes: number[]; isComplete: boolean } {
  const indexes: number[] = [];
  let offset = 0;
  for (const [index, key] of keys.entries()) {
    if (!key || !expected.startsWith(key, offset)) continue;
    indexes.push(index);
    offset += key.length;
  }
  return { indexes, isComplete: offset === expected.length };
}

/** Returns, for each of `lines`, whether ctx provably wrote it. Blank lines yield false. */
export function markManagedLines(lines: string[], body: string, ownership: LineOwnership): boolean[] {
  const { formerBodies = [], variableLines, isIndivisible, isMarkdown } = ownership;
  const isVariable = (line: string) => variableLines?.test(line) ?? false;
  const getKey = (line: string) => (isVariable(line) ? '' : normalizeText(line, isMarkdown));
  const keys = lines.map(getKey);
  const bodies = [body, ...formerBodies].map((text) => text.split('\n').map(getKey).filter(Boolean));
  const matches = bodies.map((bodyKeys) => matchKeysInOrder(keys, bodyKeys.join('')));
  const completeMatches = matches.filter(({ isComplete }) => isComplete);
  const matchedIndexes = new Set(completeMatches.sort((a, b) => b.indexes.length - a.indexes.length)[0]?.indexes);
  const isKnownLine = (key: string) =>
    bodies.some((bodyKeys) => {
      const isLongFragment = isMarkdown && key.length >= MIN_FRAGMENT_LENGTH && bodyKeys.join('').includes(key);
      return isLongFragment || bodyKeys.includes(key);
    });
  if (isIndivisible && completeMatches.length === 0 && matches.some(({ indexes }) => indexes.length > 0)) {
    throw new UneditableFileError('the lines between its ctx:start and ctx:end markers were edited');
  }
  return lines.map(
    (line, index) => matchedIndexes.has(index) || isVariable(line) || (!isIndivisible && isKnownLine(keys[index]!)),
  );
}
