/** Assigns to targets: locals, module variables, attributes and unpacked sequences. */

import { getOrAdd } from '../../../util/collections.js';
import { DefinitionFlag } from '../../facts/facts.js';
import type { ScopeVariable } from '../../facts/scopes.js';
import { NOTHING, type Term, TermOp, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { getVisibilityFlags, type PythonExtraction } from './extraction.js';

const SEQUENCE_KINDS = new Set(['pattern_list', 'tuple_pattern', 'list_pattern', 'tuple', 'list', 'expression_list']);

function getOrAddField(extraction: PythonExtraction, name: Node): { variable: ScopeVariable; definition?: number } {
  return getOrAdd(extraction.enclosingClass!.fields, extraction.tree.text(name), () => ({
    variable: extraction.scopes.createVariable(),
    name,
  }));
}

/** Defines the variable or field that `statement` assigns in a module or class body, unless it is already defined. */
export function defineVariable(extraction: PythonExtraction, name: Node, statement: Node): number | undefined {
  const { tree, frame } = extraction;
  const text = tree.text(name);
  const previous = frame.scope.variables?.get(text);
  if (previous && (previous.isLink || frame.kind === 'class')) return extraction.definitionByVariable.get(previous);
  const annotation = tree.field(statement, 'type');
  const isVariant = frame.kind === 'class' && extraction.enclosingClass!.isEnum && !annotation && !text.startsWith('_');
  const definition = extraction.define({
    kind: frame.kind === 'module' ? 'variable' : isVariant ? 'variant' : 'field',
    name,
    node: tree.parent(statement),
    flags: text.startsWith('__') ? getVisibilityFlags(text) & ~DefinitionFlag.Public : getVisibilityFlags(text),
    signature: annotation ? `${text}: ${extraction.getHeaderText(annotation)}` : text,
  });
  let valueVariable = extraction.scopes.createVariable();
  if (frame.kind === 'class') {
    const field = getOrAddField(extraction, name);
    field.definition = definition;
    valueVariable = field.variable;
    if (isVariant)
      valueVariable.declaredType = extraction.terms.instance(
        extraction.terms.definition(extraction.enclosingClass!.definition),
      );
  } else extraction.definitions[definition]!.value = extraction.scopes.getAnyValue(valueVariable);
  extraction.valuesByDefinition.set(definition, valueVariable);
  extraction.bindDefinition(definition);
  return definition;
}

function assignName(extraction: PythonExtraction, name: Node, value: Term, declaredType: Term): void {
  const text = extraction.tree.text(name);
  const variable = extraction.scopes.getOrDeclare(text, extraction.getBindingScope(text));
  const valueVariable = variable.isLink
    ? extraction.valuesByDefinition.get(extraction.definitionByVariable.get(variable)!)
    : variable;
  if (valueVariable) {
    valueVariable.declaredType ||= declaredType;
    // Assigning a fallback replaces the optional placeholder, as in `if clock is None: clock = Clock()`.
    if (valueVariable.reaching[0] === extraction.optionalPlaceholder && value !== NOTHING)
      valueVariable.reaching[0] = valueVariable.assigned[0] = NOTHING;
    extraction.scopes.assign(valueVariable, value);
  }
  // After `run = wrap(run)`, the name still resolves to the wrapped definition or import.
  else if (extraction.terms.getOp(value) !== TermOp.Call) variable.assigned.push(value);
}

function assignAttribute(extraction: PythonExtraction, target: Node, value: Term, declaredType: Term): void {
  const { tree, terms } = extraction;
  const receiver = extraction.visit(tree.first(target));
  const name = tree.field(target, 'attribute');
  if (receiver === UNKNOWN) return;
  extraction.addReference('reference', terms.member(receiver, tree.text(name)), name);
  const narrowed = extraction.narrowedAttributes.has(tree.text(name))
    ? extraction.scopes.findLocal(tree.text(target))
    : undefined;
  narrowed?.assigned.push(value);
  if (!extraction.enclosingClass) return;
  const { self, definition } = extraction.enclosingClass;
  const isClassReceiver = tree.text(tree.first(target)) === extraction.definitions[definition]!.name;
  if (receiver !== self && receiver !== terms.classOf(self) && !isClassReceiver) return;
  const { variable } = getOrAddField(extraction, name);
  variable.declaredType ||= declaredType;
  variable.assigned.push(value);
}

/** `statement` is set for an assignment statement, which defines its target names in a module or class body. */
export function assignTarget(
  extraction: PythonExtraction,
  target: Node,
  value: Term,
  declaredType = UNKNOWN,
  statement = NONE,
): void {
  const { tree, terms } = extraction;
  const kind = tree.kind(target);
  if (kind === 'identifier') {
    if (statement !== NONE && extraction.frame.kind !== 'function') defineVariable(extraction, target, statement);
    assignName(extraction, target, value, declaredType);
  } else if (kind === 'attribute') assignAttribute(extraction, target, value, declaredType);
  else if (SEQUENCE_KINDS.has(kind)) {
    let isPositionKnown = true;
    for (const [index, element] of tree.children(target).entries()) {
      const isRest = tree.kind(element).startsWith('list_splat');
      isPositionKnown &&= !isRest;
      const elementType = terms.item(value, isPositionKnown ? index : -1);
      assignTarget(
        extraction,
        isRest ? tree.first(element) : element,
        isRest ? terms.stubInstance('list', [elementType]) : elementType,
        UNKNOWN,
        statement,
      );
    }
  } else if (kind === 'as_pattern_target' || kind === 'parenthesized_expression')
    assignTarget(extraction, tree.first(target), value);
  else extraction.visit(target);
}
