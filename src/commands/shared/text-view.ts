/** Renders a command's text output within a token budget, and reports the omitted line counts. */
import { formatCount } from '../../util/text.js';
import type { OutputSection } from '../command.js';

export const DEFAULT_BUDGET = 2000;
export const CHARACTERS_PER_TOKEN = 4;

/** Escapes control characters as `\uXXXX`, so that a terminal does not interpret them. Valid JSON stays equivalent. */
export function escapeControlCharacters(text: string): string {
  return text.replace(/[^\t\n -~\xa0-\u2029\u202f-\u2065\u206a-\uffff]/g, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

/**
 * Returns the number of lines of each section that fit in `maxLength`. Allocation is round-robin, so a long section
 * cannot exhaust the budget.
 */
function allocateLineCounts(sections: OutputSection[], maxLength: number): number[] {
  const lineCounts = sections.map(() => 0);
  let remainingLength = maxLength - sections.reduce((sum, { title }) => sum + (title?.length ?? 0), 0);
  // Allocation for a section stops at its end or at the first line that exceeds the budget, so that its output is a
  // prefix of its lines.
  const openSections = new Map(sections.entries());
  for (let lineIndex = 0; openSections.size > 0; lineIndex++) {
    for (const [sectionIndex, { lines }] of openSections) {
      const line = lines[lineIndex];
      // The first line of the output is printed regardless of the budget.
      const isFirstLine = sectionIndex === 0 && lineIndex === 0;
      if (line !== undefined && (line.length < remainingLength || isFirstLine)) {
        remainingLength -= line.length + 1;
        lineCounts[sectionIndex] = lineIndex + 1;
      } else openSections.delete(sectionIndex);
    }
  }
  return lineCounts;
}

export function renderText(view: OutputSection[] | string, budget = DEFAULT_BUDGET): string {
  if (typeof view === 'string') return escapeControlCharacters(view);
  const sections = view.filter(({ lines }) => lines.length > 0);
  const lineCounts = allocateLineCounts(sections, budget * CHARACTERS_PER_TOKEN);
  const blocks = sections.map(({ title, lines }, index) => {
    const visibleLines = lines.slice(0, lineCounts[index]);
    const omittedCount = lines.length - visibleLines.length;
    if (omittedCount > 0)
      visibleLines.push(`… ${formatCount(omittedCount, 'more line')} omitted. Increase --budget or use --json.`);
    return (title ? [`${title}:`, ...visibleLines.map((line) => line && `  ${line}`)] : visibleLines).join('\n');
  });
  return blocks.length > 0 ? `${escapeControlCharacters(blocks.join('\n\n'))}\n` : '';
}
