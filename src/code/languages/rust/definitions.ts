/** Defines items: their visibility, attributes, doc summary and name binding. */
import { DefinitionFlag, type DefinitionKind } from '../../facts/facts.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { BindingRank, type RustExtraction, toMacroKey, toPrefixKey } from './extraction.js';
import { resolvePrefix } from './paths.js';

const ATTRIBUTE_FUNCTION_PATH =
  /\b(?:default|\w*(?:with|_if|parser|_t|function|getter))\s*=\s*"?((?:\w+::)*\w+)(?=[",)(\s])/g;

/**
 * Records references to the functions in `attribute`, as in `#[serde(default = "port")]`, because derive macros
 * generate calls to them.
 */
function visitAttribute(extraction: RustExtraction, attribute: Node): void {
  const text = extraction.tree.text(attribute);
  if (!text.includes('=')) return;
  for (const [, path] of text.matchAll(ATTRIBUTE_FUNCTION_PATH)) {
    const names = path!.split('::');
    const name = names.pop()!;
    extraction.addReference(
      'reference',
      names.length > 0 ? extraction.terms.member(resolvePrefix(extraction, names), name) : extraction.lookup(name),
      attribute,
      name,
    );
  }
}

function getVisibilityFlags(extraction: RustExtraction, node: Node, kind: DefinitionKind): number {
  const { tree } = extraction;
  const enclosingKind = extraction.definitions[extraction.owner]?.kind;
  if (enclosingKind === 'trait' || kind === 'variant' || enclosingKind === 'variant') return DefinitionFlag.Public;
  // A member of a trait `impl` is invoked through the trait, and an inherent member of the same name takes precedence.
  if (enclosingKind === 'extension' && tree.field(extraction.enclosingItem, 'trait') !== NONE)
    return DefinitionFlag.ExternallyInvoked | DefinitionFlag.Fallback;
  return tree.kind(tree.first(node)) === 'visibility_modifier'
    ? DefinitionFlag.Public
    : kind === 'macro'
      ? 0
      : DefinitionFlag.Private;
}

function listBindingKeys(kind: DefinitionKind, name: string): string[] {
  if (kind === 'macro') return [toMacroKey(name)];
  if (kind === 'namespace') return [toPrefixKey(name)];
  return kind === 'function' || kind === 'variable' || toPrefixKey(name) === name ? [name] : [name, toPrefixKey(name)];
}

/** Defines the item `node`. Its signature ends at `until`, or else at the item's body or value. */
export function defineItem(
  extraction: RustExtraction,
  kind: DefinitionKind,
  node: Node,
  flags = 0,
  until = NONE,
): number {
  const { tree } = extraction;
  const attributes = extraction.cfgMacros.getAttributes(node);
  const name = tree.field(node, 'name');
  const text = extraction.getIdentifierText(name);
  const enclosingKind = extraction.definitions[extraction.owner]?.kind;
  const definition = extraction.define({
    kind,
    name,
    text,
    node,
    flags: flags | attributes.flags | getVisibilityFlags(extraction, node, kind),
    signature: extraction
      .getHeaderText(node, until || tree.field(node, 'body') || tree.field(node, 'value'))
      .replace(/,\s*$/, ''),
    docSummary: attributes.docSummary,
  });
  if (attributes.isTestCase) extraction.addTest('case', text, node);
  if (attributes.nodes.length > 0)
    extraction.visitInside(definition, () => {
      for (const attribute of attributes.nodes) visitAttribute(extraction, attribute);
    });
  if (enclosingKind !== 'extension' && enclosingKind !== 'trait' && kind !== 'field' && kind !== 'variant')
    for (const key of listBindingKeys(kind, text))
      extraction.bindItem(
        key,
        extraction.terms.definition(definition),
        attributes.isInactive ? BindingRank.Inactive : BindingRank.Defined,
      );
  return definition;
}
