/** Maps modifiers and attributes to definition flags. */
import type { DeclarationSyntax } from '../../facts/extraction.js';
import type { NodeHandlers } from '../../facts/extractor.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { hasFrameworkAnnotation } from '../shared/annotations.js';
import type { StaticExtraction } from '../shared/static-extraction.js';
import { getLastSegment, getSimpleName, resolveClassName } from './types.js';

const MODIFIER_FLAGS = new Map([
  ['static', DefinitionFlag.Static],
  ['const', DefinitionFlag.Static],
  ['sealed', DefinitionFlag.Final],
  ['override', DefinitionFlag.ExternallyInvoked],
  ['extern', DefinitionFlag.ExternallyInvoked],
  // Another part of a partial declaration may be in generated code.
  ['partial', DefinitionFlag.ExternallyInvoked | DefinitionFlag.Partial],
]);

function getAttributeLists({ tree }: StaticExtraction, node: Node): Node[] {
  const lists: Node[] = [];
  for (let child = tree.first(node); tree.kind(child) === 'attribute_list'; child = tree.next(child)) lists.push(child);
  return lists;
}

export function listAttributeNames(extraction: StaticExtraction, node: Node): string[] {
  const { tree } = extraction;
  return getAttributeLists(extraction, node)
    .flatMap((list) => tree.children(list))
    .map((attribute) =>
      tree
        .text(getSimpleName(extraction, getLastSegment(extraction, tree.field(attribute, 'name'))))
        .replace(/Attribute$/, ''),
    )
    .filter(Boolean);
}

export function visitAttributes(extraction: StaticExtraction, node: Node): void {
  for (const list of getAttributeLists(extraction, node)) extraction.visit(list);
}

function getAccessFlags(extraction: StaticExtraction, modifiers: string[]): number {
  if (modifiers.includes('public') || (modifiers.includes('protected') && !modifiers.includes('private')))
    return DefinitionFlag.Public;
  if (modifiers.includes('internal') || modifiers.includes('protected'))
    return DefinitionFlag.Public | DefinitionFlag.Internal;
  if (modifiers.includes('private') || modifiers.includes('file')) return DefinitionFlag.Private;
  const enclosingKind = extraction.definitions[extraction.owner]?.kind ?? 'namespace';
  return enclosingKind === 'namespace'
    ? DefinitionFlag.Public | DefinitionFlag.Internal
    : enclosingKind === 'interface'
      ? DefinitionFlag.Public
      : DefinitionFlag.Private;
}

function getFlags(extraction: StaticExtraction, node: Node): number {
  const { tree } = extraction;
  const children = tree.children(node);
  const modifiers = children.filter((child) => tree.kind(child) === 'modifier').map((modifier) => tree.text(modifier));
  // An explicit interface implementation is callable only through its interface.
  const isExplicit = children.some((child) => tree.kind(child) === 'explicit_interface_specifier');
  const isAlternative = /^preproc_el(se|if)$/.test(tree.kind(tree.parent(node)));
  const impliedFlags =
    (isExplicit || isAlternative ? DefinitionFlag.Fallback : 0) |
    (isExplicit || hasFrameworkAnnotation(listAttributeNames(extraction, node)) ? DefinitionFlag.ExternallyInvoked : 0);
  return modifiers.reduce(
    (flags, modifier) => flags | (MODIFIER_FLAGS.get(modifier) ?? 0),
    impliedFlags | getAccessFlags(extraction, modifiers),
  );
}

/** Defines `declaration` with the flags of its modifiers. The signature ends at the descendant `until`. */
export function addDefinitionWithModifiers(
  extraction: StaticExtraction,
  declaration: DeclarationSyntax,
  until: Node,
): number {
  const { node, flags = 0, signature = extraction.getHeaderText(node, until) } = declaration;
  return extraction.define({
    ...declaration,
    flags: flags | getFlags(extraction, node),
    signature: signature.replace(/^\s*public |\s+(?=,)/g, ''),
  });
}

export const attributeHandlers: NodeHandlers<StaticExtraction> = {
  attribute(extraction, node) {
    const { tree, terms } = extraction;
    const nameNode = tree.field(node, 'name');
    const name = getSimpleName(extraction, getLastSegment(extraction, nameNode));
    const type = extraction.addReference(
      'decorator',
      resolveClassName(extraction, nameNode, NONE, tree.text(name).endsWith('Attribute') ? '' : 'Attribute'),
      name,
    );
    for (const argument of tree.children(tree.childOfKind(node, 'attribute_argument_list'))) {
      const key = tree.field(argument, 'name');
      if (key !== NONE) extraction.addReference('reference', terms.member(type, tree.text(key)), key);
      extraction.visit(key === NONE ? tree.first(argument) : tree.next(key));
    }
  },
};
