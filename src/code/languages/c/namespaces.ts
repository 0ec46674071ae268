/** Handlers for namespaces, templates, typedefs, aliases and using declarations. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { declareForward, getTypeVisibility, isRecord } from './classes.js';
import { applyDeclaratorLayers, readDeclarator, visitTypedDeclaration } from './declarators.js';
import type { CExtraction } from './extraction.js';
import { getNameText, resolveName, splitName, visitScopes } from './names.js';

function listNamespaceSegments({ tree }: CExtraction, name: Node): Node[] {
  const segments: Node[] = [];
  for (let node = name; node < tree.getSubtreeEnd(name); node++)
    if (tree.kind(node) === 'namespace_identifier') segments.push(node);
  return segments;
}

/** The members of an unnamed or inline namespace are defined in the enclosing namespace. */
function visitNamespace(extraction: CExtraction, node: Node): void {
  const { tree, visibility, owner, context } = extraction;
  const name = tree.field(node, 'name');
  if (name === NONE && !extraction.isHeader) extraction.visibility = DefinitionFlag.Private;
  for (const segment of tree.source.startsWith('inline', tree.start(node))
    ? []
    : listNamespaceSegments(extraction, name)) {
    const signature = `namespace ${extraction.getOriginalText(segment)}`;
    extraction.owner = extraction.addDefinition({
      kind: 'namespace',
      name: segment,
      node,
      flags: extraction.visibility,
      signature,
      docSummary: '',
    });
    extraction.context = extraction.owner;
  }
  extraction.visitChildren(tree.field(node, 'body'));
  extraction.directives.readUntil(tree.end(node));
  [extraction.visibility, extraction.owner, extraction.context] = [visibility, owner, context];
}

function declareTemplateParameter(extraction: CExtraction, node: Node): Term {
  const { tree } = extraction;
  const parameterNode =
    tree.kind(node) === 'template_template_parameter_declaration' ? tree.children(node).at(-1)! : node;
  const isType = tree.kind(parameterNode).includes('type_parameter');
  const name = isType
    ? tree.childOfKind(parameterNode, 'type_identifier')
    : visitTypedDeclaration(extraction, parameterNode).name;
  const term = extraction.terms.typeParameter(
    tree.text(name),
    UNKNOWN,
    extraction.visitField(parameterNode, 'default_type'),
  );
  extraction.declareLocal(name, term);
  return term;
}

function visitTemplate(extraction: CExtraction, node: Node): void {
  const { tree } = extraction;
  extraction.scopes.runInBlock(() => {
    extraction.templateParameters = tree
      .children(tree.field(node, 'parameters'))
      .map((parameter) => declareTemplateParameter(extraction, parameter));
    extraction.visit(tree.children(node).at(-1)!);
    extraction.templateParameters = [];
  });
}

function defineAlias(extraction: CExtraction, node: Node, name: Node, signature: string, visitType: () => Term): void {
  const typeParameters = extraction.terms.list(extraction.takeTemplateParameters());
  const definition = extraction.addDefinition({
    kind: 'type',
    name,
    node,
    flags: getTypeVisibility(extraction),
    signature,
  });
  // A type definition without a `value` is not treated as an alias, so an unknown target type is stored as a
  // placeholder term.
  const value = extraction.visitInside(definition, visitType) || extraction.terms.reserveTerm();
  Object.assign(extraction.definitions[definition]!, { value, typeParameters });
}

function visitTypedef(extraction: CExtraction, node: Node): void {
  const { tree } = extraction;
  const typeNode = tree.field(node, 'type');
  const [body, tag] = isRecord(extraction, typeNode)
    ? [tree.field(typeNode, 'body'), tree.field(typeNode, 'name')]
    : [NONE, NONE];
  const record = body === NONE ? undefined : extraction.visit(typeNode);
  for (const [index, declaratorNode] of tree.fields(node, 'declarator').entries()) {
    const { name, function: functionDeclarator, layers } = readDeclarator(extraction, declaratorNode);
    const signature =
      extraction.getHeaderText(node, body || tree.field(node, 'declarator')) + extraction.getHeaderText(declaratorNode);
    const isRecordName =
      tag === NONE
        ? body !== NONE && index === 0
        : extraction.getOriginalText(tag) === extraction.getOriginalText(name);
    if (!isRecordName)
      defineAlias(extraction, node, name, signature, () =>
        applyDeclaratorLayers(
          extraction,
          record ?? extraction.visit(typeNode),
          typeNode,
          functionDeclarator ? [...layers, functionDeclarator] : layers,
        ),
      );
    else if (body === NONE) declareForward(extraction, node, name, getTypeVisibility(extraction), signature);
  }
}

function bindAlias(extraction: CExtraction, name: string, node: Node, target: Term): void {
  if (extraction.scopes.isInFunction) extraction.scopes.bind(name, target);
  else if (!extraction.isInClass) extraction.addHidden(name, node, target);
}

function visitUsingDeclaration(extraction: CExtraction, node: Node): void {
  const name = splitName(extraction, extraction.tree.first(node));
  if (/\b(namespace|enum)\b/.test(extraction.tree.tokens(node)))
    extraction.scopes.moduleScope.table!.wildcards.push(visitScopes(extraction, [...name.scopes, name.token])!);
  else bindAlias(extraction, getNameText(extraction, name.token), node, resolveName(extraction, name));
}

export const namespaceHandlers: NodeHandlers<CExtraction> = {
  namespace_definition: visitNamespace,
  namespace_alias_definition(extraction, node) {
    const name = extraction.tree.field(node, 'name');
    bindAlias(
      extraction,
      extraction.getOriginalText(name),
      node,
      visitScopes(extraction, listNamespaceSegments(extraction, extraction.tree.next(name))) ?? UNKNOWN,
    );
  },
  using_declaration: visitUsingDeclaration,
  template_declaration: visitTemplate,
  template_instantiation: (extraction, node) => void extraction.visitField(node, 'type'),
  type_definition: visitTypedef,
  alias_declaration: (extraction, node) =>
    defineAlias(extraction, node, extraction.tree.field(node, 'name'), extraction.getSignature(node), () =>
      extraction.visitField(node, 'type'),
    ),
  concept_definition(extraction, node) {
    const name = extraction.tree.field(node, 'name');
    defineAlias(extraction, node, name, extraction.getSignature(node, extraction.tree.next(name)), () => {
      extraction.visit(extraction.tree.next(name));
      return UNKNOWN;
    });
  },
};
