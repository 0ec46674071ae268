/** Records the modules that a file references without `import` or `require`: by URL, by resolution or by directive. */
import type { Node } from '../../syntax/syntax-tree.js';
import type { TypeScriptExtraction } from './extraction.js';
import { CONTEXT_MEMBER, GLOB_MEMBER } from './glob-imports.js';

/** A URL without an extension usually names a directory, which must not resolve to its index file. */
const RELATIVE_FILE_URL = /^(?!\/|[a-z][\w+.-]*:).*[^./]\.\w+(?:[?#].*)?$/i;
const REFERENCE_DIRECTIVE = /^\/\/\/\s*<reference\s+path\s*=\s*(["'])(.+?)\1/;
/** A directive is effective only before the first statement. */
const LEADING_COMMENT = /\s*(#!.*|\/\/.*|\/\*[\s\S]*?\*\/)/gy;

function toRelativeSpecifier(path: string): string {
  return /^(?:\.\.?\/|[@~#$])/.test(path) ? path : `./${path}`;
}

/** Returns the text of a template literal or a concatenation, with `*` for each computed part. */
function toGlob(extraction: TypeScriptExtraction, node: Node): string {
  const { tree } = extraction;
  const literal = extraction.getStringValue(node);
  if (literal !== undefined) return literal;
  if (tree.kind(node) === 'binary_expression' && tree.text(tree.field(node, 'operator')) === '+')
    return toGlob(extraction, tree.field(node, 'left')) + toGlob(extraction, tree.field(node, 'right'));
  if (tree.kind(node) !== 'template_string') return '*';
  return tree
    .children(node)
    .filter((child) => tree.kind(child) === 'template_substitution')
    .reduce((text, substitution) => text.replace(tree.text(substitution), '*'), tree.text(node).slice(1, -1));
}

function addPatternImport(extraction: TypeScriptExtraction, node: Node, member: string, names: string[]): void {
  extraction.addImport(names[0]!, node, 'implied', member);
  extraction.imports.at(-1)!.names = names;
}

/** Records a computed `specifier` as a glob, if it starts with a literal directory. */
export function recordComputedImport(extraction: TypeScriptExtraction, call: Node, specifier: Node): void {
  const glob = toGlob(extraction, specifier).replace(/\*+/g, '*');
  if (!/^[^*/]+\//.test(glob)) return;
  const globs = /\.\w+$/.test(glob) ? [glob, glob.replace(/\.([cm]?)js$/, '.$1ts')] : [glob, `${glob}.*`];
  addPatternImport(extraction, call, GLOB_MEMBER, globs);
}

function isCreateRequireCall(extraction: TypeScriptExtraction, node: Node): boolean {
  const { tree } = extraction;
  return tree.kind(node) === 'call_expression' && /^(?:[\w$]+\.)?createRequire$/.test(tree.text(tree.first(node)));
}

/** Whether `node` is `require`, or a function that `createRequire` returned. */
export function isRequireFunction(extraction: TypeScriptExtraction, node: Node): boolean {
  const { tree, requireVariables } = extraction;
  if (tree.kind(node) !== 'identifier') return extraction.usesCreateRequire && isCreateRequireCall(extraction, node);
  const name = tree.text(node);
  return name === 'require' || (requireVariables.size > 0 && requireVariables.has(extraction.findVariable(name)!));
}

function recordRequireVariable(extraction: TypeScriptExtraction, call: Node): void {
  const { tree, scopes } = extraction;
  let declarator = tree.parent(call);
  while (declarator && extraction.unwrap(declarator) === call) declarator = tree.parent(declarator);
  if (tree.kind(declarator) === 'variable_declarator')
    extraction.requireVariables.add(scopes.getOrDeclare(tree.text(tree.first(declarator)), scopes.current));
}

/** A function may call a module-level variable that is declared after it. */
export function hoistRequireVariables(extraction: TypeScriptExtraction, program: Node): void {
  if (!extraction.usesCreateRequire) return;
  const { tree } = extraction;
  for (const statement of tree.children(program)) {
    const declaration = tree.field(statement, 'declaration') || statement;
    for (const declarator of tree.children(declaration)) {
      const value = extraction.unwrap(tree.field(declarator, 'value'));
      if (isCreateRequireCall(extraction, value)) recordRequireVariable(extraction, value);
    }
  }
}

function recordSpecifier(extraction: TypeScriptExtraction, call: Node, argument: Node): void {
  const specifier = extraction.getStringValue(argument);
  if (specifier === undefined) recordComputedImport(extraction, call, argument);
  else extraction.addImport(specifier, call, 'lazy');
}

function recordUrl(extraction: TypeScriptExtraction, call: Node, [url, base]: Node[]): void {
  if (!base || extraction.tree.text(base) !== 'import.meta.url') return;
  const path = extraction.getStringValue(url!);
  if (path === undefined) recordComputedImport(extraction, call, url!);
  else if (RELATIVE_FILE_URL.test(path)) extraction.addImport(toRelativeSpecifier(path), call, 'lazy');
}

function recordGlob(extraction: TypeScriptExtraction, call: Node, argument: Node): void {
  const { tree } = extraction;
  const elements = tree.kind(argument) === 'array' ? tree.children(argument) : [argument];
  const globs = elements.flatMap((element) => extraction.getStringValue(element) ?? []);
  if (globs.length > 0) addPatternImport(extraction, call, GLOB_MEMBER, globs);
}

function recordContext(extraction: TypeScriptExtraction, call: Node, [directory, recursive, filter]: Node[]): void {
  const { tree } = extraction;
  const path = extraction.getStringValue(directory!);
  if (path === undefined) return;
  const wildcard = recursive && tree.text(recursive) === 'false' ? '*' : '**';
  const filterText = filter && tree.kind(filter) === 'regex' ? [tree.text(filter)] : [];
  addPatternImport(extraction, call, CONTEXT_MEMBER, [`${path.replace(/\/$/, '')}/${wildcard}`, ...filterText]);
}

/** `name` is the last identifier of `callee`. */
export function recordModuleReference(
  extraction: TypeScriptExtraction,
  call: Node,
  callee: Node,
  name: string,
  args: Node[],
): void {
  if (args.length === 0) return;
  if (name === 'URL') recordUrl(extraction, call, args);
  else if (name === 'createRequire') recordRequireVariable(extraction, call);
  else if (name === 'resolve' || name === 'glob' || name === 'context') {
    const { tree } = extraction;
    if (tree.kind(callee) !== 'member_expression') return;
    const receiver = extraction.unwrap(tree.first(callee));
    const [isImportMeta, isRequire] = [tree.text(receiver) === 'import.meta', isRequireFunction(extraction, receiver)];
    if (name === 'resolve' && (isImportMeta || isRequire)) recordSpecifier(extraction, call, args[0]!);
    else if (name === 'glob' && isImportMeta) recordGlob(extraction, call, args[0]!);
    else if (name === 'context' && isRequire) recordContext(extraction, call, args);
  }
}

/** Records each `/// <reference path="…" />` as a type import. */
export function recordReferenceDirectives(extraction: TypeScriptExtraction): void {
  for (const { 0: match, 1: comment, index } of extraction.file.text.matchAll(LEADING_COMMENT)) {
    const path = REFERENCE_DIRECTIVE.exec(comment!)?.[2];
    if (path) extraction.addImportAtOffset(toRelativeSpecifier(path), index + match.length - 1, 'type');
  }
}
