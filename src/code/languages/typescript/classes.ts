/** Handlers for classes and their members. */

import { getOrAdd } from '../../../util/collections.js';
import type { DeclarationSyntax } from '../../facts/extraction.js';
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import type { ScopeVariable } from '../../facts/scopes.js';
import { NOTHING, type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { ThisBinding, TypeScriptExtraction } from './extraction.js';
import {
  declareTypeParameters,
  defineAssignedFields,
  defineFunctionValue,
  type FunctionContext,
  visitDefinedFunction,
} from './functions.js';
import { defineIndexSignature, visitBase } from './types.js';

function getMemberFlags(extraction: TypeScriptExtraction, member: Node, name: Node, decorators: Node[]): number {
  const { tree } = extraction;
  const isPrivate =
    tree.text(name).startsWith('#') || tree.text(tree.childOfKind(member, 'accessibility_modifier')) === 'private';
  const isExternallyInvoked = decorators.length > 0 || tree.childOfKind(member, 'override_modifier') !== NONE;
  return (
    (isPrivate ? DefinitionFlag.Private : DefinitionFlag.Public) |
    (tree.tokens(member, name).includes('static') ? DefinitionFlag.Static : 0) |
    (isExternallyInvoked ? DefinitionFlag.ExternallyInvoked : 0)
  );
}

export function getOrCreateField(
  extraction: TypeScriptExtraction,
  { fields }: ThisBinding,
  name: string,
  assignment: Node,
): { variable: ScopeVariable; isDeclared: boolean } | undefined {
  return (
    fields &&
    getOrAdd(fields, name, () => ({ variable: extraction.scopes.createVariable(), assignment, isDeclared: false }))
  );
}

function markFieldDeclared(extraction: TypeScriptExtraction, name: string): ScopeVariable | undefined {
  const field = getOrCreateField(extraction, extraction.receiver, name, NONE);
  if (field) field.isDeclared = true;
  return field?.variable;
}

/** Defines a method, accessor or method signature of a class, interface or object literal. */
export function defineMethod(
  extraction: TypeScriptExtraction,
  node: Node,
  flags: number,
  context: FunctionContext,
  parent = extraction.owner,
): number {
  const { tree, terms } = extraction;
  const name = tree.field(node, 'name');
  const body = tree.field(node, 'body');
  const accessor = /\b[gs]et\b/.exec(tree.tokens(node, name))?.[0];
  const text = extraction.getPropertyName(name);
  const kind = accessor
    ? 'property'
    : text === 'constructor' && tree.kind(tree.parent(node)) === 'class_body'
      ? 'constructor'
      : 'method';
  const signature = extraction.getHeaderText(node, body).replace(/^\s*public /, '');
  const definition = extraction.define({
    kind,
    name,
    text,
    node,
    parent,
    flags: flags | (body ? 0 : DefinitionFlag.Abstract),
    signature,
  });
  if (tree.kind(name) === 'computed_property_name') extraction.visit(name);
  visitDefinedFunction(extraction, definition, node, { documentedNode: node, ...context });
  const fact = extraction.definitions[definition]!;
  if (accessor) fact.value = accessor === 'get' ? terms.call(fact.value) : terms.parameter(fact.value, 0);
  return definition;
}

function defineParameterField(extraction: TypeScriptExtraction, parameter: Node, type: Term, owner: number): void {
  const name = extraction.tree.field(parameter, 'pattern');
  if (
    name === NONE ||
    !(
      extraction.tree.childOfKind(parameter, 'accessibility_modifier') ||
      extraction.tree.tokens(parameter, name).includes('readonly')
    )
  )
    return;
  const field = extraction.define({
    kind: 'field',
    name,
    node: parameter,
    parent: owner,
    flags: getMemberFlags(extraction, parameter, name, []) & ~DefinitionFlag.Public,
    signature: extraction.getHeaderText(parameter),
  });
  extraction.definitions[field]!.value = type;
}

function defineField(extraction: TypeScriptExtraction, node: Node, name: Node, flags: number): number {
  const { tree, scopes } = extraction;
  const value = tree.field(node, 'value');
  const text = extraction.getPropertyName(name);
  const variable = markFieldDeclared(extraction, text) ?? scopes.createVariable();
  const unwrapped = extraction.unwrap(value);
  if (extraction.isFunction(unwrapped)) {
    const signature = tree.field(node, 'type') ? extraction.getHeaderText(node, value) : undefined;
    const method = defineFunctionValue(
      extraction,
      unwrapped,
      { kind: 'method', name, text, node, flags, signature },
      flags & DefinitionFlag.Static ? 'static ' : '',
    );
    visitDefinedFunction(extraction, method, unwrapped, {
      receiver: extraction.receiver,
      expected: extraction.visitInside(method, () => extraction.visitField(node, 'type')),
      documentedNode: node,
    });
    return method;
  }
  const field = extraction.define({
    kind: 'field',
    name,
    text,
    node,
    flags,
    signature: extraction.getHeaderText(node, value).replace(/^\s*public /, ''),
  });
  extraction.visitInside(field, () => {
    variable.declaredType = extraction.visitField(node, 'type');
    const initialValue = value ? extraction.visitExpecting(value, variable.declaredType) : NOTHING;
    scopes.assign(variable, initialValue);
    // In TypeScript the initializer determines the type, regardless of later assignments.
    if (extraction.isTypeScript && initialValue !== NOTHING) variable.declaredType ||= initialValue;
  });
  extraction.definitions[field]!.value = variable.declaredType || scopes.getAnyValue(variable);
  return field;
}

function visitMember(
  extraction: TypeScriptExtraction,
  member: Node,
  decorators: Node[],
  receivers: { instance: ThisBinding; static: ThisBinding },
): void {
  const { tree, owner } = extraction;
  const kind = tree.kind(member);
  const name = tree.field(member, 'name') || tree.field(member, 'property');
  if (kind === 'index_signature') {
    defineIndexSignature(extraction, member);
    return;
  }
  const flags = name ? getMemberFlags(extraction, member, name, decorators) : DefinitionFlag.Static;
  const receiver = flags & DefinitionFlag.Static ? receivers.static : receivers.instance;
  extraction.runWithReceiver(receiver, () => {
    if (name === NONE) return extraction.visit(member);
    markFieldDeclared(extraction, extraction.getPropertyName(name));
    const onParameter = (parameter: Node, type: Term) => defineParameterField(extraction, parameter, type, owner);
    const definition = kind.endsWith('field_definition')
      ? defineField(extraction, member, name, flags)
      : defineMethod(extraction, member, flags, { receiver, onParameter });
    return extraction.visitInside(definition, () => decorators.map((decorator) => extraction.visit(decorator)));
  });
}

function visitHeritage(extraction: TypeScriptExtraction, node: Node): Term[] {
  const { tree } = extraction;
  return tree.children(tree.childOfKind(node, 'class_heritage')).flatMap((clause) => {
    if (tree.kind(clause) === 'implements_clause')
      return tree.children(clause).map((type) => visitBase(extraction, type));
    return visitBase(extraction, tree.field(clause, 'value') || clause, tree.field(clause, 'type_arguments'));
  });
}

export function defineClass(
  extraction: TypeScriptExtraction,
  node: Node,
  declaration: Omit<DeclarationSyntax, 'kind'>,
): number {
  const { tree } = extraction;
  const header = extraction.getHeaderText(node, tree.field(node, 'body'));
  const isExternallyInvoked = tree.field(node, 'decorator') || tree.field(declaration.node, 'decorator');
  const signature = tree.field(node, 'name')
    ? header
    : header.replace('class', `class ${declaration.text ?? tree.text(declaration.name)}`);
  return extraction.define({
    ...declaration,
    kind: 'class',
    signature,
    flags: (declaration.flags ?? 0) | (isExternallyInvoked ? DefinitionFlag.ExternallyInvoked : 0),
  });
}

export function visitClass(extraction: TypeScriptExtraction, definition: number, node: Node): void {
  const { tree, terms, scopes } = extraction;
  const fact = extraction.definitions[definition]!;
  const selfTerm = terms.definition(definition);
  extraction.visitInside(definition, () =>
    scopes.runInBlock(() => {
      if (tree.kind(node) === 'class' && tree.field(node, 'name'))
        scopes.bind(tree.text(tree.field(node, 'name')), selfTerm);
      for (const decoratedNode of new Set([node, extraction.getEnclosingStatement(node)]))
        for (const decorator of tree.fields(decoratedNode, 'decorator')) extraction.visit(decorator);
      const typeParameters = declareTypeParameters(extraction, node);
      const bases = visitHeritage(extraction, node);
      fact.typeParameters = terms.list(typeParameters);
      fact.bases = terms.list(bases);
      const value = terms.self(terms.instance(selfTerm, typeParameters));
      const receivers = {
        instance: { value, base: bases[0] ?? UNKNOWN, fields: new Map() },
        static: { value: selfTerm, base: bases[0] ?? UNKNOWN },
      };
      let decorators: Node[] = [];
      for (const member of tree.children(tree.field(node, 'body'))) {
        if (tree.kind(member) === 'decorator') decorators.push(member);
        else {
          visitMember(extraction, member, [...decorators, ...tree.fields(member, 'decorator')], receivers);
          decorators = [];
        }
      }
      defineAssignedFields(extraction, definition, receivers.instance);
    }),
  );
}

function visitClassDeclaration(extraction: TypeScriptExtraction, node: Node): void {
  const statement = extraction.getEnclosingStatement(node);
  const definition = defineClass(extraction, node, {
    name: extraction.tree.field(node, 'name'),
    node: statement,
    flags: statement === node ? 0 : DefinitionFlag.Public,
  });
  extraction.bindDefinition(definition);
  visitClass(extraction, definition, node);
}

export const classHandlers: NodeHandlers<TypeScriptExtraction> = {
  class_declaration: visitClassDeclaration,
  abstract_class_declaration: visitClassDeclaration,
  class(extraction, node) {
    const name = extraction.tree.field(node, 'name');
    const definition = defineClass(
      extraction,
      node,
      name
        ? { name, node, flags: DefinitionFlag.Local }
        : { name: node, text: 'class', node, flags: DefinitionFlag.Local | DefinitionFlag.Hidden },
    );
    visitClass(extraction, definition, node);
    return extraction.terms.definition(definition);
  },
  decorator(extraction, node) {
    const expression = extraction.tree.first(node);
    if (extraction.tree.kind(expression) === 'identifier') extraction.readIdentifier(expression, 'decorator');
    else extraction.visit(expression);
  },
};
