/** Handlers for structs, interfaces, other named types and aliases. */
import { extractFirstSentence, getDocSummary } from '../../facts/doc-comments.js';
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { EXTERNAL, type Term } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { type GoExtraction, getVisibilityFlags } from './extraction.js';
import { visitFunction } from './functions.js';
import { declareTypeParameters, getTypeName, visitNamedType } from './types.js';

/** Returns the summary of the comment that precedes `field`, or else of the trailing comment on the same line. */
function getFieldDocSummary(extraction: GoExtraction, field: Node): string {
  const { tree } = extraction;
  const next = tree.getSubtreeEnd(field);
  const isTrailing =
    next < tree.getSubtreeEnd(tree.parent(field)) && tree.isComment(next) && tree.line(next) === tree.line(field);
  return (
    getDocSummary(tree, field) ||
    (isTrailing ? extractFirstSentence(tree.text(next).replace(/^\/[/*]|\*\/$/g, '')) : '')
  );
}

/** Defines the fields, and returns the embedded types, whose members are promoted. */
function defineFields(extraction: GoExtraction, struct: Node): Term[] {
  const { tree } = extraction;
  const embedded: Term[] = [];
  for (const node of tree.children(tree.first(struct))) {
    const names = tree.fields(node, 'name');
    const typeNode = tree.field(node, 'type');
    const tag = tree.field(node, 'tag');
    if (typeNode === NONE) continue;
    const isEmbedded = names.length === 0;
    const type = isEmbedded ? visitNamedType(extraction, typeNode, 'inherit') : extraction.visit(typeNode);
    if (isEmbedded) embedded.push(type);
    for (const name of isEmbedded ? [getTypeName(extraction, typeNode)] : names) {
      const text = tree.text(name);
      if (text === '_') continue;
      const field = extraction.define({
        kind: 'field',
        name,
        node,
        // A tagged field is read by reflection, and an embedded field is used through its promoted members.
        flags: getVisibilityFlags(text) | (tag !== NONE || isEmbedded ? DefinitionFlag.ExternallyInvoked : 0),
        signature: isEmbedded ? extraction.getHeaderText(node, tag) : `${text} ${extraction.getHeaderText(typeNode)}`,
        docSummary: getFieldDocSummary(extraction, node),
      });
      extraction.definitions[field]!.value = type;
    }
  }
  return embedded;
}

/** Defines the methods, and returns the embedded interfaces. */
function defineMethods(extraction: GoExtraction, body: Node): Term[] {
  const { tree } = extraction;
  const embedded: Term[] = [];
  for (const node of tree.children(body)) {
    const name = tree.field(node, 'name');
    if (name !== NONE) {
      const flags = getVisibilityFlags(tree.text(name)) | DefinitionFlag.Abstract;
      const method = extraction.define({
        kind: 'method',
        name,
        node,
        flags,
        signature: extraction.getHeaderText(node),
      });
      extraction.definitions[method]!.value = extraction.visitInside(method, () => visitFunction(extraction, node));
    } else if (tree.children(node).length === 1) embedded.push(visitNamedType(extraction, tree.first(node), 'inherit'));
    else extraction.visit(node);
  }
  return embedded;
}

function visitTypeSpec(extraction: GoExtraction, node: Node): void {
  const { tree, terms } = extraction;
  const name = tree.first(node);
  const type = tree.field(node, 'type');
  const kind =
    tree.kind(type) === 'struct_type' ? 'struct' : tree.kind(type) === 'interface_type' ? 'interface' : 'type';
  const definition = extraction.define({
    kind,
    name,
    node: extraction.getDocumentedNode(node),
    flags: getVisibilityFlags(tree.text(name)),
    signature:
      kind === 'type'
        ? `type ${extraction.getHeaderText(node)}`
        : `type ${extraction.getHeaderText(node, type)} ${kind}`,
  });
  const fact = extraction.definitions[definition]!;
  extraction.bindDefinition(definition);
  extraction.visitInside(definition, () =>
    extraction.scopes.runInBlock(() => {
      fact.typeParameters = terms.list(declareTypeParameters(extraction, node));
      if (kind !== 'type')
        fact.bases = terms.list((kind === 'struct' ? defineFields : defineMethods)(extraction, type));
      else if (tree.kind(node) === 'type_alias') fact.value = extraction.visit(type) || EXTERNAL;
      else fact.bases = terms.list([extraction.visit(type)]);
    }),
  );
}

export const typeDeclarationHandlers: NodeHandlers<GoExtraction> = {
  type_spec: visitTypeSpec,
  type_alias: visitTypeSpec,
  // An anonymous interface still declares methods that calls resolve to.
  interface_type(extraction, node) {
    if (extraction.tree.first(node) === NONE) return EXTERNAL;
    const flags = DefinitionFlag.Hidden | DefinitionFlag.Local;
    const definition = extraction.define({
      kind: 'interface',
      name: node,
      text: 'interface',
      node,
      flags,
      docSummary: '',
    });
    extraction.definitions[definition]!.bases = extraction.terms.list(
      extraction.visitInside(definition, () => defineMethods(extraction, node)),
    );
    return extraction.terms.instance(extraction.terms.definition(definition));
  },
};
