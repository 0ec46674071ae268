/** Formats a declaration as a one-line signature that is independent of the source's formatting. */
import type { Node, SyntaxTree } from '../syntax/syntax-tree.js';

const MAX_SIGNATURE_LENGTH = 300;

/**
 * Replacement text by node kind or by `parent_kind.field`, such as `…` for an initializer. Where the grammar has no
 * field for a value, `=` denotes the child after that token.
 */
export type SignatureElisions = Record<string, string>;

export function normalizeSignature(text: string): string {
  const spaced = /[^\S ]| {2}/.test(text) ? text.replace(/\n\s*>/g, '>').replace(/\s+/g, ' ') : text;
  const tight = /[([<] | [)\]]|,[)\]>]|, [>}]|; \}/.test(spaced)
    ? spaced.replace(/([([<]) |[,;]? ([)\]])|, ?([)\]>])|[,;]( \})/g, '$1$2$3$4')
    : spaced;
  let end = tight.length;
  while (end > 0 && ' :;={'.includes(tight[end - 1]!)) end--;
  const line = tight.slice(tight[0] === ' ' ? 1 : 0, end);
  return line.length > MAX_SIGNATURE_LENGTH ? `${[...line].slice(0, MAX_SIGNATURE_LENGTH).join('')}…` : line;
}

function isAfterEquals(tree: SyntaxTree, node: Node): boolean {
  let index = tree.start(node) - 1;
  while (tree.source.charCodeAt(index) <= 32) index--;
  return tree.source[index] === '=';
}

/** Returns the text of `node` between the offsets `from` and `to`, without comments and with `elisions` applied. */
export function getElidedText(
  tree: SyntaxTree,
  node: Node,
  from: number,
  to: number,
  elisions: Map<string, string>,
): string {
  let text = '';
  let copied = from;
  for (let descendant = node + 1; descendant < tree.getSubtreeEnd(node) && tree.start(descendant) < to; ) {
    const field = tree.fieldName(descendant) || (elisions.has('.=') && isAfterEquals(tree, descendant) ? '=' : '');
    const replacement = tree.isComment(descendant)
      ? ' '
      : (elisions.get(tree.kind(descendant)) ??
        (elisions.has(`.${field}`) ? elisions.get(`${tree.kind(tree.parent(descendant))}.${field}`) : undefined));
    if (replacement === undefined || tree.start(descendant) < copied) {
      descendant++;
      continue;
    }
    text += tree.source.slice(copied, tree.start(descendant)) + replacement;
    copied = tree.end(descendant);
    descendant = tree.getSubtreeEnd(descendant);
  }
  return text + tree.source.slice(copied, Math.max(to, copied));
}

/**
 * Converts `elisions` to a map, with an additional `.field` key for each field in any rule, so that most nodes require
 * only one lookup.
 */
export function compileElisions(elisions: SignatureElisions): Map<string, string> {
  const rules = Object.entries(elisions);
  const fields = rules
    .filter(([key]) => key.includes('.'))
    .map(([key]): [string, string] => [key.slice(key.indexOf('.')), '']);
  return new Map([...rules, ...fields]);
}
