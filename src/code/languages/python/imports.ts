/** Handlers for `import` statements, and for the special lists `__all__` and `pytest_plugins`. */

import { getOrAdd } from '../../../util/collections.js';
import type { NodeHandlers } from '../../facts/extractor.js';
import type { ImportKind } from '../../facts/facts.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { PythonExtraction } from './extraction.js';
import { PLUGIN_MEMBER } from './fixture-lookup.js';

function getImportKind(extraction: PythonExtraction): ImportKind {
  return extraction.isTypeOnly ? 'type' : extraction.scopes.isInFunction ? 'lazy' : 'static';
}

function getDottedName(extraction: PythonExtraction, node: Node): string {
  return extraction.tree.text(node).replace(/[\s\\]/g, '');
}

function visitImportStatement(extraction: PythonExtraction, node: Node): void {
  const { tree } = extraction;
  for (const nameNode of tree.children(node)) {
    const alias = tree.field(nameNode, 'alias');
    const specifier = getDottedName(extraction, alias ? tree.first(nameNode) : nameNode);
    const module = extraction.addImport(specifier, nameNode, getImportKind(extraction));
    const topLevelName = specifier.split('.', 1)[0]!;
    if (alias !== NONE || topLevelName === specifier)
      extraction.bindName(alias ? tree.text(alias) : topLevelName, module);
    else
      extraction.bindName(
        topLevelName,
        getOrAdd(extraction.impliedImports, topLevelName, () =>
          extraction.addImport(topLevelName, nameNode, 'implied', specifier),
        ),
      );
  }
}

function visitImportFromStatement(extraction: PythonExtraction, node: Node): void {
  const { tree } = extraction;
  const module = extraction.addImport(getDottedName(extraction, tree.first(node)), node, getImportKind(extraction));
  const nameNodes = tree.fields(node, 'name');
  const names = nameNodes.map((nameNode) => tree.text(tree.field(nameNode, 'name') || nameNode));
  extraction.imports.at(-1)!.names = nameNodes.length > 0 ? names : ['*'];
  // A later wildcard import shadows an earlier wildcard import.
  if (nameNodes.length === 0) extraction.scopes.tables[0]!.wildcards.unshift(module);
  for (const [index, nameNode] of nameNodes.entries())
    extraction.bindName(
      tree.text(tree.field(nameNode, 'alias') || nameNode),
      extraction.terms.member(module, names[index]!),
    );
}

/** Returns the module that `import_module(name, package)` loads, or undefined if it is computed. */
export function getImportModuleSpecifier(extraction: PythonExtraction, args: Node[]): string | undefined {
  const { tree } = extraction;
  const [nameNode = NONE, packageNode = NONE] = args.map((argument) =>
    tree.kind(argument) === 'keyword_argument' ? tree.field(argument, 'value') : argument,
  );
  const name = extraction.getLiteralText(nameNode);
  if (!name?.startsWith('.') || tree.text(packageNode) === '__package__') return name;
  const segments = extraction.getLiteralText(packageNode)?.split('.');
  const relativeName = name.replace(/^\.+/, '');
  const parentCount = name.length - relativeName.length - 1;
  if (!segments || parentCount >= segments.length) return undefined;
  return [...segments.slice(0, segments.length - parentCount), relativeName].filter(Boolean).join('.');
}

/** Records a module-level assignment of `value` to `__all__` or `pytest_plugins`, or an append if `isAppend` is set. */
export function recordSpecialList(extraction: PythonExtraction, target: Node, value: Node, isAppend: boolean): void {
  const { tree } = extraction;
  const listName = tree.text(target);
  if (extraction.frame.kind !== 'module' || (listName !== '__all__' && listName !== 'pytest_plugins')) return;
  const isSequence = /^(?:list|tuple|expression_list)$/.test(tree.kind(value));
  const items = (isSequence ? tree.children(value) : [value]).map((item) => extraction.getLiteralText(item));
  const names = items.filter((item) => item !== undefined);
  if (listName === 'pytest_plugins')
    for (const name of names) extraction.addImport(name, value, 'implied', PLUGIN_MEMBER);
  // A computed list may contain any name.
  else if (names.length < items.length) extraction.wildcardNames = undefined;
  else extraction.wildcardNames = isAppend ? extraction.wildcardNames?.concat(names) : names;
}

export const importHandlers: NodeHandlers<PythonExtraction> = {
  import_statement: visitImportStatement,
  import_from_statement: visitImportFromStatement,
  future_import_statement() {},
};
