/** Defines and validates the required sections of each record type. */

import { type BodyBlock, createHeading } from '../records/body.js';
import {
  findSection,
  getBodyWithoutTitle,
  getSectionText,
  type MarkdownDocument,
  type MarkdownHeading,
} from '../records/document.js';
import { CANON_TYPES, type CanonRecord, type CanonType, type RecordDiagnostic } from './record.js';

const REQUIRED_SECTIONS: Record<CanonType, string[]> = {
  requirement: ['Problem', 'Requirements'],
  decision: ['Context', 'Decision', 'Consequences'],
  design: ['Context', 'User Need', 'Design', 'Constraints'],
  roadmap: ['Outcomes', 'Initiatives'],
  prompt: ['Objective', 'Input', 'Instructions', 'Output'],
};

/** The normative section of each record type. */
export const MAIN_SECTION: Record<CanonType, string> = {
  requirement: 'Requirements',
  decision: 'Decision',
  design: 'Design',
  roadmap: 'Outcomes',
  prompt: 'Instructions',
};

/** Maps each section name to its equivalent headings in MADR and common spec templates. */
const SECTION_ALIASES: Record<string, string[]> = {
  Problem: ['Problem Statement', 'Introduction'],
  Requirements: ['Functional Requirements'],
  Context: ['Context and Problem Statement', 'Overview', 'Background'],
  Decision: ['Decision Outcome'],
  Consequences: ['Positive Consequences', 'Negative Consequences'],
  Design: ['Architecture'],
  'User Need': ['User Needs'],
  Input: ['Inputs'],
  Output: ['Outputs'],
};

export function findRequiredSection(document: MarkdownDocument, name: string): MarkdownHeading | undefined {
  return [name, ...(SECTION_ALIASES[name] ?? [])].map((alias) => findSection(document, alias)).find(Boolean);
}

/** Returns the type with the most required sections present in `document`. Ties resolve to `decision`. */
export function inferCanonType(document: MarkdownDocument): CanonType {
  const countSections = (type: CanonType) =>
    REQUIRED_SECTIONS[type].filter((name) => findRequiredSection(document, name)).length;
  return CANON_TYPES.reduce((best, type) => (countSections(type) > countSections(best) ? type : best), 'decision');
}

/**
 * Returns the body with each missing required section appended, empty. A body without any required section becomes the
 * main section.
 */
export function addMissingSections(type: CanonType, document: MarkdownDocument): BodyBlock[] {
  const [names, text] = [REQUIRED_SECTIONS[type], getBodyWithoutTitle(document)];
  const missing = names.filter(
    (name) => !findRequiredSection({ ...document, headings: document.headings.slice(1) }, name),
  );
  if (missing.length < names.length) return [text, ...missing.map((name) => createHeading(2, name))];
  return names.flatMap((name) => [createHeading(2, name), name === MAIN_SECTION[type] ? text : '']);
}

export function validateSections(record: CanonRecord): RecordDiagnostic[] {
  const { document, type, status } = record;
  return REQUIRED_SECTIONS[type].flatMap((name): RecordDiagnostic[] => {
    const section = findRequiredSection(document, name);
    if (!section) {
      const message = `A ${type} needs a "${name}" section.`;
      return [
        { rule: 'canon-section-missing', record, message, remedy: `Add "## ${name}".`, advisory: status === 'draft' },
      ];
    }
    if (
      status !== 'accepted' ||
      getSectionText(document, section)
        .replace(/<!--.*?-->/gs, '')
        .trim()
    )
      return [];
    return [
      {
        rule: 'canon-section-empty',
        record,
        line: section.line,
        message: `The "${name}" section is empty.`,
        remedy: 'Add content to the section.',
      },
    ];
  });
}
