/** Recognizes paths and call chains in macro token trees that could not be parsed as code. */

import { EXTERNAL, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { isCapitalized, type RustExtraction, toMacroKey } from './extraction.js';
import { resolvePrefix } from './paths.js';
import { MACRO_USE } from './specifiers.js';

const NAME_TOKEN_KINDS = new Set([
  'identifier',
  'self',
  'super',
  'crate',
  'metavariable',
  'primitive_type',
  'integer_literal',
]);
const DECLARATION_KEYWORD = /\b(fn|struct|enum|let|mod|type|const|static)\s*$/;

/** Returns the punctuation and keywords between `token` and the next named node. */
function getFollowingText({ tree }: RustExtraction, token: Node): string {
  return tree.source.slice(tree.end(token), tree.start(tree.next(token)) || tree.end(tree.parent(token))).trim();
}

function visitFollowingArguments(extraction: RustExtraction, token: Node): Term[] | undefined {
  const { tree } = extraction;
  const group = tree.next(token);
  if (tree.source[tree.end(token)] !== '(' || tree.kind(group) !== 'token_tree') return undefined;
  extraction.visit(group);
  const argumentText = tree
    .tokens(group)
    .slice(1, -1)
    .replace(/\|[^|]*\|/g, '')
    .replace(/,\s*$/, '');
  return tree.text(group).length > 2 ? argumentText.split(',').map(() => UNKNOWN) : [];
}

function resolveChainStart(extraction: RustExtraction, names: string[], token: Node, isCalled: boolean): Term {
  const name = extraction.getIdentifierText(token);
  if (names.some((segment) => segment.startsWith('$') && segment !== '$crate') || !/^[\p{L}_]/u.test(name))
    return UNKNOWN;
  if (
    names.length === 0 &&
    !isCalled &&
    extraction.isBoundByMacro(name) &&
    getFollowingText(extraction, token).startsWith('.')
  )
    return UNKNOWN;
  if (names.length === 0) return name === 'Self' ? extraction.self : extraction.lookup(name, isCalled);
  const prefix = resolvePrefix(extraction, names);
  if (isCapitalized(names.at(-1)!)) extraction.addReference('type', prefix, token, names.at(-1));
  return extraction.terms.member(prefix, name, isCalled);
}

/** Reads `a::b(…).c?.d(…)` starting at the token `first`, and returns the last node consumed. */
function readChain(extraction: RustExtraction, first: Node, isMember: boolean): Node {
  const { tree, terms } = extraction;
  const names: string[] = [];
  let token = first;
  for (
    ;
    getFollowingText(extraction, token) === '::' && NAME_TOKEN_KINDS.has(tree.kind(tree.next(token)));
    token = tree.next(token)
  )
    names.push(extraction.getIdentifierText(token));
  if (tree.source[tree.end(token)] === '!' && tree.source[tree.end(token) + 1] !== '=') {
    const name = extraction.getIdentifierText(token);
    const macro = terms.member(extraction.getImpliedImport(MACRO_USE, name), toMacroKey(name));
    extraction.addReference('call', terms.call(terms.prefer(macro, EXTERNAL)), token, name);
    return token;
  }
  for (let value = isMember ? UNKNOWN : undefined; ; token = tree.next(token)) {
    const name = extraction.getIdentifierText(token);
    const args = visitFollowingArguments(extraction, token);
    const isLocal: boolean =
      value === undefined && names.length === 0 && extraction.scopes.findLocal(name)?.isLink === false;
    const resolved: Term =
      value === undefined ? resolveChainStart(extraction, names, token, !!args) : terms.member(value, name, !!args);
    value = args ? terms.call(resolved, args) : resolved;
    // A standalone lowercase identifier is more likely macro-specific syntax than a reference.
    const isReference = token !== first || isCapitalized(name);
    if (resolved !== UNKNOWN && !isLocal && (args || isReference))
      extraction.addReference(args ? 'call' : 'reference', value, token, name);
    if (args) token = tree.next(token);
    const separator = getFollowingText(extraction, token).replace(/\s+/g, '');
    if (!/^(\.await)?\??\.$/.test(separator) || !NAME_TOKEN_KINDS.has(tree.kind(tree.next(token)))) return token;
    if (separator.startsWith('.await')) value = terms.awaited(value);
    if (separator.includes('?')) value = terms.member(value, '__value');
  }
}

export function visitTokens(extraction: RustExtraction, group: Node): void {
  const { tree } = extraction;
  let from = tree.start(group);
  for (let token = tree.first(group); token !== NONE; token = tree.next(token)) {
    const precedingText = tree.source.slice(from, tree.start(token));
    if (!NAME_TOKEN_KINDS.has(tree.kind(token))) extraction.visit(token);
    else if (!DECLARATION_KEYWORD.test(precedingText))
      token = readChain(extraction, token, /(^|[^.])(\.|::)\s*$/.test(precedingText));
    from = tree.end(token);
  }
}
