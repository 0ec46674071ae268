/** Handlers for functions: type parameters, parameters, bodies and return types. */

import { getOrAdd } from '../../../util/collections.js';
import type { DeclarationSyntax } from '../../facts/extraction.js';
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { type FunctionShape, NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { NO_RECEIVER, type ThisBinding, type TypeScriptExtraction } from './extraction.js';
import { readJsDocTypes } from './jsdoc.js';
import { destructurePattern } from './patterns.js';

export interface FunctionContext {
  /** The contextual function type. */
  expected?: Term;
  /** The value of `this` in the body. An arrow function inherits the enclosing receiver instead. */
  receiver?: ThisBinding;
  /** The statement to which the function's JSDoc comment is attached. */
  documentedNode?: Node;
  /** Called for each parameter, so that a constructor can declare parameter properties. */
  onParameter?(parameter: Node, type: Term): void;
}

/** Declares the type parameters of `node` in the current scope. */
export function declareTypeParameters(extraction: TypeScriptExtraction, node: Node): Term[] {
  const { tree, terms } = extraction;
  const list = tree.field(node, 'type_parameters');
  if (list === NONE) return [];
  const typeParameters = tree.children(list).map((parameter) => {
    const name = tree.text(tree.field(parameter, 'name'));
    const constraint = terms.reserveTerm();
    const defaultType = terms.reserveTerm();
    return {
      parameter,
      bound: constraint,
      byDefault: defaultType,
      term: extraction.scopes.declare(name, terms.typeParameter(name, constraint, defaultType)).declaredType,
    };
  });
  for (const { parameter, bound: constraint, byDefault: defaultType } of typeParameters) {
    terms.fillReserved(constraint, extraction.visit(tree.first(tree.field(parameter, 'constraint'))));
    terms.fillReserved(defaultType, extraction.visit(tree.first(tree.field(parameter, 'value'))));
  }
  return typeParameters.map(({ term }) => term);
}

function declareParameters(
  extraction: TypeScriptExtraction,
  node: Node,
  context: FunctionContext,
  jsDocTypes: Map<string, Term> | undefined,
): Omit<FunctionShape, 'returns'> {
  const { tree, terms, scopes } = extraction;
  const shape = { parameters: [] as Term[], requiredCount: 0, isVariadic: false };
  const soleParameter = tree.field(node, 'parameter');
  for (const parameter of soleParameter ? [soleParameter] : tree.children(tree.field(node, 'parameters'))) {
    const pattern = tree.field(parameter, 'pattern') || tree.field(parameter, 'left') || parameter;
    const initializer = tree.field(parameter, 'value') || tree.field(parameter, 'right');
    for (const decorator of tree.fields(parameter, 'decorator')) extraction.visit(decorator);
    const declaredType = extraction.visitField(parameter, 'type') || (jsDocTypes?.get(tree.text(pattern)) ?? UNKNOWN);
    if (tree.kind(pattern) === 'this') {
      extraction.receiver = { value: declaredType };
      continue;
    }
    shape.isVariadic = tree.kind(pattern) === 'rest_pattern';
    const contextualType = shape.isVariadic
      ? terms.stubInstance('Array')
      : terms.parameter(context.expected ?? UNKNOWN, shape.parameters.length);
    const initialValue = extraction.visit(initializer);
    const type =
      declaredType ||
      (initialValue === UNKNOWN || initialValue === NOTHING
        ? contextualType
        : terms.prefer(contextualType, initialValue));
    destructurePattern(extraction, pattern, type, (name, value) =>
      scopes.assign(scopes.declare(tree.text(name), declaredType && value), value),
    );
    context.onParameter?.(parameter, type);
    shape.parameters.push(shape.isVariadic ? terms.item(type) : type);
    if (!shape.isVariadic && initializer === NONE && tree.kind(parameter) !== 'optional_parameter')
      shape.requiredCount = shape.parameters.length;
  }
  return shape;
}

function inferReturnType(
  extraction: TypeScriptExtraction,
  node: Node,
  body: Node,
  declaredType: Term,
  expected: Term,
): Term {
  const { tree, terms, returnValues: outerReturnValues, expectedReturn } = extraction;
  extraction.returnValues = [];
  extraction.expectedReturn = declaredType || (expected && terms.call(expected));
  if (tree.kind(body) === 'statement_block') extraction.visit(body);
  else extraction.returnValues.push(extraction.visitExpecting(body, extraction.expectedReturn));
  const result = declaredType || terms.union(extraction.returnValues);
  extraction.returnValues = outerReturnValues;
  extraction.expectedReturn = expectedReturn;
  if (declaredType) return declaredType;
  const modifiers = tree.tokens(node, tree.field(node, 'parameters') || body);
  if (modifiers.includes('*')) return terms.stubInstance('Iterator');
  return modifiers.includes('async') ? terms.stubInstance('Promise', [terms.awaited(result)]) : result;
}

/** Visits a function, method or signature, and returns its `Function` term. */
export function visitFunction(extraction: TypeScriptExtraction, node: Node, context: FunctionContext = {}): Term {
  const { tree, terms } = extraction;
  const receiver = tree.kind(node) === 'arrow_function' ? extraction.receiver : (context.receiver ?? NO_RECEIVER);
  return extraction.runWithReceiver(receiver, () =>
    extraction.scopes.runInFunction(() => {
      const typeParameters = declareTypeParameters(extraction, node);
      const jsDocTypes =
        context.documentedNode && !extraction.isTypeScript
          ? readJsDocTypes(extraction, context.documentedNode)
          : undefined;
      const { parameters, requiredCount, isVariadic } = declareParameters(extraction, node, context, jsDocTypes);
      const declaredType =
        extraction.visit(tree.field(node, 'return_type') || tree.field(node, 'type')) ||
        (jsDocTypes?.get('@returns') ?? UNKNOWN);
      const body = tree.field(node, 'body');
      const returns =
        body === NONE
          ? declaredType
          : inferReturnType(extraction, node, body, declaredType, context.expected ?? UNKNOWN);
      return terms.function({ parameters, requiredCount, isVariadic, typeParameters, returns });
    }),
  );
}

/** Visits the function `node`, and stores its term as the value of `definition`. */
export function visitDefinedFunction(
  extraction: TypeScriptExtraction,
  definition: number,
  node: Node,
  context: FunctionContext,
): void {
  const nameNode = extraction.isFunction(node) ? extraction.tree.field(node, 'name') : NONE;
  extraction.definitions[definition]!.value = extraction.visitInside(definition, () =>
    extraction.scopes.runInBlock(() => {
      if (nameNode) extraction.scopes.bind(extraction.tree.text(nameNode), extraction.terms.definition(definition));
      return visitFunction(extraction, node, context);
    }),
  );
}

/**
 * Defines a function that is the value of a variable, property or export. Its signature is formatted as a declaration.
 */
export function defineFunctionValue(
  extraction: TypeScriptExtraction,
  value: Node,
  declaration: DeclarationSyntax,
  prefix = '',
): number {
  const { tree } = extraction;
  const firstList = tree.field(value, 'type_parameters') || tree.field(value, 'parameters');
  const signatureSuffix = firstList
    ? extraction.getHeaderText(value, tree.field(value, 'body'), firstList).replace(/\s*=>\s*$/, '')
    : `(${tree.text(tree.field(value, 'parameter'))})`;
  const isAsync = tree.source.startsWith('async', tree.start(value));
  const signature =
    declaration.signature ??
    `${isAsync ? 'async ' : ''}${prefix}${declaration.text ?? tree.text(declaration.name)}${signatureSuffix}`;
  return extraction.define({ ...declaration, signature });
}

/**
 * Returns the receiver of the function `definition`. In JavaScript, a function with a capitalized name may be a
 * constructor, in which `this` is an instance.
 */
export function getFunctionReceiver(extraction: TypeScriptExtraction, definition: number): ThisBinding {
  if (extraction.isTypeScript || !/^[A-Z]/.test(extraction.definitions[definition]!.name)) return NO_RECEIVER;
  return getInstanceReceiver(extraction, definition);
}

export function getInstanceReceiver(extraction: TypeScriptExtraction, definition: number): ThisBinding {
  const value = extraction.terms.instance(extraction.terms.definition(definition));
  return getOrAdd(extraction.instanceReceivers, definition, () => ({ value, fields: new Map() }));
}

/** Defines the fields of `owner` that JavaScript declares through `this.name = …` assignments. */
export function defineAssignedFields(
  extraction: TypeScriptExtraction,
  owner: number,
  { fields = new Map() }: ThisBinding,
): void {
  for (const [name, fieldState] of fields) {
    const { variable, assignment, isDeclared } = fieldState;
    if (isDeclared || extraction.isTypeScript) continue;
    fieldState.isDeclared = true;
    const token = extraction.tree.field(extraction.tree.field(assignment, 'left'), 'property');
    const field = extraction.define({ kind: 'field', name: token, node: assignment, parent: owner, signature: name });
    extraction.definitions[field]!.value = extraction.scopes.getAnyValue(variable);
    extraction.definitions[field]!.flags &= ~DefinitionFlag.Local;
  }
}

/** Defines and binds a function declaration, without visiting its body. */
export function declareFunction(extraction: TypeScriptExtraction, node: Node): number {
  const body = extraction.tree.field(node, 'body');
  const statement = extraction.getEnclosingStatement(node);
  const flags = (body ? 0 : DefinitionFlag.Abstract) | (statement === node ? 0 : DefinitionFlag.Public);
  const definition = extraction.define({
    kind: 'function',
    name: extraction.tree.field(node, 'name'),
    node: statement,
    flags,
    signature: extraction.getHeaderText(node, body),
  });
  extraction.bindDefinition(definition);
  return definition;
}

function visitFunctionDeclaration(extraction: TypeScriptExtraction, node: Node): void {
  const definition = extraction.hoistedDefinitions.get(node) ?? declareFunction(extraction, node);
  const receiver = getFunctionReceiver(extraction, definition);
  visitDefinedFunction(extraction, definition, node, {
    receiver,
    documentedNode: extraction.getEnclosingStatement(node),
  });
  defineAssignedFields(extraction, definition, receiver);
}

function visitFunctionExpression(extraction: TypeScriptExtraction, node: Node): Term {
  const expected = extraction.getExpectedType(node);
  const name = extraction.tree.field(node, 'name');
  if (name === NONE) return visitFunction(extraction, node, { expected });
  // The function is passed as a value, so it is called by the code that receives it.
  const definition = defineFunctionValue(
    extraction,
    node,
    { kind: 'function', name, node, flags: DefinitionFlag.Local | DefinitionFlag.ExternallyInvoked },
    'function ',
  );
  visitDefinedFunction(extraction, definition, node, { expected });
  return extraction.terms.definition(definition);
}

export const functionHandlers: NodeHandlers<TypeScriptExtraction> = {
  function_declaration: visitFunctionDeclaration,
  generator_function_declaration: visitFunctionDeclaration,
  function_signature: visitFunctionDeclaration,
  function_expression: visitFunctionExpression,
  generator_function: visitFunctionExpression,
  arrow_function: visitFunctionExpression,
  return_statement(extraction, node) {
    const value = extraction.tree.first(node);
    const returnValue = value ? extraction.visitExpecting(value, extraction.expectedReturn) : NOTHING;
    extraction.returnValues.push(returnValue);
  },
};
