/** Parses the relations in a record's body: in its status, in dedicated sections, or in a list of links. */
import { filterItemsBySection, type LocatedText, type MarkdownDocument, normalizeName } from '../records/document.js';
import { CANON_TYPES, type RecordRelation, type RelationKind } from './record.js';
import { getLineRange, listStatusLines, stripMarkup } from './status.js';

const PHRASES: [RelationKind, RegExp][] = [
  ['amendedBy', /\b(?:part(?:ial)?ly super[sc]eded|amended|clarified|extended|refined) by\b/i],
  ['amends', /\b(?:part(?:ial)?ly super[sc]edes|amends|clarifies|extends|refines)\b/i],
  ['supersededBy', /\b(?:super[sc]e+ded|replaced|obsoleted)\b[^[\]]{0,20}?\bby\b/i],
  ['supersedes', /\b(?:super[sc]edes|replaces)\b/i],
  ['dependsOn', /\bdepends on\b/i],
  ['implements', /\bimplements\b/i],
  ['related', /\b(?:relate[sd] to|related|see also)\b/i],
];
const ANY_PHRASE = new RegExp(PHRASES.map(([, { source }]) => `(${source})`).join('|'), 'gi');
const LINK = /\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])?/g;
const BARE_REFERENCE =
  /\b[A-Z]{2,}-[\dA-Z]*\d[\dA-Z]*\b|\b[A-Z]{2,}-[A-Z]{12}\b|\b[\w./-]+\.md\b|\b\d+(?:-[a-z]\w*)+|\badr[-_ #]*\d+|(?<=^[\s:#*_]*|, | and )\d{1,5}\b(?![-/]\d)/gi;

function extractReferences(text: string): string[] {
  const links = text.match(LINK) ?? [];
  // If `text` contains links, the remaining text is commentary and is ignored.
  return links.length > 0 ? links : (text.replace(/\(.*?\)| [-–—] .*/g, '').match(BARE_REFERENCE) ?? []);
}

/**
 * Parses the relations in one line, ignoring phrases inside link labels. "Accepted. Amends [3](…), superseded by ADR-7"
 * yields two relations.
 */
function parseLineRelations({ text, line }: LocatedText): RecordRelation[] {
  const phrases = [...text.replace(LINK, (link) => '['.repeat(link.length)).matchAll(ANY_PHRASE)];
  return phrases.flatMap((match, index) => {
    const [kind] = PHRASES[match.slice(1).findIndex(Boolean)]!;
    const rest = text.slice(match.index + match[0].length, phrases[index + 1]?.index);
    return extractReferences(rest).map((reference) => ({ kind, text: reference, line }));
  });
}

function startsWithPhrase({ text }: LocatedText): boolean {
  return stripMarkup(text).search(ANY_PHRASE) === 0;
}

/**
 * Returns the list items under `heading`, or its lines if there is no list. Placeholders such as "None" are skipped.
 */
function listSectionItems(document: MarkdownDocument, heading: MarkdownDocument['headings'][number]): LocatedText[] {
  const paragraphs = filterItemsBySection(document.paragraphs, heading);
  const listItems = paragraphs.filter(({ listDepth }) => listDepth === 1);
  const lines = paragraphs.flatMap(({ text, line }) =>
    text.split('\n').map((part, index) => ({ text: part, line: line + index })),
  );
  return (listItems.length > 0 ? listItems : lines).filter(
    ({ text }) => !/^\W*(none|n\/a|nothing|tbd)?\W*$/i.test(text),
  );
}

function parseSectionRelations(document: MarkdownDocument): RecordRelation[] {
  return document.headings.flatMap((heading) => {
    const name = normalizeName(heading.text);
    const expectedType = CANON_TYPES.find((type) => [`related${type}`, `related${type}s`].includes(name));
    const isRelated = expectedType || /^related(adrs?|records?)?$/.test(name);
    const kind = isRelated
      ? 'related'
      : PHRASES.find(([, phrase]) => phrase.exec(heading.text)?.[0] === heading.text)?.[0];
    if (!kind) return [];
    return listSectionItems(document, heading).flatMap(({ text, line }) => {
      const itemText = text.replaceAll('`', '').trim();
      const references = /^[^\s[]+$/.test(itemText) ? [itemText] : extractReferences(itemText);
      return references.map((reference) => ({ kind, text: reference, line, expectedType }));
    });
  });
}

export function parseBodyRelations(document: MarkdownDocument): RecordRelation[] {
  const { headings, bodyLine } = document;
  const linkLists = headings.filter(({ text }) => /^(links|moreinformation)$/.test(normalizeName(text)));
  const preambleLines = getLineRange(
    document,
    bodyLine,
    (headings.find(({ depth }) => depth > 1)?.line ?? bodyLine) - 1,
  );
  const lines = [
    ...preambleLines.filter(({ text }) => !text.startsWith('#')),
    ...linkLists.flatMap((heading) => listSectionItems(document, heading)),
  ];
  // A link may be wrapped onto the line after "Superseded by".
  const status = listStatusLines(document).map(({ text, line }, index, allLines) => ({
    text: /\bby:?$/i.test(text) ? `${text} ${allLines[index + 1]?.text ?? ''}` : text,
    line,
  }));
  return [
    ...[...status, ...lines.filter(startsWithPhrase)].flatMap(parseLineRelations),
    ...parseSectionRelations(document),
  ];
}

export function parseBodyTickets(document: MarkdownDocument): LocatedText[] {
  const sections = document.headings.filter(({ text }) => /^(related)?tickets$/.test(normalizeName(text)));
  return sections
    .flatMap((heading) => listSectionItems(document, heading))
    .map(({ text, line }) => ({
      text: /\]\(([^)\s]+)/.exec(text)?.[1] ?? text.replace(/^[`<]|[`>:,]*(\s.*)?$/gs, ''),
      line,
    }));
}
