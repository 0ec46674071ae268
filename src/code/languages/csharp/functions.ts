/** Handlers for methods, constructors, operators, local functions and lambdas. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { type FunctionShape, NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { recordAnnotatedTest } from '../shared/annotations.js';
import type { StaticExtraction } from '../shared/static-extraction.js';
import { addDefinitionWithModifiers, listAttributeNames, visitAttributes } from './modifiers.js';
import { declareTypeParameters, resolveDeclaredType, resolveType } from './types.js';

/** Methods that frameworks or the compiler invoke by naming convention. */
const CONVENTIONAL_ENTRY_POINTS =
  /^(Main|Deconstruct|GetAwaiter|Get(Async)?Enumerator|Dispose(Async)?|Configure(Services)?|Invoke(Async)?|Awake|Start|(Fixed|Late)?Update|On[A-Z]\w+|ShouldSerialize\w+)$/;

type ParameterShape = Omit<FunctionShape, 'returns'> & { receiver?: Term };

/** Declares each parameter with its declared type, or else with the result of `inferUntyped`. */
export function declareParameters(
  extraction: StaticExtraction,
  list: Node,
  inferUntyped = (_: number) => UNKNOWN,
): ParameterShape {
  const { tree, terms } = extraction;
  const shape: ParameterShape = { parameters: [], requiredCount: 0, isVariadic: false };
  for (const node of tree.children(list)) {
    // The type and name of a `params` parameter are direct children of the list.
    if (tree.fieldName(node) === 'type') {
      const type = resolveType(extraction, node);
      extraction.declareLocal(tree.next(node), type);
      shape.parameters.push(terms.labelled(`${tree.text(tree.next(node))}=`, terms.typeArgument(type, 0)));
      shape.isVariadic = true;
    }
    if (tree.kind(node) !== 'parameter') continue;
    visitAttributes(extraction, node);
    const [name, type] = [tree.field(node, 'name'), resolveDeclaredType(extraction, node)];
    if (tree.text(tree.childOfKind(node, 'modifier')) === 'this') shape.receiver = type;
    extraction.visit(tree.next(name));
    extraction.declareLocal(name, type || inferUntyped(shape.parameters.length));
    const isOptional = tree.tokens(node).includes('=');
    const label = shape.parameters.length === 0 && shape.receiver ? 'this' : tree.text(name);
    shape.parameters.push(terms.labelled(isOptional ? `${label}=` : label, type));
    shape.requiredCount! += Number(!isOptional);
  }
  return shape;
}

export function visitFunctionBody(extraction: StaticExtraction, body: Node, returns: Term): Term {
  const isArrow = extraction.tree.kind(body) === 'arrow_expression_clause';
  return extraction.visitBody(
    isArrow ? extraction.tree.first(body) : body,
    extraction.tree.kind(body) === 'block',
    returns,
  );
}

function isAsync({ tree }: StaticExtraction, node: Node): boolean {
  return tree.children(node).some((child) => tree.kind(child) === 'modifier' && tree.text(child) === 'async');
}

function getFunctionName({ tree }: StaticExtraction, node: Node): string {
  const name = tree.text(tree.field(node, 'name'));
  if (tree.kind(node) === 'indexer_declaration') return 'this[]';
  if (tree.kind(node) === 'destructor_declaration') return `~${name}`;
  return (
    name ||
    `operator ${tree.text(tree.field(node, 'operator')) || (tree.tokens(node).includes('implicit') ? 'implicit' : 'explicit')}`
  );
}

function visitMethod(extraction: StaticExtraction, node: Node): void {
  const { tree, terms } = extraction;
  const [list, text] = [tree.field(node, 'parameters'), getFunctionName(extraction, node)];
  const body = tree.field(node, 'body') || tree.field(node, 'accessors') || tree.field(node, 'value');
  const initializer = tree.childOfKind(node, 'constructor_initializer');
  const isLocal = tree.kind(node) === 'local_function_statement';
  const isStatic = /\bstatic\b/.test(tree.source.slice(tree.start(node), tree.start(list)));
  const kind = isLocal
    ? 'function'
    : tree.kind(node) === 'constructor_declaration' && !isStatic
      ? 'constructor'
      : 'method';
  const isImplicit = tree.kind(node) !== 'method_declaration' && kind === 'method';
  const flags =
    (body ? 0 : DefinitionFlag.Abstract) |
    (isImplicit || CONVENTIONAL_ENTRY_POINTS.test(text) ? DefinitionFlag.ExternallyInvoked : 0);
  const name = tree.field(node, 'name') || list;
  const isTypeInitializer = tree.kind(node) === 'constructor_declaration' && isStatic;
  const definition = addDefinitionWithModifiers(
    extraction,
    { kind, name, text: isTypeInitializer ? `static ${text}` : text, node, flags },
    initializer || body,
  );
  const fact = extraction.definitions[definition]!;
  if (isLocal) extraction.scopes.bind(text, terms.definition(definition));
  recordAnnotatedTest(extraction, listAttributeNames(extraction, node), text, node);
  fact.value = extraction.visitInside(definition, () =>
    extraction.scopes.runInFunction(() => {
      visitAttributes(extraction, node);
      const typeParameters = declareTypeParameters(extraction, node);
      const shape = declareParameters(extraction, list);
      const returns = resolveType(extraction, tree.field(node, 'returns') || tree.field(node, 'type'));
      if (shape.receiver) {
        fact.flags |= DefinitionFlag.Extends;
        fact.bases = terms.list([shape.receiver]);
      }
      extraction.visit(initializer);
      visitFunctionBody(extraction, body, isAsync(extraction, node) ? terms.awaited(returns) : returns);
      return terms.function({ ...shape, typeParameters, returns });
    }),
  );
}

function visitLambda(extraction: StaticExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const expected = extraction.getExpectedType(node);
  const [list, body] = [tree.field(node, 'parameters'), tree.field(node, 'body') || tree.childOfKind(node, 'block')];
  return extraction.scopes.runInFunction(() => {
    const hasImplicitParameter = tree.kind(list) === 'implicit_parameter';
    if (hasImplicitParameter) extraction.declareLocal(list, terms.parameter(expected, 0));
    const shape = hasImplicitParameter
      ? { parameters: [UNKNOWN] }
      : declareParameters(extraction, list, (index) => terms.parameter(expected, index));
    const [expectedReturn, isAsyncLambda] = [expected && terms.call(expected), isAsync(extraction, node)];
    const value = visitFunctionBody(extraction, body, isAsyncLambda ? terms.awaited(expectedReturn) : expectedReturn);
    const returns = isAsyncLambda ? terms.stubInstance('Task', [value === NOTHING ? UNKNOWN : value]) : value;
    // `delegate { … }` without a parameter list accepts any arguments.
    return terms.function(
      list === NONE ? { parameters: [UNKNOWN], requiredCount: 0, isVariadic: true, returns } : { ...shape, returns },
    );
  });
}

export const functionHandlers: NodeHandlers<StaticExtraction> = {
  method_declaration: visitMethod,
  constructor_declaration: visitMethod,
  destructor_declaration: visitMethod,
  operator_declaration: visitMethod,
  conversion_operator_declaration: visitMethod,
  indexer_declaration: visitMethod,
  local_function_statement: visitMethod,
  lambda_expression: visitLambda,
  anonymous_method_expression: visitLambda,
};
