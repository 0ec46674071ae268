/** Defines the functions that a macro of this file generates, and those that appear in a macro's arguments. */
import { DefinitionFlag } from '../../facts/facts.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { BindingRank, type RustExtraction } from './extraction.js';
import { resolvePrefix } from './paths.js';

const MAX_ARGUMENTS = 32;
const RETURN_TYPE = /^\s*&?(?:'\w+\s+)?(?:mut\s+)?((?:\$?\w+::)*)([A-Z]\w+)\s*(?:<([\s\S]*))?/;

/** Returns the direct children of `group` that follow `fn` and have the node kind `kind`. */
function listFunctionNames({ tree }: RustExtraction, group: Node, kind: string): Node[] {
  return tree
    .children(group)
    .filter(
      (token) => tree.kind(token) === kind && /\bfn $/.test(slicePrecedingText(tree.source, tree.start(token), 4)),
    );
}

function slicePrecedingText(source: string, offset: number, length: number): string {
  return source.slice(Math.max(offset - length, 0), offset);
}

function findNextGroup({ tree }: RustExtraction, token: Node, opening: string): Node {
  let group = tree.next(token);
  for (; group !== NONE && tree.source[tree.start(group)] !== opening; group = tree.next(group))
    if (tree.source[tree.end(group)] === ';') return NONE;
  return group;
}

/** Parses the tokens around `fn name`. Returns undefined if no parameter list follows. */
function parseFunctionHeader(extraction: RustExtraction, name: Node) {
  const { tree } = extraction;
  const parameters = findNextGroup(extraction, name, '(');
  const body = findNextGroup(extraction, name, '{');
  if (parameters === NONE) return undefined;
  const modifiers = /(pub(\([\w ]+\))? )?((const|async|unsafe) )*fn $/.exec(
    slicePrecedingText(tree.source, tree.start(name), 40),
  )![0];
  const rest = tree.source.slice(tree.end(name), body === NONE ? tree.end(parameters) : tree.start(body));
  return { parameters, body, modifiers, rest: rest.replace(/\bwhere\b[\s\S]*/, '') };
}

/** Parses `text` as a named type and its first type argument, as in `Result<Self, E>`. */
function parseReturnType(extraction: RustExtraction, text: string, depth = 0): Term {
  const [, path, name, argumentText] = RETURN_TYPE.exec(text) ?? [];
  if (!name || depth > 2 || /\$(?!crate)/.test(path!)) return UNKNOWN;
  if (name === 'Self') return extraction.self;
  const type = path
    ? extraction.terms.member(resolvePrefix(extraction, path.split('::').slice(0, -1)), name)
    : extraction.lookup(name);
  return extraction.terms.instance(type, argumentText ? [parseReturnType(extraction, argumentText, depth + 1)] : []);
}

function defineGeneratedFunction(extraction: RustExtraction, invocation: Node, name: Node, template: Node): void {
  const { tree, terms } = extraction;
  const header = parseFunctionHeader(extraction, template);
  if (!header) return;
  const { parameters, modifiers, rest } = header;
  const enclosingKind = extraction.definitions[extraction.owner]?.kind;
  const isMethod = enclosingKind === 'extension' || enclosingKind === 'trait';
  const hasReceiver = /^\([^,:]*\bself\b/.test(tree.text(parameters));
  const isInTraitImpl = enclosingKind === 'extension' && tree.field(extraction.enclosingItem, 'trait') !== NONE;
  const isPublic = enclosingKind === 'trait' || modifiers.startsWith('pub');
  const text = extraction.getIdentifierText(name);
  const definition = extraction.define({
    kind: isMethod ? 'method' : 'function',
    name,
    text,
    node: invocation,
    // The macro expansion may call the function or add attributes to it.
    flags:
      DefinitionFlag.ExternallyInvoked |
      (isInTraitImpl ? DefinitionFlag.Fallback : isPublic ? DefinitionFlag.Public : DefinitionFlag.Private) |
      (isMethod && !hasReceiver ? DefinitionFlag.Static : 0),
    signature: modifiers + text + rest,
  });
  const parameterCount = tree.text(parameters).match(/(?<!\bself|:):(?!:)/g)?.length ?? 0;
  const result = parseReturnType(
    extraction,
    /\)\s*->([\s\S]*)/.exec(rest.slice(tree.end(parameters) - tree.end(template) - 1))?.[1] ?? '',
  );
  extraction.definitions[definition]!.value = terms.function({
    parameters: Array<Term>(parameterCount).fill(UNKNOWN),
    // A repetition expands to any number of parameters.
    ...(tree.text(parameters).includes('$(') && { requiredCount: 0, isVariadic: parameterCount > 0 }),
    returns: modifiers.includes('async') ? terms.stubInstance('Future', [result]) : result,
  });
  if (!isMethod) extraction.bindItem(text, terms.definition(definition), BindingRank.Defined);
}

/**
 * Records the `rules` of `macro` that contain `fn $name`. Rules that generate tests are skipped, because `addTest`
 * records those.
 */
export function recordGeneratorRules(extraction: RustExtraction, macro: string, rules: Node[]): void {
  const { tree } = extraction;
  const generators = rules.flatMap((rule) => {
    const matcher = tree.field(rule, 'left');
    const transcriber = tree.field(rule, 'right');
    const templates = new Map<number, Node>();
    for (const template of listFunctionNames(extraction, transcriber, 'metavariable')) {
      const binding = tree.children(matcher).find((child) => tree.text(tree.first(child)) === tree.text(template));
      if (binding) templates.set(extraction.getListPosition(matcher, binding), template);
    }
    const isTest = templates.size > 0 && /#\[(\w+::)*(test|bench)\b/.test(tree.text(transcriber));
    return templates.size > 0 && !isTest ? { commaCount: extraction.getListPosition(matcher, NONE), templates } : [];
  });
  extraction.generatorRules.set(macro, generators);
}

/**
 * Defines the functions that `invocation` generates. If no recorded rule matches, the invocation is assumed to forward
 * to the first recorded rule.
 */
export function defineGeneratedFunctions(
  extraction: RustExtraction,
  macro: string,
  invocation: Node,
  args: Node,
): void {
  const { tree } = extraction;
  const generators = extraction.generatorRules.get(macro);
  if (!generators?.length || extraction.scopes.isInFunction) return;
  const actualCommaCount = extraction.getListPosition(args, NONE);
  const { templates } = generators.find(({ commaCount }) => commaCount === actualCommaCount) ?? generators[0]!;
  const identifiers = tree
    .children(args)
    .filter((child) => tree.kind(child) === 'identifier')
    .slice(0, MAX_ARGUMENTS);
  for (const [position, template] of templates) {
    const name = identifiers.find((identifier) => extraction.getListPosition(args, identifier) === position);
    if (name) defineGeneratedFunction(extraction, invocation, name, template);
  }
}

/**
 * Defines the functions that appear in the macro arguments `args`. Their scope after expansion is unknown, so their
 * names are not bound.
 */
export function defineFunctionsInArguments(extraction: RustExtraction, args: Node): void {
  const { tree } = extraction;
  if (!tree.text(args).includes('fn ')) return;
  for (let group = args; group < tree.getSubtreeEnd(args); group++) {
    for (const name of listFunctionNames(extraction, group, 'identifier')) {
      const header = parseFunctionHeader(extraction, name);
      if (!header) continue;
      const flags = DefinitionFlag.ExternallyInvoked | DefinitionFlag.Private | DefinitionFlag.Local;
      const signature = header.modifiers + tree.text(name) + header.rest;
      const fact =
        extraction.definitions[
          extraction.define({ kind: 'function', name, node: name, flags, signature, docSummary: '' })
        ]!;
      const last = header.body || header.parameters;
      [fact.start, fact.end, fact.endLine] = [fact.start - header.modifiers.length, tree.end(last), tree.endLine(last)];
    }
  }
}
