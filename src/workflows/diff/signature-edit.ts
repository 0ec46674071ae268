/** Truncates two versions of a signature to the substring that differs. */

const MAX_UNTRUNCATED_LENGTH = 50;
const CONTEXT_LENGTH = 12;
const MAX_EXCERPT_LENGTH = 70;

export function excerptSignatureChange(before: string, after: string): [before: string, after: string] {
  const minLength = Math.min(before.length, after.length);
  let [prefixLength, suffixLength] = [0, 0];
  while (prefixLength < minLength && before[prefixLength] === after[prefixLength]) prefixLength++;
  while (prefixLength + suffixLength < minLength && before.at(-1 - suffixLength) === after.at(-1 - suffixLength))
    suffixLength++;
  const truncateSignature = (text: string) => {
    if (minLength > 0 && Math.max(before.length, after.length) <= MAX_UNTRUNCATED_LENGTH) return text;
    const from = prefixLength > CONTEXT_LENGTH ? text.lastIndexOf(' ', prefixLength - CONTEXT_LENGTH) + 1 : 0;
    const to = Math.min(
      text.length - suffixLength + CONTEXT_LENGTH,
      from + (minLength > 0 ? 1 : 2) * MAX_EXCERPT_LENGTH,
    );
    return `${from > 0 ? '…' : ''}${text.slice(from, to)}${to < text.length ? '…' : ''}`;
  };
  return [truncateSignature(before), truncateSignature(after)];
}
