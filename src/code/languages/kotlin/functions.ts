/** Handlers for functions and constructors. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { type FunctionShape, NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { recordAnnotatedTest } from '../shared/annotations.js';
import { visitArguments } from './calls.js';
import type { KotlinExtraction } from './extraction.js';
import { defineDeclaration, readModifiers } from './modifiers.js';
import { visitFunctionBody, visitReceiver } from './properties.js';
import { declareTypeParameters, findTypeChild } from './types.js';

interface KotlinParameter {
  node: Node;
  name: Node;
  /** The type of the variable, which is an array for `vararg`. */
  type: Term;
}

/** Declares the parameters of a function or a primary constructor. */
export function declareParameters(
  extraction: KotlinExtraction,
  list: Node,
  allOptional = false,
): { shape: Omit<FunctionShape, 'returns'>; declared: KotlinParameter[] } {
  const { tree, terms } = extraction;
  const shape = { parameters: [] as Term[], requiredCount: 0, isVariadic: false };
  const declared: KotlinParameter[] = [];
  let modifiers = NONE;
  for (const node of tree.children(list)) {
    if (tree.kind(node) === 'parameter_modifiers') modifiers = node;
    if (tree.kind(node) !== 'parameter' && tree.kind(node) !== 'class_parameter') continue;
    modifiers ||= tree.childOfKind(node, 'modifiers');
    extraction.visit(modifiers);
    const [name, typeNode] = [tree.childOfKind(node, 'identifier'), findTypeChild(extraction, node)];
    const [argumentType, isVararg] = [extraction.visit(typeNode), /\bvararg\b/.test(tree.text(modifiers))];
    const nextNode = tree.kind(node) === 'parameter' ? tree.next(node) : tree.next(typeNode);
    const defaultValue = /^parameter(_modifiers)?$/.test(tree.kind(nextNode)) ? NONE : nextNode;
    const isOptional = defaultValue !== NONE || allOptional;
    extraction.visitExpecting(defaultValue, argumentType);
    const type = isVararg ? terms.stubInstance('Array', [argumentType]) : argumentType;
    extraction.declareLocal(name, type);
    declared.push({ node, name, type });
    shape.parameters.push(
      terms.labelled(isVararg ? '*' : extraction.getIdentifierText(name) + (isOptional ? '=' : ''), argumentType),
    );
    shape.requiredCount += Number(!isVararg && !isOptional);
    shape.isVariadic ||= isVararg;
    modifiers = NONE;
  }
  return { shape, declared };
}

/**
 * An override inherits default values from the overridden function, and an `actual` function from its `expect`
 * declaration.
 */
function inheritsDefaults(keywords: string[]): boolean {
  return keywords.includes('override') || keywords.includes('actual');
}

function visitFunction(
  extraction: KotlinExtraction,
  node: Node,
  visitReceiverType: () => Term | undefined,
  keywords: string[] = [],
): Term {
  const { tree, terms } = extraction;
  const [list, body] = [tree.childOfKind(node, 'function_value_parameters'), tree.childOfKind(node, 'function_body')];
  return extraction.runInReceiverScope(() =>
    extraction.scopes.runInFunction(() => {
      const typeParameters = declareTypeParameters(extraction, node);
      const receiverType = visitReceiverType();
      const { shape } = declareParameters(extraction, list, inheritsDefaults(keywords));
      const declaredType = extraction.visit(findTypeChild(extraction, node, list));
      const value = visitFunctionBody(extraction, body, declaredType);
      const isExpression = tree.source[tree.start(body)] === '=' && body !== NONE;
      const returns =
        declaredType || (isExpression ? (value === NOTHING ? UNKNOWN : value) : terms.stubInstance('Unit'));
      const receiverParameters = receiverType === undefined ? [] : [terms.labelled('this', receiverType)];
      const required = receiverParameters.length + shape.requiredCount!;
      return terms.function({
        ...shape,
        parameters: [...receiverParameters, ...shape.parameters],
        requiredCount: required,
        typeParameters,
        returns,
      });
    }),
  );
}

function visitFunctionDeclaration(extraction: KotlinExtraction, node: Node): void {
  const { tree } = extraction;
  const [modifiers, name, body] = [
    readModifiers(extraction, node),
    tree.field(node, 'name'),
    tree.childOfKind(node, 'function_body'),
  ];
  const isMethod = extraction.owner >= 0 && tree.kind(tree.parent(node)).endsWith('class_body');
  const flags =
    modifiers.flags |
    (body ? 0 : DefinitionFlag.Abstract) |
    (tree.text(name) === 'main' ? DefinitionFlag.ExternallyInvoked : 0);
  const definition = defineDeclaration(extraction, { kind: isMethod ? 'method' : 'function', name, node, flags }, body);
  const typeNode = findTypeChild(extraction, node);
  if (typeNode === NONE || typeNode > name) extraction.bindUnlessMember(definition);
  recordAnnotatedTest(extraction, modifiers.annotations, extraction.getIdentifierText(name), node);
  extraction.definitions[definition]!.value = extraction.visitInside(definition, () => {
    extraction.visit(modifiers.node);
    return visitFunction(extraction, node, () => visitReceiver(extraction, definition, node, name), modifiers.keywords);
  });
}

function visitSecondaryConstructor(extraction: KotlinExtraction, node: Node): void {
  const { tree, terms } = extraction;
  const [modifiers, list] = [readModifiers(extraction, node), tree.childOfKind(node, 'function_value_parameters')];
  const text = extraction.definitions[extraction.context]?.name ?? 'constructor';
  const definition = defineDeclaration(
    extraction,
    { kind: 'constructor', name: list, text, node, flags: modifiers.flags },
    tree.next(list),
  );
  extraction.definitions[definition]!.value = extraction.visitInside(definition, () =>
    extraction.scopes.runInFunction(() => {
      extraction.visit(modifiers.node);
      const { shape } = declareParameters(extraction, list);
      const delegation = tree.childOfKind(node, 'constructor_delegation_call');
      if (delegation !== NONE) {
        const keyword = tree.text(delegation).startsWith('this') ? 'this' : 'super';
        const type = terms.classOf(keyword === 'this' ? extraction.self : extraction.firstBase);
        extraction.addReference(
          'call',
          visitArguments(extraction, tree.first(delegation), NONE, (args) => terms.construct(type, args)),
          delegation,
          keyword,
        );
      }
      extraction.visit(tree.childOfKind(node, 'block'));
      return terms.function({ ...shape, returns: UNKNOWN });
    }),
  );
}

export const functionHandlers: NodeHandlers<KotlinExtraction> = {
  function_declaration: visitFunctionDeclaration,
  secondary_constructor: visitSecondaryConstructor,
  anonymous_function: (extraction, node) => visitFunction(extraction, node, () => undefined),
  anonymous_initializer: (extraction, node) => extraction.runInInitializer(() => extraction.visitChildren(node)),
};
