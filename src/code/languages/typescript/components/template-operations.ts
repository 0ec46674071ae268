/** Visits a component's template operations: expressions, tags and declarations. */
import type { LexicalScope } from '../../../facts/scopes.js';
import { type Term, UNKNOWN } from '../../../facts/terms.js';
import { NONE, type Node } from '../../../syntax/syntax-tree.js';
import type { TypeScriptExtraction } from '../extraction.js';
import { getImportedValue } from '../imports.js';
import { TAG_SPECIFIER_PREFIX } from './conventions.js';
import type { TemplateOperation } from './markup.js';
import { toPascalCase } from './vue.js';

/** Matches a name that a pattern binds, but not a key, a default value or a type. */
const DECLARED_NAME =
  /(?<![=.\w$]\s*)(?<!\)\s*:\s*)[\p{L}_$][\p{L}\p{N}_$]*(?![\w$]|\s*:\s*[a-z{[])|(?<=\.\.\.)[\w$]+/gu;

/** With the Options API, a template's free names resolve to members of `instance` first. */
function bindMembers(
  extraction: TypeScriptExtraction,
  operations: TemplateOperation[],
  blocks: Node[],
  instance: Term,
): void {
  const { tree, terms } = extraction;
  const names = new Set(
    operations.flatMap((operation) => (operation.kind === 'tag' ? toPascalCase(operation.name) : [])),
  );
  for (const block of blocks) {
    for (let node = block; node < tree.getSubtreeEnd(block); node++)
      if (/^(shorthand_property_)?identifier$/.test(tree.kind(node))) names.add(tree.text(node));
  }
  for (const name of names) {
    const fallback = extraction.findVariable(name) || /^[A-Z]/.test(name) ? extraction.lookup(name) : UNKNOWN;
    extraction.scopes.bind(name, terms.prefer(terms.member(instance, name), fallback));
  }
}

function visitTag(extraction: TypeScriptExtraction, tagName: string, offset: number): void {
  const { terms } = extraction;
  const [first, ...rest] = tagName.split('.') as [string, ...string[]];
  const pascal = toPascalCase(first);
  const spellings = [first, pascal, pascal.replace(/^./, (letter) => letter.toLowerCase())];
  const isDeclared = (name: string) => extraction.scopes.moduleScope.variables?.has(name);
  const name = spellings.find(isDeclared) ?? spellings.find((spelling) => extraction.scopes.findLocal(spelling));
  const isRegistered = extraction.file.extension === '.vue' && !spellings.some(isDeclared) && rest.length === 0;
  let term = name === undefined ? UNKNOWN : extraction.lookup(name);
  if (isRegistered)
    term = terms.prefer(
      getImportedValue(
        extraction,
        extraction.addImportAtOffset(TAG_SPECIFIER_PREFIX + pascal, offset, 'implied'),
        'default',
      ),
      term,
    );
  for (const member of rest) term = terms.member(term, member);
  if (term !== UNKNOWN) extraction.addReferenceAtOffset('jsx', term, tagName, offset);
}

function declarePattern(
  extraction: TypeScriptExtraction,
  { pattern, binding }: Extract<TemplateOperation, { kind: 'declare' }>,
  lastValue: Term,
): void {
  const { terms, scopes } = extraction;
  const value =
    binding === 'item'
      ? terms.item(lastValue)
      : binding === 'awaited'
        ? terms.awaited(lastValue)
        : binding
          ? lastValue
          : UNKNOWN;
  const simpleName = /^[\s(]*([\w$]+)/.exec(pattern)?.[1];
  for (const name of new Set([...(pattern.match(DECLARED_NAME) ?? []), ...(simpleName ? [simpleName] : [])]))
    scopes.assign(scopes.declare(name), name === simpleName ? value : UNKNOWN);
}

function visitBlock(extraction: TypeScriptExtraction, block: Node): Term {
  const { tree } = extraction;
  const statement = tree.first(block);
  const isExpression = tree.kind(statement) === 'expression_statement' && tree.next(statement) === NONE;
  return extraction.visit(isExpression ? tree.first(statement) : block);
}

export function visitOperations(
  extraction: TypeScriptExtraction,
  operations: TemplateOperation[],
  blocks: Map<number, Node>,
  instance: Term,
): void {
  const { scopes } = extraction;
  const enclosingScope = scopes.current;
  const createChildScope = (outer: LexicalScope): LexicalScope => ({
    variables: undefined,
    outer,
    table: undefined,
    isFunction: false,
  });
  const templateScope = createChildScope(enclosingScope);
  scopes.current = templateScope;
  if (instance !== UNKNOWN) bindMembers(extraction, operations, [...blocks.values()], instance);
  let lastValue = UNKNOWN;
  for (const operation of operations) {
    if (operation.kind === 'expression') lastValue = visitBlock(extraction, blocks.get(operation.offset) ?? NONE);
    else if (operation.kind === 'declare') declarePattern(extraction, operation, lastValue);
    else if (operation.kind === 'tag') visitTag(extraction, operation.name, operation.offset);
    else if (operation.kind === 'import') extraction.addImportAtOffset(operation.specifier, operation.offset, 'static');
    else if (operation.kind === 'mention') {
      if (extraction.findVariable(operation.name)?.isLink)
        extraction.addReferenceAtOffset(
          'reference',
          extraction.lookup(operation.name),
          operation.name,
          operation.offset,
        );
    } else if (operation.kind === 'open') scopes.current = createChildScope(scopes.current);
    else if (scopes.current !== templateScope) scopes.current = scopes.current.outer!;
  }
  scopes.current = enclosingScope;
}
