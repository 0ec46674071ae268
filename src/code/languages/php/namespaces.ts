/** Handlers for namespaces, `use` declarations and includes. */
import { getFileDocSummary } from '../../facts/doc-comments.js';
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { PhpExtraction } from './extraction.js';

const CURRENT_DIRECTORY_EXPRESSION = /^(?:__DIR__|dirname\((?:__FILE__|(__DIR__)(?:,\s*(\d))?)\))$/;

const toDottedName = (rawName: string) => rawName.replace(/^\\/, '').replaceAll('\\', '.');

function visitProgram(extraction: PhpExtraction, node: Node): void {
  const { tree, scopes } = extraction;
  const hasMultipleNamespaces =
    tree.children(node).filter((child) => tree.kind(child) === 'namespace_definition').length > 1;
  scopes.runInBlock(() => {
    extraction.locals = scopes.current;
    for (let child = node + 1; child < tree.getSubtreeEnd(node); child = tree.getSubtreeEnd(child)) {
      if (tree.kind(child) !== 'namespace_definition') {
        extraction.visit(child);
        continue;
      }
      const name = tree.field(child, 'name');
      extraction.currentNamespace = toDottedName(tree.text(name));
      extraction.aliases.clear();
      extraction.owner = -1;
      if (!hasMultipleNamespaces) extraction.namespace = extraction.currentNamespace;
      else if (name !== NONE)
        extraction.owner = extraction.define({
          kind: 'namespace',
          name,
          text: extraction.currentNamespace,
          node: child,
          flags: DefinitionFlag.Public,
          signature: `namespace ${tree.text(name)}`,
        });
      extraction.visitField(child, 'body');
    }
  });
  extraction.docSummary = getFileDocSummary(
    tree,
    (statement) => /^(namespace|declare)_/.test(tree.kind(statement)),
    tree.getSubtreeEnd(tree.first(node)),
  );
}

function visitUseDeclaration(extraction: PhpExtraction, node: Node): void {
  const { tree } = extraction;
  const group = tree.field(node, 'body');
  const prefix = group ? `${tree.text(tree.childOfKind(node, 'namespace_name'))}\\` : '';
  const getImportKind = (part: Node) => /^(?:use\s+)?(function|const)\s/i.exec(tree.text(part))?.[1];
  for (const clause of tree.children(group || node)) {
    if (tree.kind(clause) !== 'namespace_use_clause') continue;
    const fullName = toDottedName(
      prefix + tree.text(tree.children(clause).find((part) => extraction.isName(part)) ?? NONE),
    );
    const dot = fullName.lastIndexOf('.');
    const alias = (tree.text(tree.field(clause, 'alias')) || fullName.slice(dot + 1)).toLowerCase();
    const kind = getImportKind(clause) ?? getImportKind(node);
    extraction.aliases.set(kind ? `${kind} ${alias}` : alias, fullName);
    extraction.addImport(fullName.slice(0, Math.max(dot, 0)), clause, 'static', fullName.slice(dot + 1));
  }
}

function visitInclude(extraction: PhpExtraction, node: Node): void {
  const { tree } = extraction;
  let path = tree.first(node);
  if (tree.kind(path) === 'parenthesized_expression') path = tree.first(path);
  const [baseDirectory, isParentDirectory, levels = '1'] =
    CURRENT_DIRECTORY_EXPRESSION.exec(tree.text(tree.field(path, 'left'))) ?? [];
  const specifier = extraction.getStringValue(baseDirectory ? tree.field(path, 'right') : path);
  if (specifier === undefined) extraction.visit(path);
  else
    extraction.addImport(
      baseDirectory ? `.${isParentDirectory ? '/..'.repeat(Number(levels)) : ''}${specifier}` : specifier,
      node,
      extraction.scopes.isInFunction ? 'lazy' : 'static',
    );
}

export const namespaceHandlers: NodeHandlers<PhpExtraction> = {
  program: visitProgram,
  namespace_use_declaration: visitUseDeclaration,
  require_expression: visitInclude,
  require_once_expression: visitInclude,
  include_expression: visitInclude,
  include_once_expression: visitInclude,
};
