/** Handlers for variable declarations, and hoisting, which lets a closure use a variable that is declared later. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import type { LexicalScope } from '../../facts/scopes.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { addChainedExports, skipExportAssignments } from './commonjs.js';
import type { TypeScriptExtraction } from './extraction.js';
import { readJsDocTypes } from './jsdoc.js';
import { defineValue, isDefinable } from './named-values.js';
import { destructurePattern, listBoundNames } from './patterns.js';

const HOISTED_KIND = /^((generator_)?function|(abstract_)?class|interface|type_alias|enum)_declaration$/;

export function hoistDeclarations(extraction: TypeScriptExtraction, block: Node): void {
  const { tree, scopes } = extraction;
  for (let child = tree.first(block); child !== NONE; child = tree.next(child)) {
    const statement = tree.field(child, 'declaration') || child;
    const kind = tree.kind(statement);
    if (kind === 'lexical_declaration' || kind === 'variable_declaration') {
      for (const declarator of tree.children(statement)) {
        const isLink = isDefinable(extraction, extraction.unwrap(tree.field(declarator, 'value')));
        for (const name of listBoundNames(extraction, tree.first(declarator)))
          scopes.getOrDeclare(tree.text(name), getDeclarationScope(extraction, statement)).isLink ||= isLink;
      }
    } else if (kind !== 'expression_statement' && HOISTED_KIND.test(kind))
      scopes.getOrDeclare(tree.text(tree.field(statement, 'name'))).isLink = true;
  }
}

function getDeclarationScope(
  { tree, scopes, owner, definitions }: TypeScriptExtraction,
  declarationNode: Node,
): LexicalScope {
  return tree.kind(declarationNode) === 'variable_declaration' && definitions[owner]?.kind !== 'namespace'
    ? scopes.functionScope
    : scopes.current;
}

/**
 * Whether `value` is an import: `require('x')`, `require('x').y` or `await import('x')`, regardless of the assignment
 * target.
 */
function isImport(extraction: TypeScriptExtraction, value: Node): boolean {
  const { tree } = extraction;
  let unwrapped = value;
  while (/^(member|await|parenthesized)_expression$/.test(tree.kind(unwrapped))) unwrapped = tree.first(unwrapped);
  return tree.kind(unwrapped) === 'call_expression' && /^(require|import)$/.test(tree.text(tree.first(unwrapped)));
}

interface VariableDeclarator {
  node: Node;
  statement: Node;
  keyword: string;
  scope: LexicalScope;
  flags: number;
}

function resolveDeclaredType(extraction: TypeScriptExtraction, { node, statement }: VariableDeclarator): Term {
  return extraction.isTypeScript
    ? extraction.visitField(node, 'type')
    : (readJsDocTypes(extraction, statement)?.get('@type') ?? UNKNOWN);
}

function defineVariable(
  extraction: TypeScriptExtraction,
  name: Node,
  { node, statement, keyword, scope, flags }: VariableDeclarator,
): number {
  const type = name === extraction.tree.first(node) ? extraction.tree.field(node, 'type') : NONE;
  const definition = extraction.define({
    kind: 'variable',
    name,
    node: statement,
    flags,
    signature: `${keyword} ${extraction.tree.text(name)}${type ? extraction.getHeaderText(type) : ''}`,
  });
  const variable = extraction.scopes.createVariable();
  extraction.variablesByDefinition.set(definition, variable);
  extraction.definitions[definition]!.value = extraction.scopes.getAnyValue(variable);
  extraction.bindDefinition(definition, scope);
  return definition;
}

function declareTopLevel(
  extraction: TypeScriptExtraction,
  declarator: VariableDeclarator,
  pattern: Node,
  value: Node,
): void {
  if (extraction.tree.kind(pattern) !== 'identifier') {
    destructurePattern(
      extraction,
      pattern,
      resolveDeclaredType(extraction, declarator) || extraction.visit(value),
      (name, element) =>
        extraction.variablesByDefinition.get(defineVariable(extraction, name, declarator))!.assigned.push(element),
    );
    return;
  }
  const definition = defineVariable(extraction, pattern, declarator);
  const variable = extraction.variablesByDefinition.get(definition)!;
  addChainedExports(extraction, value, definition);
  extraction.visitInside(definition, () => {
    variable.declaredType = resolveDeclaredType(extraction, declarator);
    if (value)
      variable.assigned.push(
        extraction.visitExpecting(skipExportAssignments(extraction, value), variable.declaredType),
      );
    // An alias of a function resolves to that function, regardless of its declared type.
    const isFunctionType =
      extraction.tree.kind(extraction.tree.first(extraction.tree.field(declarator.node, 'type'))) === 'function_type';
    if (isFunctionType && extraction.tree.kind(extraction.unwrap(value)) === 'identifier')
      variable.declaredType = UNKNOWN;
  });
}

function visitDeclarator(extraction: TypeScriptExtraction, declarator: VariableDeclarator): void {
  const { tree, scopes } = extraction;
  const { node, statement, scope, flags } = declarator;
  const pattern = tree.first(node);
  const value = tree.field(node, 'value');
  const unwrapped = extraction.unwrap(skipExportAssignments(extraction, value));
  if (tree.kind(pattern) === 'identifier' && isDefinable(extraction, unwrapped)) {
    const signature = tree.field(node, 'type')
      ? `${declarator.keyword} ${extraction.getHeaderText(node, value)}`
      : undefined;
    const expected = extraction.terms.reserveTerm();
    const definition = defineValue(
      extraction,
      unwrapped,
      { kind: 'function', name: pattern, node: statement, flags, signature },
      { expected },
      (index) => extraction.bindDefinition(index, scope),
    );
    const asserted = /^(as|satisfies)_expression$/.test(tree.kind(value)) ? tree.next(tree.first(value)) : NONE;
    extraction.terms.fillReserved(
      expected,
      extraction.visitInside(
        definition,
        () => resolveDeclaredType(extraction, declarator) || extraction.visit(asserted),
      ),
    );
    addChainedExports(extraction, value, definition);
  } else if (value && isImport(extraction, value) && !flags) {
    destructurePattern(extraction, pattern, extraction.visit(value), (name, element) =>
      scopes.bind(tree.text(name), element, scope),
    );
  } else if (scope.table || extraction.definitions[extraction.owner]?.kind === 'namespace')
    declareTopLevel(extraction, declarator, pattern, value);
  else {
    const declaredType = resolveDeclaredType(extraction, declarator);
    const initialValue = extraction.visitExpecting(value, declaredType);
    destructurePattern(extraction, pattern, declaredType || initialValue, (name, element) => {
      const variable = scopes.getOrDeclare(tree.text(name), scope);
      if (declaredType) variable.declaredType = element;
      if (value) scopes.assign(variable, element);
    });
  }
}

function visitVariableDeclaration(extraction: TypeScriptExtraction, node: Node): void {
  const { tree } = extraction;
  const statement = extraction.getEnclosingStatement(node);
  const keyword = tree.kind(node) === 'variable_declaration' ? 'var' : tree.text(tree.field(node, 'kind'));
  const declarators = tree.children(node).filter((child) => tree.kind(child) === 'variable_declarator');
  for (const declarator of declarators) {
    visitDeclarator(extraction, {
      node: declarator,
      statement: declarators.length > 1 ? declarator : statement,
      keyword,
      scope: getDeclarationScope(extraction, node),
      flags: statement === node ? 0 : DefinitionFlag.Public,
    });
  }
}

export const variableHandlers: NodeHandlers<TypeScriptExtraction> = {
  lexical_declaration: visitVariableDeclaration,
  variable_declaration: visitVariableDeclaration,
};
