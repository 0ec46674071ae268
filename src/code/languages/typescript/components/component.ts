/** Extracts a component file as one default-exported definition, which owns the references in its markup. */
import { extractFirstSentence } from '../../../facts/doc-comments.js';
import { DefinitionFlag } from '../../../facts/facts.js';
import { type Term, UNKNOWN } from '../../../facts/terms.js';
import { NONE, type Node, ROOT } from '../../../syntax/syntax-tree.js';
import { addExport } from '../commonjs.js';
import type { TypeScriptExtraction } from '../extraction.js';
import type { TemplateOperation } from './markup.js';
import { findOptionsObject, visitOptions } from './options.js';
import { visitOperations } from './template-operations.js';

const DOC_COMMENT =
  /^\s*<!--(?!\s*(?:svelte-|eslint|prettier))\s*(?:@component)?([\s\S]*?)-->|<!--\s*@component([\s\S]*?)-->/;

/** Returns the type or pattern that declares the component's props, formatted as a parameter list. */
function getPropsSignature(extraction: TypeScriptExtraction, statements: Node[]): string {
  const { tree } = extraction;
  for (const statement of statements) {
    const declarator = tree.childOfKind(statement, 'variable_declarator');
    let value = extraction.unwrap(tree.field(declarator, 'value') || tree.first(statement));
    if (tree.text(tree.field(value, 'function')) === 'withDefaults') value = tree.first(tree.field(value, 'arguments'));
    const source = tree.kind(value) === 'member_expression' ? value : tree.field(value, 'function');
    const type = tree.first(tree.field(value, 'type_arguments'));
    if (!/^(defineProps|\$props|Astro\.props)$/.test(tree.text(source))) continue;
    if (type !== NONE) return `(props: ${extraction.getHeaderText(type)})`;
    if (declarator !== NONE)
      return `(${extraction.getHeaderText(declarator, tree.field(declarator, 'value')).replace(/\s*=\s*$/, '')})`;
  }
  return '';
}

/** Defines the component under the name `default`, because facts must not depend on the file name. */
function defineComponent(extraction: TypeScriptExtraction, statements: Node[]): number {
  const { text } = extraction.file;
  const [, leadingComment, taggedComment] = DOC_COMMENT.exec(text) ?? [];
  const component = extraction.define({
    kind: 'variable',
    name: ROOT,
    text: 'default',
    node: ROOT,
    flags: DefinitionFlag.Public,
    signature: `component${getPropsSignature(extraction, statements)}`,
    docSummary: extractFirstSentence(leadingComment ?? taggedComment ?? ''),
  });
  const fileRange = {
    line: 1,
    column: 1,
    startLine: 1,
    endLine: extraction.tree.getLineNumber(text.length - 1),
    start: 0,
    end: text.length,
  };
  Object.assign(extraction.definitions[component]!, fileRange);
  return component;
}

export function visitComponent(extraction: TypeScriptExtraction, operations: TemplateOperation[]): void {
  const { tree, terms } = extraction;
  const offsets = new Set(operations.flatMap((operation) => (operation.kind === 'expression' ? operation.offset : [])));
  const blocks = new Map<number, Node>();
  const statements: Node[] = [];
  for (const child of tree.children(ROOT)) {
    if (offsets.has(tree.start(child))) blocks.set(tree.start(child), child);
    else statements.push(child);
  }
  const component = defineComponent(extraction, statements);
  addExport(extraction, 'default', terms.definition(component));
  let instance: Term = UNKNOWN;
  for (const statement of statements) {
    const options = findOptionsObject(extraction, statement);
    if (options !== NONE) instance = extraction.visitInside(component, () => visitOptions(extraction, options));
    else if (/^(expression|if|labeled)_statement$/.test(tree.kind(statement)))
      extraction.visitInside(component, () => extraction.visit(statement));
    else extraction.visit(statement);
    if (
      /^export default\s+(abstract\s+)?class\b/m.test(
        tree.kind(statement) === 'export_statement' ? tree.text(statement) : '',
      )
    )
      instance = terms.instance(extraction.exports.names.get('default')!);
  }
  extraction.visitInside(component, () => visitOperations(extraction, operations, blocks, instance));
}
