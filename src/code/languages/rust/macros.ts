/** Handlers for macro definitions and invocations, and for the calls inside their token trees. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { EXTERNAL, NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { readAttributes } from './attributes.js';
import { defineItem } from './definitions.js';
import { type RustExtraction, toMacroKey } from './extraction.js';
import { defineFunctionsInArguments, defineGeneratedFunctions, recordGeneratorRules } from './macro-functions.js';
import { getLastSegment, isScoped, visitPrefix } from './paths.js';
import { MACRO_DEFINITION, MACRO_USE } from './specifiers.js';
import { visitTokens } from './tokens.js';

const DIVERGING_MACRO = /^(panic|unreachable|todo|unimplemented|bail)$/;
const STRING_MACRO = /^(format|concat|stringify|env|include_str)$/;
const UNWRAPPING_MACRO = /^(try|tri|ready)$/;
/** Matches the names of macros whose arguments are quoted tokens, and are not compiled as part of the current file. */
const QUOTING_MACRO = /^(quote\w*|parse_quote\w*|stringify|cfg)$/;

function recordMacroInvocation(extraction: RustExtraction, node: Node, path: Node): string {
  const { tree, terms } = extraction;
  const token = getLastSegment(extraction, path);
  const name = extraction.getIdentifierText(token);
  const key = toMacroKey(name);
  const inScope = isScoped(extraction, path)
    ? terms.member(visitPrefix(extraction, tree.field(path, 'path')), key)
    : extraction.lookup(key);
  const macro = extraction.scopes.findLocal(key)
    ? inScope
    : terms.prefer(terms.member(extraction.getImpliedImport(MACRO_USE, name), key), inScope);
  // The external fallback prevents a heuristic match with a function of the same name.
  extraction.addReference('call', terms.call(terms.prefer(macro, EXTERNAL)), token, name);
  const args = tree.field(node, 'arguments') || tree.childOfKind(node, 'token_tree');
  const firstArgument = tree.first(args);
  defineGeneratedFunctions(extraction, name, node, args);
  if (
    !extraction.scopes.isInFunction &&
    (extraction.isInTest || name.includes('test')) &&
    tree.kind(firstArgument) === 'identifier'
  )
    extraction.addTest('case', tree.text(firstArgument), node);
  return name;
}

/** Records references to the constants that the format string `node` interpolates, as in `"{LIMIT}"`. */
function visitFormatString(extraction: RustExtraction, node: Node): void {
  for (const [, name] of extraction.tree.text(node).matchAll(/\{([A-Z]\w*)[:}]/g))
    extraction.addReference('reference', extraction.lookup(name!), node, name);
}

function inferMacroResult(extraction: RustExtraction, name: string, firstArgument: Term): Term {
  if (name === 'vec' || name === 'smallvec') return extraction.terms.stubInstance('Vec', [firstArgument]);
  if (name === 'dbg' || name === 'pin') return firstArgument;
  if (name === 'write' || name === 'writeln') return extraction.terms.stubInstance('Result', [EXTERNAL, EXTERNAL]);
  if (STRING_MACRO.test(name)) return extraction.terms.stubInstance(name === 'format' ? 'String' : 'str');
  if (UNWRAPPING_MACRO.test(name))
    return name === 'ready'
      ? extraction.terms.typeArgument(firstArgument, 0)
      : extraction.terms.member(firstArgument, '__value');
  return DIVERGING_MACRO.test(name) ? NOTHING : UNKNOWN;
}

/** Visits a macro invocation that was rewritten to a call before parsing. */
export function visitRewrittenMacro(extraction: RustExtraction, node: Node): Term {
  const { tree } = extraction;
  const name = recordMacroInvocation(extraction, node, tree.first(node));
  const values = tree.children(tree.field(node, 'arguments')).map((argument) => {
    if (tree.kind(argument) === 'string_literal') visitFormatString(extraction, argument);
    return extraction.visit(tree.kind(argument) === 'assignment_expression' ? tree.field(argument, 'right') : argument);
  });
  return inferMacroResult(extraction, name, values[0] ?? UNKNOWN);
}

export const macroHandlers: NodeHandlers<RustExtraction> = {
  macro_invocation(extraction, node) {
    const name = recordMacroInvocation(extraction, node, extraction.tree.first(node));
    const tokens = extraction.tree.childOfKind(node, 'token_tree');
    defineFunctionsInArguments(extraction, tokens);
    if (!QUOTING_MACRO.test(name)) extraction.visit(tokens);
    return name === 'matches' ? extraction.terms.stubInstance('bool') : inferMacroResult(extraction, name, UNKNOWN);
  },
  macro_definition(extraction, node) {
    const { tree } = extraction;
    const isExported = readAttributes(tree, node).nodes.some((attribute) =>
      tree.text(attribute).startsWith('macro_export'),
    );
    const rules = tree.children(node).filter((child) => tree.kind(child) === 'macro_rule');
    const definition = defineItem(extraction, 'macro', node, isExported ? DefinitionFlag.Public : 0, rules[0] ?? NONE);
    const fact = extraction.definitions[definition]!;
    fact.signature = `macro_rules! ${fact.name}`;
    recordGeneratorRules(extraction, fact.name, rules);
    if (extraction.owner < 0) extraction.getImpliedImport(MACRO_DEFINITION, fact.name);
    extraction.visitInside(definition, () => {
      for (const rule of rules) extraction.visitField(rule, 'right');
    });
  },
  token_tree: visitTokens,
  token_repetition: visitTokens,
};
