/**
 * Resolves the definitions that assignments can add members to: `Queue`, `Queue.prototype`, `app.views`,
 * `exports.util`.
 */

import { getOrAdd } from '../../../util/collections.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { isExportsObject } from './commonjs.js';
import type { TypeScriptExtraction } from './extraction.js';
import { declareFunction } from './functions.js';

interface AssignmentTarget {
  definition: number;
  isPrototype: boolean;
}

function getMemberKey(extraction: TypeScriptExtraction, member: Node): string {
  const object = extraction.tree.first(member);
  return `${isExportsObject(extraction, object) ? -1 : findDefinition(extraction, object)} ${extraction.tree.text(extraction.tree.field(member, 'property'))}`;
}

/**
 * Finds the function `name`, and defines it if it is used before its declaration: `module.exports = Queue` often
 * precedes `function Queue`.
 */
function findHoistedFunction(extraction: TypeScriptExtraction, name: Node): number | undefined {
  const { tree } = extraction;
  let statement = tree.parent(name);
  while (/^(arguments|(member|assignment|call)_expression)$/.test(tree.kind(statement)))
    statement = tree.parent(statement);
  if (extraction.isTypeScript || tree.kind(statement) !== 'expression_statement') return undefined;
  const block = tree.parent(statement);
  const functions = getOrAdd(extraction.functionsByBlock, block, () => {
    const declarations = tree.children(block).filter((child) => tree.kind(child) === 'function_declaration');
    return new Map(declarations.map((declaration) => [tree.text(tree.first(declaration)), declaration]));
  });
  const declaration = functions.get(tree.text(name)) ?? NONE;
  return declaration > name
    ? getOrAdd(extraction.hoistedDefinitions, declaration, () => declareFunction(extraction, declaration))
    : undefined;
}

export function findDefinition(extraction: TypeScriptExtraction, path: Node): number | undefined {
  const kind = extraction.tree.kind(path);
  if (kind === 'identifier')
    return extraction.findDefinitionByName(extraction.tree.text(path)) ?? findHoistedFunction(extraction, path);
  return kind === 'member_expression' && extraction.assignedMembers.size > 0
    ? extraction.assignedMembers.get(getMemberKey(extraction, path))
    : undefined;
}

export function resolveAssignmentTarget(extraction: TypeScriptExtraction, object: Node): AssignmentTarget | undefined {
  const { tree } = extraction;
  const isPrototype = tree.text(tree.field(object, 'property')) === 'prototype';
  const definition = findDefinition(extraction, isPrototype ? tree.first(object) : object);
  return definition === undefined ? undefined : { definition, isPrototype };
}

/**
 * Records the definition of `member`, if one was created at or after `startIndex`, so that later assignments can add
 * members to it.
 */
export function recordAssignedMember(extraction: TypeScriptExtraction, member: Node, startIndex: number): void {
  const name = extraction.tree.field(member, 'property');
  const line = extraction.tree.line(name);
  const column = extraction.tree.column(name);
  const index = extraction.definitions
    .slice(startIndex)
    .findIndex((candidate) => candidate.line === line && candidate.column === column);
  if (index >= 0) extraction.assignedMembers.set(getMemberKey(extraction, member), startIndex + index);
}
