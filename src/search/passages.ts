/**
 * Splits a document into passages that are short enough to quote. It is line-based, so it supports any lightweight
 * markup.
 */

export interface DocumentPassage {
  line: number;
  /** The nearest preceding heading. */
  heading: string;
  text: string;
  isFrontMatter: boolean;
}

const HEADING = /^(?:#{1,6}|={1,6}) +(\S.*)/;
const UNDERLINE = /^([=~^-])\1{2,}\s*$/;
const ITEM_START = /^\s*(?:[-*+]|\d+[.)])\s|^\|/;
const FENCE = /^\s*(?:```|~~~)/;
const MAX_PASSAGE_LINES = 8;

export function splitPassages(text: string): DocumentPassage[] {
  const lines = text.split('\n');
  const bodyStart =
    lines[0]?.trim() === '---' ? lines.findIndex((line, index) => index > 0 && line.trim() === '---') + 1 : 0;
  const passages: DocumentPassage[] = [];
  let [heading, isInFence] = ['', false];
  let currentPassage: DocumentPassage | undefined;
  for (const [index, line] of lines.entries()) {
    const isFrontMatter = index < bodyStart;
    const isMarkup = !isInFence && !isFrontMatter;
    const isUnderlined = line.trim() !== '' && !currentPassage && UNDERLINE.test(lines[index + 1] ?? '');
    const title = isMarkup ? (HEADING.exec(line)?.[1] ?? (isUnderlined ? line : undefined)) : undefined;
    if (FENCE.test(line)) isInFence = !isInFence;
    if (title) heading = title.trim();
    if (title || line.trim() === '' || FENCE.test(line) || UNDERLINE.test(line)) currentPassage = undefined;
    else if (
      currentPassage &&
      !isFrontMatter &&
      !ITEM_START.test(line) &&
      index + 1 - currentPassage.line < MAX_PASSAGE_LINES
    )
      currentPassage.text += `\n${line}`;
    else {
      currentPassage = { line: index + 1, heading, text: line, isFrontMatter };
      passages.push(currentPassage);
    }
  }
  return passages;
}
