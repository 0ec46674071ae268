/** Parses acceptance criteria from Markdown lists. */
import { filterItemsBySection, type MarkdownDocument, normalizeName } from '../records/document.js';
import type { TaskSpec } from './task.js';

export const CHECKBOX = /^\[([ xX~-]?)\]\\?\*?\s+/;

export function isAcceptanceLabel(text: string): boolean {
  return /^\d*(acceptance|acceptancecriteria|criteria|criterion|donewhen)$/.test(normalizeName(text));
}

/** Returns the code if `text` consists of exactly one code span. */
export function parseSoleCodeSpan(text: string): string | undefined {
  return /^(`+)((?:(?!\1).)+)\1\.?$/s.exec(text)?.[2]?.trim();
}

/**
 * Adds `item` to `spec`, as a check command if it is a single code span and otherwise as a criterion. The checkbox
 * state is ignored.
 */
export function addCriterion(spec: Pick<TaskSpec, 'checks' | 'criteria'>, item: string): void {
  const text = item
    .replace(CHECKBOX, '')
    .replace(/\s*\n\s*/g, ' ')
    .trim();
  const command = parseSoleCodeSpan(text);
  if (command) spec.checks.push(command);
  else if (text) spec.criteria.push(text);
}

/** Parses the list items under a heading such as "Acceptance criteria" into checks and criteria. */
export function parseListedCriteria(document: MarkdownDocument): Pick<TaskSpec, 'checks' | 'criteria'> {
  const spec = { checks: [], criteria: [] };
  const sections = document.headings.filter(({ text, depth }) => depth > 1 && isAcceptanceLabel(text));
  for (const { text, listDepth } of sections.flatMap((section) => filterItemsBySection(document.paragraphs, section))) {
    if (listDepth > 0) addCriterion(spec, text);
  }
  return spec;
}
