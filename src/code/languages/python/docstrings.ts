/** Extracts the summary sentence of a docstring. */
import { extractFirstSentence } from '../../facts/doc-comments.js';
import type { Node, SyntaxTree } from '../../syntax/syntax-tree.js';

const MAX_PREFIX_LENGTH = 600;
const TITLE = /^\s*(?:[=~*#-]{3,}\s*\n)?.*\n\s*[=~*#^-]{3,}\s*\n/;
const SECTION_START =
  /^\s*(?::\w[^:\n]*:(?!`)|\.\. |>>>|(?:Args|Arguments|Parameters|Returns|Raises|Yields|Examples?):?\s*$)/m;
const SPHINX_ROLE = /:[\w:]+:`[~.!]*([^`<]*?)\s*(?:<[^`]*>)?`/g;

function summarizeDocstring(text: string): string {
  return extractFirstSentence(text.split(SECTION_START, 1)[0]!.replace(SPHINX_ROLE, '`$1`').replaceAll('``', '`'));
}

/** Returns the first sentence of the docstring of `body`, or undefined if there is no docstring. */
export function getDocstringSummary(tree: SyntaxTree, body: Node): string | undefined {
  const statement = tree.first(body);
  const string = tree.first(statement);
  if (tree.kind(statement) !== 'expression_statement' || tree.kind(string) !== 'string') return undefined;
  const prefix = tree.text(tree.childOfKind(string, 'string_content')).slice(0, MAX_PREFIX_LENGTH);
  const title = TITLE.exec(prefix)?.[0];
  return (title && summarizeDocstring(prefix.slice(title.length))) || summarizeDocstring(prefix);
}
