/** Methods that class macros generate: attributes, aliases, delegations and Rails associations. */
import { Flag } from '../../facts/facts.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { RubyExtraction } from './extraction.js';
import { defineMethod, getSelfType } from './methods.js';
import { toCamelCase, toSingular } from './names.js';
import { listTagTypes, readDocComment } from './yard.js';

interface GeneratedMethod {
  call: Node;
  name: Node;
  text: string;
  signature: string;
  isStatic?: boolean;
  flags?: number;
}

/** `visitResult` runs as the method's body, and returns its result. */
export function declareMethod(
  extraction: RubyExtraction,
  { call, ...declaration }: GeneratedMethod,
  visitResult: () => Term,
): void {
  const definition = defineMethod(extraction, { ...declaration, node: call });
  const lexicalContext = {
    self: getSelfType(extraction, declaration.isStatic ?? extraction.lexicalContext.isStatic),
    isBody: false,
  };
  const returns = extraction.visitInside(definition, () => extraction.runInContext(lexicalContext, visitResult));
  extraction.definitions[definition]!.value = extraction.terms.function({ parameters: [], returns });
}

/** Returns the arguments of `call` that are symbol or string literals. */
export function listNameArguments(extraction: RubyExtraction, call: Node): { name: Node; text: string }[] {
  return extraction.listArguments(call).flatMap((name) => {
    const text = extraction.getLiteralText(name);
    return text ? { name, text } : [];
  });
}

export function defineAttributes(extraction: RubyExtraction, call: Node, macro: string): void {
  const [documented = UNKNOWN] = listTagTypes(extraction, readDocComment(extraction, call), 'return');
  const staticVariants = /^(class_attribute|[cm]attr_)/.test(macro)
    ? [true, false]
    : [extraction.lexicalContext.isStatic];
  for (const { name, text } of listNameArguments(extraction, call)) {
    const [variable, signature] = [`@${text}`, `${macro} :${text}`];
    const [hasReader, hasWriter] = [!macro.endsWith('writer'), !/(reader|^attr)$/.test(macro)];
    for (const [index, isStatic] of staticVariants.entries()) {
      // A writer that accompanies a reader is not public, so that a generated page lists the attribute once.
      const declaration = { call, name, isStatic, signature, flags: index > 0 ? Flag.ExternallyInvoked : 0 };
      extraction.runInContext({ isPublic: extraction.lexicalContext.isPublic && index === 0 }, () => {
        if (hasReader)
          declareMethod(
            extraction,
            { ...declaration, text },
            () => documented || extraction.resolveInstanceVariable(variable),
          );
        extraction.lexicalContext.isPublic &&= !hasReader;
        if (hasWriter)
          declareMethod(
            extraction,
            { ...declaration, text: `${text}=`, flags: hasReader ? Flag.ExternallyInvoked : 0 },
            () => UNKNOWN,
          );
      });
    }
  }
}

/** Defines attributes if `call` is `Struct.new(:a)` or `Data.define(:a)`. */
export function defineStructMembers(extraction: RubyExtraction, call: Node): void {
  const builder = extraction.getConstantPath(extraction.tree.field(call, 'receiver'));
  if (builder === 'Struct' || builder === 'Data')
    defineAttributes(extraction, call, builder === 'Data' ? 'attr_reader' : 'attr_accessor');
}

/** Records a call of the method `text` at the symbol node `name`. */
export function addSymbolCall(extraction: RubyExtraction, receiver: Term, name: Node, text: string): Term {
  return extraction.addReference(
    'call',
    extraction.terms.call(extraction.terms.member(receiver, text, true)),
    name,
    text,
  );
}

export function defineAlias(extraction: RubyExtraction, call: Node, name: Node, original: Node): void {
  const [text, target] = [name, original].map(
    (node) => extraction.getLiteralText(node) ?? extraction.tree.text(node),
  ) as [string, string];
  const hasLiteralName = extraction.getLiteralText(name) !== undefined || extraction.tree.kind(call) === 'alias';
  if (!hasLiteralName) return;
  const originalMethod = extraction.definitions.findLast(
    (candidate) => candidate.name === target && candidate.parent === extraction.owner,
  );
  declareMethod(extraction, { call, name, text, signature: `alias ${text} ${target}` }, () =>
    addSymbolCall(extraction, extraction.lexicalContext.self, original, target),
  );
  if (originalMethod) extraction.definitions.at(-1)!.value = originalMethod.value;
}

/** Rails's `delegate`, and Forwardable's `def_delegator` and `def_delegators`. */
export function defineDelegations(extraction: RubyExtraction, call: Node, macro: string): void {
  const names = listNameArguments(extraction, call);
  const delegateNode =
    macro === 'delegate' ? extraction.findKeywordArgument(call, 'to') : (names.shift()?.name ?? NONE);
  const delegateName = extraction.getLiteralText(delegateNode) ?? '';
  const prefixNode = extraction.findKeywordArgument(call, 'prefix');
  const prefix = prefixNode ? `${extraction.getLiteralText(prefixNode) ?? delegateName}_` : '';
  const renamed = macro === 'def_delegator' ? names.splice(1)[0] : undefined;
  for (const { name, text: target } of names) {
    const text = renamed?.text ?? prefix + target;
    declareMethod(
      extraction,
      { call, name: renamed?.name ?? name, text, signature: `delegate :${text}, to: :${delegateName}` },
      () => {
        const isMethod = /^[a-z_]\w*$/.test(delegateName) && delegateName !== 'class';
        const delegateValue =
          delegateName === 'class'
            ? extraction.currentClass.classTerm
            : delegateName.startsWith('@')
              ? extraction.resolveInstanceVariable(delegateName)
              : UNKNOWN;
        return addSymbolCall(
          extraction,
          isMethod
            ? addSymbolCall(extraction, extraction.lexicalContext.self, delegateNode, delegateName)
            : delegateValue,
          name,
          target,
        );
      },
    );
  }
}

export function defineAssociation(extraction: RubyExtraction, call: Node, macro: string): void {
  const [first] = listNameArguments(extraction, call);
  if (!first) return;
  const isCollection = macro.includes('many');
  const source = extraction.getLiteralText(extraction.findKeywordArgument(call, 'source')) ?? first.text;
  const model =
    extraction.getLiteralText(extraction.findKeywordArgument(call, 'class_name')) ??
    toCamelCase(isCollection ? toSingular(source) : source);
  declareMethod(
    extraction,
    { call, ...first, signature: `${macro} :${first.text}`, flags: Flag.ExternallyInvoked },
    () => {
      const type = extraction.findKeywordArgument(call, 'polymorphic')
        ? UNKNOWN
        : extraction.lookupInNamespaces([...extraction.currentClass.nesting, ''], model.replace(/.*::/, ''));
      const instance = extraction.terms.instance(
        extraction.addReference(
          'reference',
          model.includes('::') ? extraction.resolveConstant(model) : type,
          first.name,
          model,
        ),
      );
      return isCollection ? extraction.terms.stubInstance('ActiveRecord_Relation', [instance]) : instance;
    },
  );
}
