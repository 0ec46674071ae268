/** Truncates a result to a character limit while keeping it valid JSON. */

/** The string length limit grows by this many characters for each array item that is kept. */
const CHARACTERS_PER_ITEM = 200;

function serializeTruncatedResult(result: unknown, maxItemCount: number): string {
  const maxStringLength = (maxItemCount + 1) * CHARACTERS_PER_ITEM;
  const truncated = { omittedItems: 0, omittedCharacters: 0, hint: 'The result is truncated. Increase budget.' };
  const json = JSON.stringify(Array.isArray(result) ? { items: result } : result, (_, value: unknown) => {
    if (Array.isArray(value) && value.length > maxItemCount) {
      truncated.omittedItems += value.length - maxItemCount;
      return value.slice(0, maxItemCount);
    }
    if (typeof value !== 'string' || value.length <= maxStringLength) return value;
    truncated.omittedCharacters += value.length - maxStringLength;
    return `${value.slice(0, maxStringLength)}…`;
  });
  return JSON.stringify({ ...JSON.parse(json), truncated });
}

/**
 * Serializes `result`. If the JSON exceeds `maxLength`, arrays and long strings are truncated, and a `truncated` field
 * reports the omitted counts.
 */
export function renderJson(result: unknown, maxLength: number): string {
  const complete = JSON.stringify(result);
  if (complete.length <= maxLength) return complete;
  let [low, high] = [0, maxLength];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (serializeTruncatedResult(result, middle).length <= maxLength) low = middle;
    else high = middle - 1;
  }
  const shortened = serializeTruncatedResult(result, low);
  return shortened.length < complete.length ? shortened : complete;
}
