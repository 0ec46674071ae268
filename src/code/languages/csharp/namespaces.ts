/** Handlers for namespace declarations and using directives. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { NONE, type Node, ROOT } from '../../syntax/syntax-tree.js';
import type { StaticExtraction } from '../shared/static-extraction.js';
import { GLOBAL_USING_PREFIX } from './module-resolution.js';

const normalizeQualifiedName = (text: string) => text.replace(/\s|global::/g, '');

/**
 * Whether the namespace `node` contains all of the file's declarations. It is then recorded as the file's namespace,
 * not as a definition.
 */
function isFileNamespace({ tree }: StaticExtraction, node: Node): boolean {
  const listDeclarations = (parent: Node) =>
    tree.children(parent).filter((child) => tree.kind(child).endsWith('_declaration'));
  const hasInner = tree.childOfKind(tree.field(node, 'body'), 'namespace_declaration') !== NONE;
  return (
    !hasInner &&
    tree.kind(tree.parent(node)) !== 'declaration_list' &&
    listDeclarations(ROOT).every((child) => child === node)
  );
}

function openNamespaces(extraction: StaticExtraction, node: Node, [text, ...inner]: string[]): void {
  if (text === undefined) {
    extraction.visitChildren(extraction.tree.field(node, 'body'));
    return;
  }
  const definition = extraction.define({
    kind: 'namespace',
    name: extraction.tree.field(node, 'name'),
    text,
    node,
    flags: DefinitionFlag.Public,
    signature: `namespace ${text}`,
  });
  extraction.visitInside(definition, () => openNamespaces(extraction, node, inner));
}

function visitUsingDirective(extraction: StaticExtraction, node: Node): void {
  const { tree, terms, scopes } = extraction;
  const [alias, target] = [tree.field(node, 'name'), tree.children(node).at(-1)!];
  const [keywords, name] = [tree.tokens(node), normalizeQualifiedName(tree.text(target))];
  const prefix = /\bglobal\b/.test(keywords) ? GLOBAL_USING_PREFIX : '';
  const { wildcards } = scopes.moduleScope.table!;
  if (alias === NONE && !/\bstatic\b/.test(keywords)) {
    wildcards.push(extraction.addImport(prefix + name, node));
    return;
  }
  const [, qualifier = '', member = ''] = /^(?:([\w.]+)\.)?(\w*)/.exec(name)!;
  const imported = extraction.addImport(
    alias === NONE ? prefix + qualifier : qualifier,
    node,
    qualifier ? 'static' : 'implied',
    member,
  );
  const resolved = /^[\w.]+\.\w+$/.test(name) ? terms.memberType(imported, member) : extraction.visit(target);
  if (alias === NONE) wildcards.push(resolved);
  else scopes.bind(tree.text(alias), resolved, scopes.moduleScope);
}

export const namespaceHandlers: NodeHandlers<StaticExtraction> = {
  using_directive: visitUsingDirective,
  file_scoped_namespace_declaration(extraction, node) {
    extraction.namespace = normalizeQualifiedName(extraction.tree.text(extraction.tree.field(node, 'name')));
  },
  namespace_declaration(extraction, node) {
    const name = normalizeQualifiedName(extraction.tree.text(extraction.tree.field(node, 'name')));
    if (isFileNamespace(extraction, node)) extraction.namespace = name;
    openNamespaces(extraction, node, extraction.namespace === name && extraction.owner < 0 ? [] : name.split('.'));
  },
};
