/** Handlers for assignments, including the property assignments with which JavaScript declares members and exports. */
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { NOTHING, type Term, TermOp, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { findDefinition, recordAssignedMember, resolveAssignmentTarget } from './assignment-targets.js';
import { getOrCreateField } from './classes.js';
import { addExport, getExportName, skipExportAssignments } from './commonjs.js';
import { visitExportedExpression } from './exports.js';
import { EXPORT_ASSIGNMENT, type TypeScriptExtraction } from './extraction.js';
import { defineAssignedFields, getInstanceReceiver, visitFunction } from './functions.js';
import { defineValue, isDefinable } from './named-values.js';
import { visitObject } from './objects.js';
import { destructurePattern } from './patterns.js';

function assignVariable(extraction: TypeScriptExtraction, name: Node, value: Term): void {
  const variable = extraction.findVariable(extraction.tree.text(name));
  extraction.readIdentifier(name);
  const definition = variable && extraction.definitionsByVariable.get(variable);
  // A call still resolves to the function's declaration after its variable is reassigned.
  const target = definition === undefined ? variable : extraction.variablesByDefinition.get(definition);
  if (!target) return;
  const [first = NOTHING] = target.assigned;
  extraction.scopes.assign(
    target,
    extraction.isTypeScript && first !== NOTHING ? extraction.terms.prefer(value, first) : value,
  );
}

export function setBaseType(extraction: TypeScriptExtraction, type: Node, base: Term): void {
  const definition = findDefinition(extraction, type);
  if (definition !== undefined) extraction.definitions[definition]!.bases = extraction.terms.list([base]);
}

function assignPrototype(extraction: TypeScriptExtraction, target: Node, value: Node, definition: number): Term {
  const receiver = getInstanceReceiver(extraction, definition);
  const isLiteral = extraction.tree.kind(value) === 'object';
  const object = isLiteral
    ? visitObject(extraction, value, UNKNOWN, { parent: definition, flags: DefinitionFlag.Public, receiver })
    : extraction.visit(value);
  defineAssignedFields(extraction, definition, receiver);
  setBaseType(extraction, extraction.tree.first(target), object);
  return object;
}

/** Returns the rightmost value of an assignment chain. In `a.b = a.c = function () {}`, both names are definitions. */
function getInnermostValue(extraction: TypeScriptExtraction, node: Node): Node {
  let value = extraction.unwrap(node);
  while (extraction.tree.kind(value) === 'assignment_expression')
    value = extraction.unwrap(extraction.tree.field(value, 'right'));
  return value;
}

function assignExport(extraction: TypeScriptExtraction, node: Node, target: Node, exportName: string): Term {
  const { tree } = extraction;
  const [name, value, definitionCount] = [
    tree.field(target, 'property') || target,
    tree.field(node, 'right'),
    extraction.definitions.length,
  ];
  const term = visitExportedExpression(extraction, exportName, name, tree.parent(node), value);
  addExport(extraction, exportName, term);
  if (exportName === EXPORT_ASSIGNMENT) {
    extraction.moduleExportsDefinition =
      extraction.terms.getOp(term) === TermOp.Definition
        ? definitionCount
        : findDefinition(extraction, skipExportAssignments(extraction, value));
    return term;
  }
  recordAssignedMember(extraction, target, definitionCount);
  // `require` returns the value assigned to `module.exports`, so the member is also defined on that value.
  if (extraction.moduleExportsDefinition !== undefined && extraction.moduleExportsDefinition < definitionCount) {
    const flags = DefinitionFlag.Static | DefinitionFlag.Hidden;
    extraction.definitions[
      extraction.define({ kind: 'field', name, node, flags, parent: extraction.moduleExportsDefinition })
    ]!.value = term;
  }
  return term;
}

/**
 * Visits an assignment to a computed member. `Name.prototype[key] = function () {}` defines no name, but the type of
 * `this` in the function is known.
 */
function assignComputedMember(extraction: TypeScriptExtraction, target: Node, value: Node): Term {
  extraction.visit(target);
  const assignmentTarget = resolveAssignmentTarget(extraction, extraction.tree.first(target));
  if (!assignmentTarget?.isPrototype) return extraction.visit(value);
  const receiver = getInstanceReceiver(extraction, assignmentTarget.definition);
  const name = extraction.tree.field(value, 'name');
  if (name === NONE) return visitFunction(extraction, value, { receiver });
  return extraction.terms.definition(
    defineValue(
      extraction,
      value,
      { kind: 'function', name, node: value, flags: DefinitionFlag.Local | DefinitionFlag.ExternallyInvoked },
      { receiver },
    ),
  );
}

function assignMember(extraction: TypeScriptExtraction, node: Node, target: Node, value: Node): Term {
  const { tree, terms } = extraction;
  const object = tree.first(target);
  const name = tree.field(target, 'property');
  const prototypeTarget = resolveAssignmentTarget(extraction, target);
  if (prototypeTarget?.isPrototype) return assignPrototype(extraction, target, value, prototypeTarget.definition);
  const objectTarget = resolveAssignmentTarget(extraction, object);
  // In TypeScript, members can be added to a name only within the function that declares it.
  const assignmentTarget =
    extraction.isTypeScript &&
    extraction.scopes.isInFunction &&
    extraction.definitions[objectTarget?.definition ?? -1]?.parent !== extraction.owner
      ? undefined
      : objectTarget;
  const definitionCount = extraction.definitions.length;
  const statement = tree.kind(tree.parent(node)) === 'expression_statement' ? tree.parent(node) : node;
  const flags = assignmentTarget
    ? DefinitionFlag.Public | (assignmentTarget.isPrototype ? 0 : DefinitionFlag.Static)
    : DefinitionFlag.Local | DefinitionFlag.ExternallyInvoked;
  const declaration = { name, node: statement, flags, parent: assignmentTarget?.definition };
  const receiver = extraction.visit(object);
  const existing = terms.member(receiver, tree.text(name));
  if (!assignmentTarget) extraction.addReference('reference', existing, name);
  let term: Term;
  if (isDefinable(extraction, extraction.unwrap(value))) {
    const methodReceiver = assignmentTarget?.isPrototype
      ? getInstanceReceiver(extraction, assignmentTarget.definition)
      : { value: receiver };
    const context = { receiver: methodReceiver, expected: assignmentTarget ? UNKNOWN : existing };
    term = terms.definition(
      defineValue(extraction, extraction.unwrap(value), { ...declaration, kind: 'method' }, context),
    );
    if (assignmentTarget) defineAssignedFields(extraction, assignmentTarget.definition, methodReceiver);
  } else {
    term = extraction.visit(value);
    if (
      isDefinable(extraction, getInnermostValue(extraction, value)) ||
      (assignmentTarget && !extraction.scopes.isInFunction)
    ) {
      extraction.definitions[extraction.define({ ...declaration, kind: 'field', signature: tree.text(name) })]!.value =
        term;
    }
  }
  if (assignmentTarget && !assignmentTarget.isPrototype) recordAssignedMember(extraction, target, definitionCount);
  // The receiver is `this` or an alias of it, as after `var self = this`.
  const field =
    receiver === extraction.receiver.value
      ? getOrCreateField(extraction, extraction.receiver, tree.text(name), node)
      : undefined;
  field?.variable.assigned.push(term);
  const local =
    !assignmentTarget && !extraction.isTypeScript && isDefinable(extraction, extraction.unwrap(value))
      ? extraction.scopes.findLocal(tree.text(object))
      : undefined;
  if (local) extraction.scopes.assign(local, terms.intersection([terms.record([[tree.text(name), term]]), receiver]));
  return term;
}

function visitAssignment(extraction: TypeScriptExtraction, node: Node): Term {
  const { tree } = extraction;
  const target = extraction.unwrap(tree.first(node));
  const value = tree.field(node, 'right');
  const exportName = getExportName(extraction, target);
  if (exportName) return assignExport(extraction, node, target, exportName);
  if (tree.kind(target) === 'subscript_expression' && extraction.isFunction(value))
    return assignComputedMember(extraction, target, value);
  if (tree.kind(target) === 'member_expression') return assignMember(extraction, node, target, value);
  const term = extraction.visitExpecting(
    value,
    tree.kind(target) === 'identifier'
      ? (extraction.scopes.findLocal(tree.text(target))?.declaredType ?? UNKNOWN)
      : UNKNOWN,
  );
  destructurePattern(extraction, target, term, (name, element) => assignVariable(extraction, name, element));
  return term;
}

export const assignmentHandlers: NodeHandlers<TypeScriptExtraction> = {
  assignment_expression: visitAssignment,
  augmented_assignment_expression(extraction, node) {
    const operator = extraction.tree.text(extraction.tree.field(node, 'operator'));
    if (!/^(\?\?|\|\|)=$/.test(operator)) return extraction.visitChildren(node);
    return extraction.scopes.runInBranch(() => visitAssignment(extraction, node));
  },
};
