/** Handlers for classes: bases, type parameters and fields. */

import { deduplicateItems } from '../../../util/collections.js';
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { reparentScope } from '../../facts/scopes.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import type { Node } from '../../syntax/syntax-tree.js';
import { declareTypeParameters, visitAnnotation } from './annotations.js';
import { formatSignaturePrefix, mayRegisterDefinition, readDecorators, visitDecorators } from './decorators.js';
import { getDocstringSummary } from './docstrings.js';
import { type ClassState, createFrame, getVisibilityFlags, type PythonExtraction } from './extraction.js';
import { hoistLocals } from './hoisting.js';
import { requestMarkedFixtures } from './pytest.js';

/** Base classes that contribute no members. */
const MARKER_BASES = new Set(['Generic', 'Protocol', 'ABC', 'object']);
/** Matches conventional type variable names, to recognize imported type variables. */
const TYPE_VARIABLE = /^_?(?:[A-Z]{1,2}|T[A-Z_]\w*|\w*[a-z]T|\w+_(?:co|contra|T))$/;

function getBaseClassName(extraction: PythonExtraction, base: Node): string {
  return extraction.tree.text(
    extraction.getLastSegment(extraction.tree.kind(base) === 'subscript' ? extraction.tree.first(base) : base),
  );
}

/**
 * Returns the parameters of `Generic[…]` or `Protocol[…]`, or else the type variables among the type arguments of
 * `bases`.
 */
function inferTypeParameters(extraction: PythonExtraction, bases: Node[]): Term[] {
  const { tree } = extraction;
  const genericBases = bases.filter((base) => tree.kind(base) === 'subscript');
  const parameterListBase = genericBases.find((base) => MARKER_BASES.has(getBaseClassName(extraction, base)));
  if (parameterListBase)
    return tree.fields(parameterListBase, 'subscript').map((parameter) => visitAnnotation(extraction, parameter));
  const names = genericBases.flatMap((base) =>
    tree
      .text(base)
      .match(/[\w.]+/g)!
      .slice(1),
  );
  return deduplicateItems(names)
    .filter((name) => extraction.typeVariables.has(name) || TYPE_VARIABLE.test(name))
    .map((name) => extraction.terms.instance(extraction.lookup(name)));
}

function visitBases(extraction: PythonExtraction, name: string, bases: Node[]): Term[] {
  // In `class Model(Model)`, the base refers to the previous binding of `name`.
  const previousBindings = extraction.getBindingScope(name).variables?.get(name)?.assigned ?? [];
  return extraction.scopes.runInBlock(() => {
    for (const target of previousBindings) extraction.scopes.bind(name, target);
    return bases
      .filter((base) => !MARKER_BASES.has(getBaseClassName(extraction, base)))
      .map((base) => visitAnnotation(extraction, base, 'inherit'));
  });
}

function finalizeFields(
  extraction: PythonExtraction,
  { definition: parent, self, hasBases, fields }: ClassState,
): void {
  const { tree, terms } = extraction;
  for (const [text, { variable, name, definition }] of fields) {
    // An assignment to a property or a method does not declare a field.
    if (definition === undefined && extraction.frame.scope.variables?.has(text)) continue;
    const statement = tree.parent(tree.parent(name));
    const annotation = tree.field(statement, 'type');
    const field =
      definition ??
      extraction.define({
        kind: 'field',
        name,
        node: statement,
        parent,
        flags: getVisibilityFlags(text),
        signature: annotation ? `${text}: ${extraction.getHeaderText(annotation)}` : text,
      });
    const localType = variable.declaredType || extraction.mergeValues(variable.assigned);
    const inheritedType = hasBases && !variable.declaredType ? terms.member(terms.super(self), text) : UNKNOWN;
    extraction.definitions[field]!.value = inheritedType
      ? terms.prefer(localType === NOTHING ? UNKNOWN : localType, inheritedType, true)
      : localType;
  }
}

function visitClass(extraction: PythonExtraction, node: Node, definition: number, baseNodes: Node[]): void {
  const { tree, terms, scopes, enclosingClass } = extraction;
  const fact = extraction.definitions[definition]!;
  const explicitParameters = declareTypeParameters(extraction, tree.field(node, 'type_parameters'));
  const typeParameters =
    explicitParameters.length > 0 ? explicitParameters : inferTypeParameters(extraction, baseNodes);
  const bases = visitBases(extraction, fact.name, baseNodes);
  fact.typeParameters = terms.list(typeParameters);
  fact.bases = terms.list(bases);
  extraction.bindDefinition(definition);
  const names = baseNodes.map((base) => getBaseClassName(extraction, base));
  const state: ClassState = {
    definition,
    self: terms.self(terms.instance(terms.definition(definition), typeParameters)),
    hasBases: bases.length > 0,
    isEnum: names.some((name) => /(?:Enum|Flag|Choices)$/.test(name)),
    isTestClass: [fact.name, ...names].some((name) => /Test(?![a-rt-z])|Case$/.test(name)),
    enclosingScope:
      extraction.frame.kind === 'class'
        ? reparentScope(enclosingClass!.enclosingScope, scopes.current)
        : scopes.current,
    fields: new Map(),
  };
  if (state.isTestClass && !scopes.isInFunction) extraction.addTest('suite', fact.name, node);
  extraction.enclosingClass = state;
  scopes.runInBlock(() =>
    extraction.runInFrame(createFrame('class', scopes.current), () => {
      extraction.visitField(node, 'body');
      finalizeFields(extraction, state);
    }),
  );
  extraction.enclosingClass = enclosingClass;
}

function visitClassDefinition(extraction: PythonExtraction, node: Node): void {
  const { tree } = extraction;
  hoistLocals(extraction);
  const name = tree.field(node, 'name');
  const body = tree.field(node, 'body');
  const { statement, decorators } = readDecorators(extraction, node);
  const definition = extraction.define({
    kind: 'class',
    name,
    node: statement,
    flags:
      getVisibilityFlags(tree.text(name)) | (mayRegisterDefinition(decorators) ? DefinitionFlag.ExternallyInvoked : 0),
    signature: formatSignaturePrefix(decorators) + extraction.getHeaderText(node, body),
    docSummary: getDocstringSummary(tree, body),
  });
  const classArguments = tree.children(tree.field(node, 'superclasses'));
  const bases = classArguments.filter((base) => !/^keyword_argument$|_splat$/.test(tree.kind(base)));
  extraction.visitInside(definition, () => {
    visitDecorators(extraction, decorators);
    requestMarkedFixtures(extraction, decorators);
    for (const option of classArguments) if (!bases.includes(option)) extraction.visit(option);
    extraction.scopes.runInBlock(() => visitClass(extraction, node, definition, bases));
  });
}

export const classHandlers: NodeHandlers<PythonExtraction> = { class_definition: visitClassDefinition };
