/** Extracts CommonJS exports: assignments to `module.exports` and `exports`. */
import { DefinitionFlag } from '../../facts/facts.js';
import type { Term } from '../../facts/terms.js';
import type { Node } from '../../syntax/syntax-tree.js';
import { EXPORT_ASSIGNMENT, type TypeScriptExtraction } from './extraction.js';

export function isExportsObject(extraction: TypeScriptExtraction, node: Node): boolean {
  const { tree } = extraction;
  const length = tree.end(node) - tree.start(node);
  if (length !== 'exports'.length && length !== 'module.exports'.length) return false;
  const text = tree.text(node);
  return text === 'module.exports' || (text === 'exports' && extraction.findDefinitionByName(text) === undefined);
}

/** Returns the name that an assignment to `target` exports, or undefined if it exports nothing. */
export function getExportName(extraction: TypeScriptExtraction, target: Node): string | undefined {
  const { tree } = extraction;
  if (isExportsObject(extraction, target)) return EXPORT_ASSIGNMENT;
  return tree.kind(target) === 'member_expression' && isExportsObject(extraction, tree.first(target))
    ? tree.text(tree.field(target, 'property'))
    : undefined;
}

export function addExport(extraction: TypeScriptExtraction, name: string, value: Term): void {
  const { names, wildcards } = extraction.exports;
  if (name === EXPORT_ASSIGNMENT && names.get(name) !== value) wildcards.push(value);
  names.set(name, value);
}

/** Returns `value` in the chain `exports = module.exports = value`. */
export function skipExportAssignments(extraction: TypeScriptExtraction, node: Node): Node {
  const { tree } = extraction;
  let value = node;
  while (tree.kind(value) === 'assignment_expression' && getExportName(extraction, tree.first(value)))
    value = tree.field(value, 'right');
  return value;
}

/** Exports `definition` under each name that the assignment `chain` targets. */
export function addChainedExports(extraction: TypeScriptExtraction, chain: Node, definition: number): void {
  const { tree } = extraction;
  for (
    let assignment = chain, end = skipExportAssignments(extraction, chain);
    assignment !== end;
    assignment = tree.field(assignment, 'right')
  ) {
    addExport(extraction, getExportName(extraction, tree.first(assignment))!, extraction.terms.definition(definition));
    extraction.definitions[definition]!.flags |= DefinitionFlag.Public;
    if (isExportsObject(extraction, tree.first(assignment))) extraction.moduleExportsDefinition = definition;
  }
}
