/** Validates requirement statements: each needs an id, one BCP 14 keyword, testable terms and an EARS pattern. */
import { filterItemsBySection, type LocatedText } from '../records/document.js';
import type { CanonRecord, RecordDiagnostic } from './record.js';
import { findRequiredSection } from './sections.js';

const ID = /^\[(REQ-\d{3,})\]:?\s*/;
const LOOKS_LIKE_ID = /^[*_\\]*\[?req[-_ ]?\d/i;
const KEYWORD = /\b(?:MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL)\b/g;
const UNCAPITALISED = /\b(?:[Mm]ust|[Ss]hall|[Ss]hould)\b|(?<=\b(?:MUST|SHALL|SHOULD) )not\b/;
const VAGUE =
  /\b(?:quickly|fast(?!-)|easy|easily|user-friendly|intuitive(?:ly)?|efficient(?:ly)?|robust|seamless(?:ly)?|scalable|appropriate(?:ly)?|adequate(?:ly)?|reasonabl[ey]|as needed|(?:if|where|as \w+ as) possible|etc|and\/or|TBD)\b/i;

type RequirementViolation = [rule: string, message: string, remedy: string];

/**
 * Returns the requirement statements: each top-level list item of the Requirements section, and each other line that
 * starts with an id.
 */
function extractStatements({ document }: CanonRecord): LocatedText[] {
  const paragraphs = filterItemsBySection(document.paragraphs, findRequiredSection(document, 'Requirements'));
  const lines = document.body.split('\n');
  const statements: LocatedText[] = [];
  for (const { text, line, listDepth } of paragraphs) {
    const startsListItem = listDepth === 1 && /^\s*([-*+]|\d+[.)])\s/.test(lines[line - document.bodyLine]!);
    let currentStatement: LocatedText | undefined;
    for (const [index, part] of text
      .replace(/^\[[ xX]\] /, '')
      .split('\n')
      .entries()) {
      if ((index === 0 && startsListItem) || LOOKS_LIKE_ID.test(part.trim())) {
        currentStatement = { text: '', line: line + index };
        statements.push(currentStatement);
      }
      if (currentStatement) currentStatement.text = `${currentStatement.text} ${part.trim()}`.trim();
    }
  }
  // Code spans and quotations are masked, so that their content is not validated.
  return statements.map(({ text, line }) => ({
    text: text.replace(/`[^`]*`|"[^"]*"|“[^”]*”/g, 'X').replace(/[*\\]|\b_|_\b/g, ''),
    line,
  }));
}

function checkEarsPattern(sentence: string): string | undefined {
  const [prefix = ''] = sentence.split(KEYWORD);
  const conditionKeyword = /^(when|while|where|if)\b/i.exec(prefix)?.[1]?.toLowerCase();
  if (!prefix.trim()) return 'Missing subject before the keyword.';
  if (conditionKeyword === 'if' && !/\bthen\b/i.test(prefix)) return 'Missing "then" after the "If" condition.';
  if (conditionKeyword && !/(,|\bthen\b|\bTHE\b)\s*\S/i.test(prefix.replace(/\bthe\b/g, '')))
    return 'Missing comma between the condition and the subject.';
  if (!conditionKeyword && /\b(when|while|if)\b/i.test(sentence.slice(prefix.length)))
    return 'The condition must precede the response.';
  return undefined;
}

function checkStatement(sentence: string): RequirementViolation[] {
  const keywords = sentence.match(KEYWORD) ?? [];
  const [lowercaseKeyword, vagueTerm] = [UNCAPITALISED.exec(sentence)?.[0], VAGUE.exec(sentence)?.[0]];
  const earsViolation = keywords.length > 0 && checkEarsPattern(sentence);
  const violations: (RequirementViolation | false | undefined | '')[] = [
    lowercaseKeyword && [
      'requirement-keyword',
      `The keyword "${lowercaseKeyword}" must be uppercase.`,
      `Write ${lowercaseKeyword.toUpperCase()}.`,
    ],
    !lowercaseKeyword &&
      keywords.length === 0 && ['requirement-keyword', 'Missing keyword.', 'Add MUST, SHALL, SHOULD or MAY.'],
    keywords.length > 1 && [
      'requirement-compound',
      'More than one keyword in one requirement.',
      'Split the requirement, with an id for each part.',
    ],
    vagueTerm && [
      'requirement-vague',
      `"${vagueTerm}" cannot be tested.`,
      'Specify a number or an observable behaviour.',
    ],
    earsViolation && [
      'requirement-pattern',
      earsViolation,
      'Write "When <trigger>, the <system> MUST <response>", or use While, Where or If … then.',
    ],
  ];
  return violations.filter((violation) => Array.isArray(violation));
}

export function validateRequirements(record: CanonRecord): RecordDiagnostic[] {
  const seenIds = new Set<string>();
  return extractStatements(record).flatMap(({ text, line }) => {
    const id = ID.exec(text)?.[1];
    const violations = checkStatement(text.replace(/^\[?req[-_ ]?\d+\]?:?\s*/i, ''));
    if (!id)
      violations.unshift([
        'requirement-id',
        'Missing requirement id.',
        'Start the requirement with an id such as [REQ-001].',
      ]);
    else if (seenIds.has(id))
      violations.unshift(['requirement-id', 'Duplicate requirement id.', 'Use the next unused number.']);
    if (id) seenIds.add(id);
    const name = id ?? `"${text.slice(0, 40)}"`;
    return violations.map(([rule, message, remedy]) => ({
      rule,
      record,
      line,
      message: `${name}: ${message}`,
      remedy,
      advisory: record.status === 'draft',
    }));
  });
}
