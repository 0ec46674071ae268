/** Handlers for `export` statements. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { type Term, TermOp, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { addExport } from './commonjs.js';
import { EXPORT_ASSIGNMENT, type TypeScriptExtraction } from './extraction.js';
import { addStatementImport, getImportedValue } from './imports.js';
import { defineValue, isDefinable } from './named-values.js';
import { visitObject } from './objects.js';
import { listBoundNames } from './patterns.js';

function markIdentifierExported(extraction: TypeScriptExtraction, node: Node): void {
  if (/^(shorthand_property_)?identifier$/.test(extraction.tree.kind(node)))
    extraction.exportedNames.add(extraction.tree.text(node));
}

/** Visits an `expression` that is exported as `exportName`. It becomes a definition unless it is an alias. */
export function visitExportedExpression(
  extraction: TypeScriptExtraction,
  exportName: string,
  token: Node,
  statement: Node,
  expression: Node,
): Term {
  const { tree, terms } = extraction;
  const value = extraction.unwrap(expression);
  const isDefaultExport = exportName === EXPORT_ASSIGNMENT || exportName === 'default';
  const declaredName = isDefaultExport && isDefinable(extraction, value) ? tree.field(value, 'name') : NONE;
  const text = declaredName ? tree.text(declaredName) : isDefaultExport ? 'default' : exportName;
  const declaration = { name: declaredName || token, text, node: statement, flags: DefinitionFlag.Public, parent: -1 };
  if (isDefinable(extraction, value)) {
    return terms.definition(
      defineValue(
        extraction,
        value,
        { ...declaration, kind: 'function' },
        isDefaultExport ? {} : { receiver: { value: getSelfModule(extraction, token) } },
      ),
    );
  }
  markIdentifierExported(extraction, value);
  if (exportName === EXPORT_ASSIGNMENT && tree.kind(value) === 'object') {
    for (const property of tree.children(value))
      markIdentifierExported(extraction, tree.field(property, 'value') || property);
    return visitObject(extraction, value, UNKNOWN, { parent: -1, flags: DefinitionFlag.Public });
  }
  const isAlias =
    /^(identifier|(member|assignment)_expression)$/.test(tree.kind(value)) ||
    tree.text(tree.field(value, 'function')) === 'require';
  if (isAlias) {
    const term = extraction.visit(expression);
    if (terms.getOp(term) !== TermOp.Definition || isDefaultExport) return term;
    // An alias of a function, as in `exports.a = exports.b = function () {}`.
    extraction.definitions[extraction.define({ ...declaration, kind: 'variable', signature: `const ${text}` })]!.value =
      term;
    return term;
  }
  const definition = extraction.define({
    ...declaration,
    kind: 'variable',
    signature: isDefaultExport ? 'export default' : `const ${text}`,
  });
  extraction.definitions[definition]!.value = extraction.visitInside(definition, () => extraction.visit(expression));
  return terms.definition(definition);
}

/** Returns the term for the file's own module, which is the value of `exports`. */
export function getSelfModule(extraction: TypeScriptExtraction, node: Node): Term {
  extraction.selfModule ||= extraction.addImport('', node, 'implied');
  return extraction.selfModule;
}

function visitExportDeclaration(extraction: TypeScriptExtraction, declaration: Node, isDefault: boolean): void {
  const { tree } = extraction;
  extraction.visit(declaration);
  if (!extraction.scopes.isTopLevel) return;
  const unwrapped = tree.kind(declaration) === 'ambient_declaration' ? tree.first(declaration) : declaration;
  const nameNode = tree.field(unwrapped, 'name');
  const names = nameNode
    ? [nameNode]
    : tree.children(unwrapped).flatMap((declarator) => listBoundNames(extraction, tree.first(declarator)));
  for (const name of names.map((token) => tree.text(token)))
    addExport(extraction, isDefault ? 'default' : name, extraction.lookup(name));
}

function visitExportClause(extraction: TypeScriptExtraction, clause: Node, source: Term | undefined): void {
  const { tree } = extraction;
  for (const specifier of tree.children(clause)) {
    const name = tree.field(specifier, 'name');
    if (source === undefined) extraction.exportedNames.add(tree.text(name));
    const term =
      source === undefined
        ? extraction.lookup(tree.text(name))
        : getImportedValue(extraction, source, extraction.getPropertyName(name));
    if (extraction.scopes.isTopLevel)
      addExport(extraction, extraction.getPropertyName(tree.field(specifier, 'alias') || name), term);
  }
}

function visitExportStatement(extraction: TypeScriptExtraction, node: Node): void {
  const { tree } = extraction;
  const declaration = tree.field(node, 'declaration');
  if (declaration) {
    visitExportDeclaration(extraction, declaration, tree.tokens(node, declaration).includes('default'));
    return;
  }
  const source = tree.field(node, 'source') ? addStatementImport(extraction, node) : undefined;
  const clause = tree.childOfKind(node, 'export_clause');
  const namespace = tree.childOfKind(node, 'namespace_export');
  if (clause) visitExportClause(extraction, clause, source);
  else if (source !== undefined && namespace)
    addExport(extraction, extraction.getPropertyName(tree.first(namespace)), source);
  else if (source !== undefined) extraction.exports.wildcards.push(source);
  else if (!tree.tokens(node).includes('namespace')) {
    const value = tree.field(node, 'value');
    const name = value ? 'default' : EXPORT_ASSIGNMENT;
    addExport(extraction, name, visitExportedExpression(extraction, name, node, node, value || tree.first(node)));
  }
}

export const exportHandlers: NodeHandlers<TypeScriptExtraction> = { export_statement: visitExportStatement };
