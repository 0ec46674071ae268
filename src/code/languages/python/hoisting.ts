/**
 * Hoists local variables, because a nested function can access every local of the enclosing function, including locals
 * that are bound later.
 */
import { NONE } from '../../syntax/syntax-tree.js';
import type { PythonExtraction } from './extraction.js';

/**
 * Declares all locals of the current function in advance. Called lazily, because most functions have no nested
 * function.
 */
export function hoistLocals(extraction: PythonExtraction): void {
  const { tree, frame } = extraction;
  const body = frame.unhoistedBody;
  frame.unhoistedBody = NONE;
  const declareName = (name: string) => extraction.scopes.getOrDeclare(name, extraction.getBindingScope(name));
  for (let node = body + 1; node < tree.getSubtreeEnd(body); node++) {
    const kind = tree.kind(node);
    if (kind === 'function_definition' || kind === 'class_definition') {
      const variable = declareName(tree.text(tree.field(node, 'name')));
      variable.isLink ||= variable.assigned.length === 0;
      node = tree.getSubtreeEnd(node) - 1;
    } else if (kind === 'global_statement' || kind === 'nonlocal_statement') extraction.visit(node);
    else if (kind === 'identifier') {
      const parentKind = tree.kind(tree.parent(node));
      const isTarget =
        tree.fieldName(node) === 'left'
          ? parentKind === 'assignment' || parentKind === 'for_statement'
          : parentKind === 'pattern_list' || parentKind === 'as_pattern_target';
      if (isTarget) declareName(tree.text(node));
    }
  }
}
