/** Defines the function and class expressions that are bound to a name. */
import type { DeclarationSyntax } from '../../facts/extraction.js';
import type { Node } from '../../syntax/syntax-tree.js';
import { defineClass, visitClass } from './classes.js';
import type { TypeScriptExtraction } from './extraction.js';
import {
  defineAssignedFields,
  defineFunctionValue,
  type FunctionContext,
  getFunctionReceiver,
  visitDefinedFunction,
} from './functions.js';

export function isDefinable(extraction: TypeScriptExtraction, value: Node): boolean {
  return extraction.isFunction(value) || extraction.tree.kind(value) === 'class';
}

/**
 * Defines the function or class expression `value`. `onDefined` runs before `value` is visited, so that the value can
 * refer to itself.
 */
export function defineValue(
  extraction: TypeScriptExtraction,
  value: Node,
  declaration: DeclarationSyntax,
  context: FunctionContext = {},
  onDefined?: (definition: number) => void,
): number {
  const isClass = extraction.tree.kind(value) === 'class';
  const definition = isClass
    ? defineClass(extraction, value, declaration)
    : defineFunctionValue(extraction, value, declaration, declaration.kind === 'function' ? 'function ' : '');
  onDefined?.(definition);
  if (isClass) visitClass(extraction, definition, value);
  else {
    const defaultReceiver = getFunctionReceiver(extraction, definition);
    visitDefinedFunction(extraction, definition, value, {
      documentedNode: declaration.node,
      ...context,
      receiver: context.receiver ?? defaultReceiver,
    });
    defineAssignedFields(extraction, definition, defaultReceiver);
  }
  return definition;
}
