/** Handlers for class members: methods, properties, constants and enum cases. Property names keep their `$`. */

import { getOrAdd } from '../../../util/collections.js';
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { type DocblockTag, findTagType, readDocblockTags } from './docblocks.js';
import type { PhpExtraction } from './extraction.js';
import { formatSignature, resolveDeclaredType, visitFunction } from './functions.js';

const TEST_HOOK_METHOD = /^(setUp|tearDown)(BeforeClass|AfterClass)?$|^_(before|after)$/;

function getFlags({ tree }: PhpExtraction, node: Node): number {
  const visibility = tree.text(tree.childOfKind(node, 'visibility_modifier')).toLowerCase();
  return (
    (visibility === 'private' ? DefinitionFlag.Private : DefinitionFlag.Public) |
    (tree.childOfKind(node, 'static_modifier') ? DefinitionFlag.Static : 0) |
    (tree.field(node, 'attributes') ? DefinitionFlag.ExternallyInvoked : 0)
  );
}

function recordTest(extraction: PhpExtraction, node: Node, name: string, tags: DocblockTag[]): void {
  const owner = extraction.definitions[extraction.owner]?.name ?? '';
  const isMarked =
    tags.some((tag) => tag.name === 'test') ||
    /[[,\\]\s*Test\b/.test(extraction.tree.text(extraction.tree.field(node, 'attributes')));
  if (!isMarked && !/Test|Cest$/.test(owner)) return;
  const isCest = owner.endsWith('Cest') && !name.startsWith('_');
  if (TEST_HOOK_METHOD.test(name)) extraction.addTest('hook', name, node);
  else if (isMarked || ((isCest || name.startsWith('test')) && getFlags(extraction, node) & DefinitionFlag.Public))
    extraction.addTest('case', name, node);
}

function definePromotedProperty(extraction: PhpExtraction, parameter: Node, type: Term, parent: number): void {
  if (extraction.tree.kind(parameter) !== 'property_promotion_parameter') return;
  const name = extraction.tree.field(parameter, 'name');
  const flags = getFlags(extraction, parameter) & ~DefinitionFlag.Public;
  const field = extraction.define({
    kind: 'field',
    name,
    node: parameter,
    parent,
    flags,
    signature: extraction.getHeaderText(parameter),
  });
  extraction.definitions[field]!.value = type;
}

function visitMethod(extraction: PhpExtraction, node: Node): void {
  const { tree, owner } = extraction;
  const [name, body, tags] = [tree.field(node, 'name'), tree.field(node, 'body'), readDocblockTags(extraction, node)];
  const isAnnotated = tags.some((tag) => /^[A-Z]/.test(tag.name));
  const inheritsDocs = tags.some((tag) => /^inheritdoc$/i.test(tag.name));
  const overridden = inheritsDocs
    ? extraction.terms.member(extraction.terms.super(extraction.self), tree.text(name), true)
    : UNKNOWN;
  recordTest(extraction, node, tree.text(name), tags);
  const definition = extraction.define({
    kind: tree.text(name) === '__construct' ? 'constructor' : 'method',
    name,
    node,
    flags:
      getFlags(extraction, node) |
      (body === NONE ? DefinitionFlag.Abstract : 0) |
      (isAnnotated ? DefinitionFlag.ExternallyInvoked : 0),
    signature: formatSignature(extraction, node, body),
  });
  extraction.definitions[definition]!.value = extraction.visitInside(definition, () => {
    for (const { type, offset } of tags.filter((tag) => tag.name === 'dataProvider'))
      extraction.addReferenceAtOffset('reference', extraction.terms.member(extraction.self, type), type, offset);
    return visitFunction(extraction, node, {
      tags,
      overridden,
      onParameter: (parameter, type) => definePromotedProperty(extraction, parameter, type, owner),
    });
  });
}

/** Visits a property or constant declaration, which may have several declarators. */
function visitValueDeclaration(extraction: PhpExtraction, node: Node): void {
  const { tree, terms } = extraction;
  const elements = tree.children(node).filter((child) => tree.kind(child).endsWith('_element'));
  const isMember = tree.kind(tree.parent(node)).endsWith('declaration_list');
  const tags = readDocblockTags(extraction, node);
  const isAnnotated = tags.some((tag) => /^[A-Z]/.test(tag.name));
  for (const element of elements) {
    const name = tree.first(element);
    const definition = extraction.define({
      kind: isMember ? 'field' : 'variable',
      name,
      node,
      flags: getFlags(extraction, node) | (isAnnotated ? DefinitionFlag.ExternallyInvoked : 0),
      signature: `${extraction.getHeaderText(node, elements[0]).replace(/^\s*public (?=const)/, '')} ${tree.text(name)}`,
    });
    extraction.definitions[definition]!.value = extraction.visitInside(definition, () => {
      extraction.visitField(node, 'attributes');
      extraction.visit(tree.childOfKind(node, 'property_hook_list'));
      const declaredType = resolveDeclaredType(
        extraction,
        tree.field(node, 'type'),
        findTagType(extraction, tags, 'var'),
      );
      const initial = tree.next(name) === NONE ? [] : [extraction.visit(tree.next(name))];
      if (declaredType !== UNKNOWN || tree.kind(element) === 'const_element')
        return declaredType || (initial[0] ?? UNKNOWN);
      getOrAdd(extraction.class.assigned, tree.text(name), () => []).push(...initial);
      return getOrAdd(extraction.class.untyped, tree.text(name), () => terms.reserveTerm());
    });
  }
}

export const memberHandlers: NodeHandlers<PhpExtraction> = {
  method_declaration: visitMethod,
  property_declaration: visitValueDeclaration,
  const_declaration: visitValueDeclaration,
  property_hook(extraction, node) {
    visitFunction(extraction, node, {});
  },
  enum_case(extraction, node) {
    const name = extraction.tree.field(node, 'name');
    const signature = `case ${extraction.tree.text(name)}`;
    extraction.definitions[
      extraction.define({
        kind: 'variant',
        name,
        node,
        flags: DefinitionFlag.Public | DefinitionFlag.Static,
        signature,
      })
    ]!.value = extraction.class.instance;
    extraction.visitField(node, 'value');
  },
};
