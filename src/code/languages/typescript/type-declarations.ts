/** Handlers for interfaces, type aliases, enums, namespaces and object types. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag, type DefinitionKind } from '../../facts/facts.js';
import { EXTERNAL, type Term, UNKNOWN } from '../../facts/terms.js';
import type { Node } from '../../syntax/syntax-tree.js';
import { defineMethod } from './classes.js';
import { CALL_SIGNATURE, INDEX_SIGNATURE, type TypeScriptExtraction } from './extraction.js';
import { declareTypeParameters, visitFunction } from './functions.js';
import { defineIndexSignature, visitBase, visitIndexSignature } from './types.js';

/** Defines and binds a type, and calls `visitBody` with its type parameters in scope. */
function declareType(
  extraction: TypeScriptExtraction,
  kind: DefinitionKind,
  node: Node,
  visitBody: (definition: number, typeParameters: Term[]) => void,
): void {
  const { tree } = extraction;
  const statement = extraction.getEnclosingStatement(
    tree.kind(tree.parent(node)) === 'expression_statement' ? tree.parent(node) : node,
  );
  const name = tree.field(node, 'name');
  // Inside `declare global` or `declare module`, a type declaration augments a type that is declared elsewhere.
  const isAugmentation = /^(module|ambient_declaration)$/.test(tree.kind(tree.parent(tree.parent(statement))));
  const flags =
    (tree.kind(statement).match(/^(export|ambient)/) ? DefinitionFlag.Public : 0) |
    (isAugmentation ? DefinitionFlag.ExternallyInvoked : 0);
  const definition = extraction.define({
    kind,
    name,
    text: extraction.getPropertyName(name),
    node: statement,
    flags,
    signature: extraction.getHeaderText(node, tree.field(node, 'body')),
  });
  extraction.bindDefinition(definition);
  extraction.visitInside(definition, () =>
    extraction.scopes.runInBlock(() => {
      const typeParameters = declareTypeParameters(extraction, node);
      extraction.definitions[definition]!.typeParameters = extraction.terms.list(typeParameters);
      visitBody(definition, typeParameters);
    }),
  );
}

function visitInterfaceMember(extraction: TypeScriptExtraction, member: Node): void {
  const { tree } = extraction;
  const kind = tree.kind(member);
  if (kind === 'method_signature')
    defineMethod(extraction, member, DefinitionFlag.Public, { receiver: extraction.receiver });
  else if (kind === 'index_signature') defineIndexSignature(extraction, member);
  else if (kind === 'call_signature') {
    const value = visitFunction(extraction, member, { receiver: extraction.receiver });
    extraction.definitions[
      extraction.define({
        kind: 'method',
        name: member,
        text: CALL_SIGNATURE,
        node: member,
        flags: DefinitionFlag.Hidden | DefinitionFlag.Abstract,
      })
    ]!.value = value;
  } else if (kind === 'property_signature') {
    const name = tree.field(member, 'name');
    const field = extraction.define({
      kind: 'field',
      name,
      text: extraction.getPropertyName(name),
      node: member,
      flags: DefinitionFlag.Public,
      signature: extraction.getHeaderText(member),
    });
    extraction.definitions[field]!.value = extraction.visitInside(field, () => extraction.visitField(member, 'type'));
  } else visitFunction(extraction, member);
}

function visitObjectType(extraction: TypeScriptExtraction, node: Node): Term {
  const { tree, terms } = extraction;
  const entries: [string, Term][] = [];
  let constructorType = UNKNOWN;
  for (const member of tree.children(node)) {
    const kind = tree.kind(member);
    const name = extraction.getPropertyName(tree.field(member, 'name'));
    if (kind === 'method_signature') entries.push([name, terms.definition(defineMethod(extraction, member, 0, {}))]);
    else if (kind === 'property_signature') entries.push([name, extraction.visitField(member, 'type')]);
    else if (kind === 'index_signature') entries.push([INDEX_SIGNATURE, visitIndexSignature(extraction, member)]);
    else if (kind === 'call_signature') entries.push([CALL_SIGNATURE, visitFunction(extraction, member)]);
    else constructorType = terms.classOf(terms.call(visitFunction(extraction, member)));
  }
  return constructorType || terms.record(entries);
}

function visitNamespace(extraction: TypeScriptExtraction, node: Node): void {
  const body = extraction.tree.field(node, 'body');
  if (extraction.getStringValue(extraction.tree.field(node, 'name')) === undefined)
    declareType(extraction, 'namespace', node, () => extraction.visit(body));
  else extraction.scopes.runInBlock(() => extraction.visit(body));
}

export const typeDeclarationHandlers: NodeHandlers<TypeScriptExtraction> = {
  interface_declaration(extraction, node) {
    const { tree, terms } = extraction;
    declareType(extraction, 'interface', node, (definition, typeParameters) => {
      const bases = tree
        .children(tree.childOfKind(node, 'extends_type_clause'))
        .map((base) => visitBase(extraction, base));
      extraction.definitions[definition]!.bases = terms.list(bases);
      extraction.runWithReceiver(
        { value: terms.self(terms.instance(terms.definition(definition), typeParameters)) },
        () => {
          for (const member of tree.children(tree.field(node, 'body'))) visitInterfaceMember(extraction, member);
        },
      );
    });
  },
  type_alias_declaration(extraction, node) {
    declareType(extraction, 'type', node, (definition) => {
      // An alias must have a value term, even if its type is unknown.
      extraction.definitions[definition]!.value =
        extraction.visitField(node, 'value') || extraction.terms.reserveTerm();
    });
  },
  enum_declaration(extraction, node) {
    declareType(extraction, 'enum', node, () => {
      for (const member of extraction.tree.children(extraction.tree.field(node, 'body'))) {
        const name = extraction.tree.field(member, 'name') || member;
        const variant = extraction.define({
          kind: 'variant',
          name,
          text: extraction.getPropertyName(name),
          node: member,
          flags: DefinitionFlag.Public | DefinitionFlag.Static,
          signature: extraction.tree.text(name),
        });
        extraction.definitions[variant]!.value = EXTERNAL;
        extraction.visitField(member, 'value');
      }
    });
  },
  internal_module: visitNamespace,
  module: visitNamespace,
  object_type: visitObjectType,
};
