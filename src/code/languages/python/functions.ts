/** Handlers for functions, methods, lambdas, `return` and `yield`. */

import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag, type DefinitionKind } from '../../facts/facts.js';
import { reparentScope } from '../../facts/scopes.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { declareTypeParameters, visitAnnotation } from './annotations.js';
import {
  formatSignaturePrefix,
  mayRegisterDefinition,
  type PythonDecorator,
  readDecorators,
  visitDecorators,
} from './decorators.js';
import { getDocstringSummary } from './docstrings.js';
import { type BodyFrame, createFrame, getVisibilityFlags, type PythonExtraction } from './extraction.js';
import { hoistLocals } from './hoisting.js';
import { createFunctionType, type PythonParameter, readParameters } from './parameters.js';
import { recordTestRole, requestFixtures } from './pytest.js';

const PROPERTY_DECORATOR = /property$|^(?:[gs]etter|deleter|reify|lazy_attribute)$/i;
const IMPLICIT_CLASS_METHODS = new Set(['__new__', '__init_subclass__', '__class_getitem__']);

function isDecorated(decorators: PythonDecorator[], pattern: RegExp): boolean {
  return decorators.some(({ name }) => pattern.test(name));
}

function getFunctionKind(extraction: PythonExtraction, name: string, decorators: PythonDecorator[]): DefinitionKind {
  if (extraction.frame.kind !== 'class') return 'function';
  if (name === '__init__' || name === '__new__') return 'constructor';
  return isDecorated(decorators, PROPERTY_DECORATOR) ? 'property' : 'method';
}

/** Returns the type of a method's `self` or `cls` parameter, or `UNKNOWN` if it has none. */
function getReceiverType(extraction: PythonExtraction, name: string, decorators: PythonDecorator[]): Term {
  if (extraction.frame.kind !== 'class') return UNKNOWN;
  const { self } = extraction.enclosingClass!;
  if (IMPLICIT_CLASS_METHODS.has(name) || isDecorated(decorators, /^class_?(?:method|property)$/))
    return extraction.terms.classOf(self);
  return isDecorated(decorators, /^staticmethod$/) ? UNKNOWN : self;
}

function visitBody(
  extraction: PythonExtraction,
  body: Node,
  parameters: PythonParameter[],
  isLambda: boolean,
  declaredType = UNKNOWN,
): BodyFrame {
  const { scopes } = extraction;
  return scopes.runInFunction(() =>
    extraction.runInFrame(createFrame('function', scopes.current, body), () => {
      for (const { name, declaredType, value } of parameters) scopes.assign(scopes.declare(name, declaredType), value);
      extraction.frame.declaredReturn = declaredType;
      const value = extraction.visit(body);
      if (isLambda) extraction.frame.returnValues.push(value);
      return extraction.frame;
    }),
  );
}

function inferReturnType(
  extraction: PythonExtraction,
  node: Node,
  frame: BodyFrame,
  declaredReturn: Term,
  decorators: PythonDecorator[],
  isFixture: boolean,
): Term {
  const { terms } = extraction;
  const isGenerator = frame.yieldValues.length > 0;
  if (isGenerator && (isFixture || isDecorated(decorators, /contextmanager$/))) {
    const yieldType = terms.prefer(terms.typeArgument(declaredReturn, 0), terms.union(frame.yieldValues));
    return isFixture ? yieldType : terms.stubInstance('ContextManager', [yieldType]);
  }
  if (isGenerator) return declaredReturn || terms.stubInstance('Iterator', [terms.union(frame.yieldValues)]);
  const result = declaredReturn || (frame.returnValues.length > 0 ? terms.union(frame.returnValues) : UNKNOWN);
  return extraction.isAsync(node) && !isFixture ? terms.stubInstance('Awaitable', [result]) : result;
}

