/** Helpers for parsing type expressions in doc comments. */

export function splitOutsideBrackets(text: string, separator: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    depth += Number('<({'.includes(character)) - Number('>)}'.includes(character));
    if (character === separator && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts;
}
