/** Handles class macros: the calls in a class body that declare mixins, visibility, generated methods and callbacks. */
import { type DefinitionFact, DefinitionFlag } from '../../facts/facts.js';
import { UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import {
  declareMethod,
  defineAlias,
  defineAssociation,
  defineAttributes,
  defineDelegations,
  listNameArguments,
} from './attributes.js';
import type { RubyExtraction } from './extraction.js';
import { getSelfType, visitBlock } from './methods.js';
import { EXTENDED_MODULES_MEMBER, PREPENDED_MODULES_MEMBER } from './names.js';

type MacroHandler = (extraction: RubyExtraction, call: Node, name: string) => void;

const CALLBACK_MACRO = /^(\w+_)?(before|after|around)(_\w+)?$|^(validates?|helper_method|rescue_from)$/;

function addMixins(extraction: RubyExtraction, call: Node, name: string): void {
  const { tree, terms, currentClass } = extraction;
  for (const argument of extraction.listArguments(call)) {
    const constant = extraction.readConstant(argument, 'inherit');
    // The stubs include `T.class` to model an object that responds to a class's methods.
    const mixin = tree.text(argument).endsWith('.class') ? constant : terms.instance(constant);
    if (name === 'extend' || extraction.lexicalContext.isStatic)
      extraction.defineHidden(EXTENDED_MODULES_MEMBER, argument, mixin);
    else if (name === 'prepend') extraction.defineHidden(PREPENDED_MODULES_MEMBER, argument, mixin);
    else currentClass.bases.unshift(mixin);
  }
}

function addGlobalInclude(extraction: RubyExtraction, call: Node): void {
  const constantPath = extraction.getConstantPath(extraction.listArguments(call)[0] ?? NONE);
  if (constantPath === undefined) return;
  extraction.scopes.tables[0]!.wildcards.push(
    extraction.terms.namespace(constantPath.replace(/^::/, '').replaceAll('::', '.')),
  );
  extraction.hasGlobalInclude = true;
}

function setVisibility(extraction: RubyExtraction, call: Node, name: string): void {
  const isPublic = name === 'public' || name === 'module_function';
  const args = extraction.listArguments(call);
  if (name === 'module_function')
    extraction.defineHidden(EXTENDED_MODULES_MEMBER, call, extraction.currentClass.instance);
  if (args.length === 0) extraction.lexicalContext.isPublic = isPublic;
  const firstNewIndex = extraction.definitions.length;
  for (const argument of args) extraction.visit(argument);
  const isCurrentMember = ({ parent }: DefinitionFact) => parent === extraction.owner;
  const namedMethods = listNameArguments(extraction, call).flatMap(
    ({ text }) => extraction.definitions.findLast((fact) => fact.name === text && isCurrentMember(fact)) ?? [],
  );
  for (const fact of [...namedMethods, ...extraction.definitions.slice(firstNewIndex).filter(isCurrentMember)])
    fact.flags = isPublic ? fact.flags | DefinitionFlag.Public : fact.flags & ~DefinitionFlag.Public;
}

function defineMethodFromBlock(extraction: RubyExtraction, call: Node, macro: string): void {
  const { tree, terms } = extraction;
  const [first] = listNameArguments(extraction, call);
  const visitArgumentsAndBlock = () => {
    for (const argument of extraction.listArguments(call)) extraction.visit(argument);
    const result = terms.call(visitBlock(extraction, tree.field(call, 'block')));
    return macro === 'scope'
      ? terms.stubInstance('ActiveRecord_Relation', [terms.self(extraction.currentClass.instance)])
      : result;
  };
  const isStatic = macro !== 'define_method' || extraction.lexicalContext.isStatic;
  if (!first || first.name !== extraction.listArguments(call)[0])
    extraction.runInContext({ self: getSelfType(extraction, isStatic), isBody: false }, visitArgumentsAndBlock);
  else
    declareMethod(extraction, { call, ...first, isStatic, signature: `${macro} :${first.text}` }, () =>
      extraction.scopes.runInFunction(visitArgumentsAndBlock),
    );
}

const MACROS: [RegExp, MacroHandler][] = [
  [/^(include|prepend|extend)$/, addMixins],
  [/^(public|protected|private(_class_method|_constant)?|module_function)$/, setVisibility],
  [/^([cm]?attr_(reader|writer|accessor)|attr|class_attribute)$/, defineAttributes],
  [/^(delegate|def_delegators?)$/, defineDelegations],
  [/^(belongs_to|has_one|has_many|has_and_belongs_to_many)$/, defineAssociation],
  [/^(define_(singleton_)?method|scope)$/, defineMethodFromBlock],
  [
    /^alias_method$/,
    (extraction, call) =>
      defineAlias(
        extraction,
        call,
        extraction.listArguments(call)[0] ?? NONE,
        extraction.listArguments(call)[1] ?? NONE,
      ),
  ],
  [
    /^class_methods$/,
    (extraction, call) =>
      extraction.runInContext({ isStatic: true }, () => visitBlock(extraction, extraction.tree.field(call, 'block'))),
  ],
];

/**
 * Records references to the methods passed as symbols to a callback macro, as in `before_action :load, if:
 * :signed_in?`.
 */
function addCallbackReferences(extraction: RubyExtraction, call: Node, name: string): void {
  const positionalArguments = /^(validates|rescue_from)$/.test(name) ? [] : extraction.listArguments(call);
  for (const symbol of [
    ...positionalArguments,
    ...['if', 'unless', 'with'].map((key) => extraction.findKeywordArgument(call, key)),
  ]) {
    const text = extraction.tree.kind(symbol) === 'simple_symbol' ? extraction.getLiteralText(symbol) : undefined;
    if (text && extraction.currentClass.instance !== UNKNOWN)
      extraction.addReference(
        'reference',
        extraction.terms.member(extraction.currentClass.instance, text, true),
        symbol,
        text,
      );
  }
}

/** Visits `call` and returns true if it is a class macro. Otherwise returns false. */
export function visitClassMacro(extraction: RubyExtraction, call: Node, name: string): boolean {
  if (name === 'include' && extraction.currentClass.definition < 0 && !extraction.lexicalContext.group)
    addGlobalInclude(extraction, call);
  if (!extraction.lexicalContext.isBody) return false;
  if (CALLBACK_MACRO.test(name)) addCallbackReferences(extraction, call, name);
  const macro = MACROS.find(([pattern]) => pattern.test(name))?.[1];
  macro?.(extraction, call, name);
  return macro !== undefined;
}