function visitFunction(
  extraction: PythonExtraction,
  node: Node,
  definition: number,
  decorators: PythonDecorator[],
): Term {
  const { tree, scopes } = extraction;
  const { name } = extraction.definitions[definition]!;
  const role = recordTestRole(extraction, definition, tree.field(node, 'name'), decorators);
  const receiver = getReceiverType(extraction, name, decorators);
  const typeParameters = declareTypeParameters(extraction, tree.field(node, 'type_parameters'));
  const parameters = readParameters(extraction, tree.field(node, 'parameters'), UNKNOWN);
  const receiverParameter = receiver !== UNKNOWN && parameters[0]?.kind === 'positional' ? parameters[0] : undefined;
  const returnType = tree.field(node, 'return_type');
  // `def copy(self: T) -> T` is the older equivalent of returning `Self`.
  const returnsSelf =
    receiverParameter?.annotation &&
    tree.text(receiverParameter.annotation).replace(/^type\[|\]$/gi, '') === tree.text(returnType);
  const declaredReturn = returnsSelf ? extraction.enclosingClass!.self : visitAnnotation(extraction, returnType);
  if (receiverParameter) Object.assign(receiverParameter, { declaredType: UNKNOWN, value: receiver });
  const explicitParameters = receiverParameter ? parameters.slice(1) : parameters;
  if (role) requestFixtures(extraction, name, explicitParameters, decorators);
  if (extraction.frame.kind === 'class')
    scopes.current = reparentScope(extraction.enclosingClass!.enclosingScope, scopes.current);
  const frame = visitBody(extraction, tree.field(node, 'body'), parameters, false, declaredReturn);
  const returns = inferReturnType(extraction, node, frame, declaredReturn, decorators, role === 'fixture');
  if (extraction.definitions[definition]!.kind !== 'property')
    return createFunctionType(extraction, explicitParameters, returns, typeParameters);
  return isDecorated(decorators, /^setter$/) ? (explicitParameters[0]?.value ?? UNKNOWN) : returns;
}

function visitFunctionDefinition(extraction: PythonExtraction, node: Node): void {
  const { tree } = extraction;
  hoistLocals(extraction);
  const token = tree.field(node, 'name');
  const body = tree.field(node, 'body');
  const name = tree.text(token);
  const { statement, decorators } = readDecorators(extraction, node);
  const kind = getFunctionKind(extraction, name, decorators);
  const definition = extraction.define({
    kind,
    name: token,
    node: statement,
    flags:
      getVisibilityFlags(name) |
      (mayRegisterDefinition(decorators) ? DefinitionFlag.ExternallyInvoked : 0) |
      (isDecorated(decorators, /^(?:static|class)method$/) ? DefinitionFlag.Static : 0) |
      (isDecorated(decorators, /^(?:overload|abstractmethod)$/) ? DefinitionFlag.Abstract : 0),
    signature: formatSignaturePrefix(decorators) + extraction.getHeaderText(node, body),
    docSummary: getDocstringSummary(tree, body),
  });
  const fact = extraction.definitions[definition]!;
  fact.value = extraction.visitInside(definition, () => {
    const decoratorTerms = visitDecorators(extraction, decorators);
    if (mayRegisterDefinition(decorators) && kind !== 'property') {
      const decoratedValue = decoratorTerms.reduceRight(
        (inner, decorator) => extraction.terms.call(decorator, [inner]),
        extraction.terms.definition(definition),
      );
      fact.bases = extraction.terms.list([decoratedValue]);
    }
    return extraction.scopes.runInBlock(() => visitFunction(extraction, node, definition, decorators));
  });
  extraction.bindDefinition(definition);
}

export const functionHandlers: NodeHandlers<PythonExtraction> = {
  function_definition: visitFunctionDefinition,
  decorated_definition: (extraction, node) => extraction.visitField(node, 'definition'),
  lambda(extraction, node) {
    const expected = extraction.getExpectedType(node);
    hoistLocals(extraction);
    const parameters = readParameters(extraction, extraction.tree.field(node, 'parameters'), expected);
    const { returnValues } = visitBody(extraction, extraction.tree.field(node, 'body'), parameters, true);
    return createFunctionType(extraction, parameters, returnValues[0]!);
  },
  return_statement(extraction, node) {
    const value = extraction.tree.first(node);
    const returnsNothing =
      value === NONE || extraction.tree.text(extraction.getLastSegment(value)) === 'NotImplemented';
    extraction.frame.returnValues.push(returnsNothing ? NOTHING : extraction.visit(value));
  },
  yield(extraction, node) {
    const operand = extraction.tree.first(node);
    const value = operand === NONE ? NOTHING : extraction.visit(operand);
    const isYieldFrom = extraction.tree.tokens(node, operand).includes('from');
    extraction.frame.yieldValues.push(isYieldFrom ? extraction.terms.item(value) : value);
    // The type arguments of `Generator` are the yield, send and return types.
    return isYieldFrom
      ? extraction.terms.typeArgument(value, 2)
      : extraction.terms.typeArgument(extraction.frame.declaredReturn ?? UNKNOWN, 1);
  },
};
