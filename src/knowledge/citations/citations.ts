/** Lists the code that a record cites in its front matter and body. */
import type { LocatedText, MarkdownDocument } from '../records/document.js';
import type { CitationResolution, CodeIndex } from './code-index.js';
import { findMentions } from './mentions.js';

/** A citation with its resolution. `text` is the raw citation text. */
export interface CodeCitation extends LocatedText, CitationResolution {
  /** Whether the citation is in the front matter rather than the body. */
  isDeclared: boolean;
}

/** Returns the `declared` citations, followed by one citation for each other target in the body. */
export function listCitations(code: CodeIndex, document: MarkdownDocument, declared: LocatedText[]): CodeCitation[] {
  const citations = declared
    .filter(({ text }) => !text.startsWith('!'))
    .map((item) => ({ ...item, ...code.resolveDeclared(item.text), isDeclared: true }));
  const targets = new Set(citations.map(({ target }) => target));
  for (const { text, line, isLink } of findMentions(document)) {
    const resolution = code.resolveMention(text);
    if (!resolution || targets.has(resolution.target) || (isLink && resolution.isBroken)) continue;
    targets.add(resolution.target);
    citations.push({ text, line, ...resolution, isDeclared: false });
  }
  return citations;
}
