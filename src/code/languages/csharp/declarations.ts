/** Handlers for type declarations, fields and properties. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag, type DefinitionKind } from '../../facts/facts.js';
import { UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { StaticExtraction } from '../shared/static-extraction.js';
import { visitCall } from './calls.js';
import { declareParameters, visitFunctionBody } from './functions.js';
import { addDefinitionWithModifiers, visitAttributes } from './modifiers.js';
import { declareTypeParameters, getLastSegment, getSimpleName, resolveDeclaredType, resolveType } from './types.js';

/** A primary constructor is defined as a synthetic member. A record's parameters also define properties. */
function visitPrimaryConstructor(extraction: StaticExtraction, node: Node, list: Node): void {
  const { tree, terms } = extraction;
  const [name, isRecord] = [tree.field(node, 'name'), tree.kind(node) === 'record_declaration'];
  const shape = isRecord
    ? extraction.scopes.runInBlock(() => declareParameters(extraction, list))
    : declareParameters(extraction, list);
  extraction.defineSynthetic('constructor', name, tree.text(name), terms.function({ ...shape, returns: UNKNOWN }));
  for (const parameter of isRecord ? tree.children(list).filter((child) => tree.kind(child) === 'parameter') : []) {
    const name = tree.field(parameter, 'name');
    const signature = extraction.getHeaderText(parameter, tree.next(name));
    const definition = extraction.define({
      kind: 'property',
      name,
      node: parameter,
      flags: DefinitionFlag.Public | DefinitionFlag.ExternallyInvoked,
      signature,
    });
    extraction.definitions[definition]!.value = resolveDeclaredType(extraction, parameter);
  }
}

/**
 * Binds only file-local and global-namespace types. Other types are resolved through their namespace, which merges
 * partial declarations.
 */
function bindDefinitionInFile(extraction: StaticExtraction, definition: number): void {
  const { name, flags, parent } = extraction.definitions[definition]!;
  if (
    parent < 0 &&
    (flags & DefinitionFlag.Private || (extraction.namespace === '' && !(flags & DefinitionFlag.Partial)))
  )
    extraction.scopes.bind(name, extraction.terms.definition(definition), extraction.scopes.moduleScope);
}

function createTypeHandler(kind: DefinitionKind) {
  return (extraction: StaticExtraction, node: Node): void => {
    const { tree, terms } = extraction;
    const [name, body, list] = [
      tree.field(node, 'name'),
      tree.field(node, 'body'),
      tree.childOfKind(node, 'parameter_list'),
    ];
    const definition = addDefinitionWithModifiers(
      extraction,
      { kind, name, node, flags: kind === 'enum' || kind === 'struct' ? DefinitionFlag.Final : 0 },
      body,
    );
    const fact = extraction.definitions[definition]!;
    bindDefinitionInFile(extraction, definition);
    const baseNodes = tree
      .children(tree.childOfKind(node, 'base_list'))
      .flatMap((base) => (tree.kind(base) === 'primary_constructor_base_type' ? tree.children(base) : base));
    // Frameworks discover classes by scanning assemblies for subtypes.
    if (kind === 'class' && baseNodes.length > 0) fact.flags |= DefinitionFlag.ExternallyInvoked;
    const args = baseNodes.find((child) => tree.kind(child) === 'argument_list');
    const visitHeader = () => ({
      typeParameters: declareTypeParameters(extraction, node),
      bases:
        kind === 'enum'
          ? [terms.stubInstance('Enum')]
          : baseNodes
              .filter((child) => child !== args)
              .map((base) => extraction.visitBase(base, () => resolveType(extraction, base))),
    });
    extraction.visitType(definition, visitHeader, () => {
      // Each partial declaration extends the first declaration, to which the type's name resolves.
      if (fact.flags & DefinitionFlag.Partial)
        extraction.addReference(
          'extend',
          terms.globalType(fact.name, fact.parent, tree.children(tree.childOfKind(node, 'type_parameter_list')).length),
          name,
        );
      visitAttributes(extraction, node);
      if (list !== NONE) visitPrimaryConstructor(extraction, node, list);
      if (args)
        visitCall(extraction, args, getSimpleName(extraction, getLastSegment(extraction, baseNodes[0]!)), (values) =>
          terms.construct(terms.classOf(extraction.firstBase), values),
        );
      extraction.visitChildren(body);
    });
  };
}

function visitDelegate(extraction: StaticExtraction, node: Node): void {
  const { tree, terms } = extraction;
  const definition = addDefinitionWithModifiers(
    extraction,
    { kind: 'type', name: tree.field(node, 'name'), node },
    NONE,
  );
  const fact = extraction.definitions[definition]!;
  bindDefinitionInFile(extraction, definition);
  extraction.visitInside(definition, () =>
    extraction.scopes.runInBlock(() => {
      fact.typeParameters = terms.list(declareTypeParameters(extraction, node));
      fact.value = terms.function({
        ...declareParameters(extraction, tree.field(node, 'parameters')),
        returns: resolveDeclaredType(extraction, node),
      });
    }),
  );
}

function visitField(extraction: StaticExtraction, node: Node): void {
  const { tree } = extraction;
  const variables = tree.childOfKind(node, 'variable_declaration');
  const declarators = tree.children(variables).slice(1);
  const prefix = extraction.getHeaderText(node, declarators[0]);
  for (const declarator of declarators) {
    const name = tree.field(declarator, 'name');
    const definition = addDefinitionWithModifiers(
      extraction,
      { kind: 'field', name, node, signature: prefix + tree.text(name) },
      NONE,
    );
    extraction.definitions[definition]!.value = extraction.visitInside(definition, () => {
      visitAttributes(extraction, node);
      const type = resolveDeclaredType(extraction, variables);
      extraction.visitExpecting(tree.next(name), type);
      return type;
    });
  }
}

function visitProperty(extraction: StaticExtraction, node: Node): void {
  const { tree } = extraction;
  const [name, accessors, value] = [tree.field(node, 'name'), tree.field(node, 'accessors'), tree.field(node, 'value')];
  const definition = addDefinitionWithModifiers(extraction, { kind: 'property', name, node }, accessors || value);
  extraction.definitions[definition]!.value = extraction.visitInside(definition, () =>
    extraction.scopes.runInFunction(() => {
      visitAttributes(extraction, node);
      const type = resolveDeclaredType(extraction, node);
      extraction.scopes.declare('value', type);
      for (const accessor of tree.children(accessors))
        visitFunctionBody(extraction, tree.field(accessor, 'body'), type);
      visitFunctionBody(extraction, value, type);
      return type;
    }),
  );
}

export const declarationHandlers: NodeHandlers<StaticExtraction> = {
  class_declaration: createTypeHandler('class'),
  record_declaration: createTypeHandler('class'),
  struct_declaration: createTypeHandler('struct'),
  interface_declaration: createTypeHandler('interface'),
  enum_declaration: createTypeHandler('enum'),
  delegate_declaration: visitDelegate,
  field_declaration: visitField,
  event_field_declaration: visitField,
  property_declaration: visitProperty,
  event_declaration: visitProperty,
  enum_member_declaration(extraction, node) {
    const name = extraction.tree.field(node, 'name');
    const definition = extraction.define({
      kind: 'variant',
      name,
      node,
      flags: DefinitionFlag.Public | DefinitionFlag.Static,
      signature: extraction.tree.text(name),
    });
    extraction.definitions[definition]!.value = extraction.self;
    extraction.visitInside(definition, () => extraction.visitField(node, 'value'));
  },
};
