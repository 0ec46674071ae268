/** Handlers for `use`, `extern crate` and `mod`. */
import type { NodeHandlers } from '../../facts/extractor.js';
import type { ImportKind } from '../../facts/facts.js';
import { DefinitionFlag } from '../../facts/facts.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { getInnerDocSummary } from './attributes.js';
import { defineItem } from './definitions.js';
import { BindingRank, isCapitalized, type RustExtraction, toMacroKey, toPrefixKey } from './extraction.js';
import { resolvePrefix, splitPath } from './paths.js';
import { MODULE_PREFIX } from './specifiers.js';

interface UseDeclaration {
  node: Node;
  kind: ImportKind;
  rank: number;
}

function listInlineModuleNames(extraction: RustExtraction): string[] {
  return extraction.inlineModules.map((module) => extraction.definitions[module]!.name);
}

/** Module resolution works on files, so `path` is made relative to the top level of this file. */
function recordDependency(extraction: RustExtraction, path: string[], { node, kind }: UseDeclaration): void {
  const enclosingModules = listInlineModuleNames(extraction);
  const names = path[0] === '' ? path.slice(1) : [...path];
  while (names[0] === 'super' && enclosingModules.pop() !== undefined)
    names.splice(0, 1, ...(names[1] === 'super' ? [] : ['self']));
  if (names[0] === 'self') names.splice(1, 0, ...enclosingModules);
  // Segments from the first type name onward do not affect the target file, so most entries of a `use` list share one
  // import.
  const typeIndex = names.findIndex(isCapitalized);
  const specifier = (typeIndex < 0 ? names : names.slice(0, typeIndex)).join('::');
  const lastImport = extraction.imports.findLast((fact) => fact.kind !== 'implied');
  if (specifier && specifier !== 'self' && (lastImport?.specifier !== specifier || lastImport.kind !== kind))
    extraction.addImport(specifier, node, kind);
}

function bindPath(extraction: RustExtraction, path: string[], alias: string | undefined, use: UseDeclaration): void {
  const { terms } = extraction;
  const isModule = path.at(-1) === 'self' || path.length === 1 || path.at(-1) === 'super';
  const names = path.length > 1 && path.at(-1) === 'self' ? path.slice(0, -1) : path;
  const name = names.at(-1)!;
  const boundName = alias ?? name;
  recordDependency(extraction, names, use);
  // `use a::a` and `use a;` do not rebind the prefix `a::`.
  if ((isModule || !isCapitalized(name)) && boundName !== names[0])
    extraction.bindItem(toPrefixKey(boundName), resolvePrefix(extraction, names, true), use.rank);
  if (isModule) return;
  const qualifier = resolvePrefix(extraction, names.slice(0, -1), true);
  extraction.bindItem(boundName, terms.member(qualifier, name), use.rank);
  if (!isCapitalized(name))
    extraction.bindItem(toMacroKey(boundName), terms.member(qualifier, toMacroKey(name)), use.rank);
}

/**
 * In a function, `use Enum::*` shadows module-level names. Only enums of this file are supported. Returns whether the
 * variants were bound.
 */
function bindLocalVariants(extraction: RustExtraction, name: string): boolean {
  const variants = extraction.scopes.isTopLevel ? undefined : extraction.variants.get(name);
  for (const variant of variants ?? [])
    extraction.bindItem(
      extraction.definitions[variant]!.name,
      extraction.terms.definition(variant),
      BindingRank.Imported,
    );
  return variants !== undefined;
}

function visitUseTree(extraction: RustExtraction, root: Node, use: UseDeclaration): void {
  const { tree } = extraction;
  const pending: [Node, string[]][] = [[root, []]];
  for (const [node, prefix] of pending) {
    const kind = tree.kind(node);
    const buildFullPath = (path: Node) =>
      path === NONE ? prefix : [...prefix, ...(splitPath(extraction, path) ?? [])];
    if (kind === 'use_list') for (const child of tree.children(node)) pending.push([child, prefix]);
    else if (kind === 'scoped_use_list')
      pending.push([tree.field(node, 'list'), buildFullPath(tree.field(node, 'path'))]);
    else {
      const path = buildFullPath(kind === 'use_wildcard' || kind === 'use_as_clause' ? tree.first(node) : node);
      if (path.length === 0) continue;
      if (kind !== 'use_wildcard')
        bindPath(extraction, path, extraction.getIdentifierText(tree.field(node, 'alias')) || undefined, use);
      else {
        recordDependency(extraction, path, use);
        if (bindLocalVariants(extraction, path.at(-1)!)) continue;
        const { wildcards } = extraction.scopes.moduleScope.table!;
        const source = resolvePrefix(extraction, path, true);
        // A glob import in a function is added to the module scope, so it must not shadow the module's glob imports.
        if (use.rank === BindingRank.Inactive || !extraction.scopes.isTopLevel) wildcards.push(source);
        else wildcards.unshift(source);
      }
    }
  }
}

function visitModuleItem(extraction: RustExtraction, node: Node): void {
  const { tree } = extraction;
  const name = extraction.getIdentifierText(tree.field(node, 'name'));
  const body = tree.field(node, 'body');
  if (body === NONE) {
    const { path, isInactive } = extraction.cfgMacros.getAttributes(node);
    // The import kind is `lazy`, because a submodule that imports from its parent is not a dependency cycle.
    const module = extraction.addImport(
      MODULE_PREFIX + [...listInlineModuleNames(extraction), name].join('::'),
      node,
      'lazy',
      path,
    );
    extraction.bindItem(toPrefixKey(name), module, isInactive ? BindingRank.Inactive : BindingRank.Defined);
    return;
  }
  const definition = defineItem(extraction, 'namespace', node);
  extraction.definitions[definition]!.docSummary ||= getInnerDocSummary(tree, body);
  extraction.inlineModules.push(definition);
  extraction.visitInside(definition, () =>
    extraction.scopes.runInModule(definition, () => extraction.visitChildren(body)),
  );
  extraction.inlineModules.pop();
}

export const useHandlers: NodeHandlers<RustExtraction> = {
  mod_item: visitModuleItem,
  use_declaration(extraction, node) {
    const { flags, isInactive } = extraction.cfgMacros.getAttributes(node);
    const kind = extraction.isInTest || flags & DefinitionFlag.Test ? 'lazy' : 'static';
    visitUseTree(extraction, extraction.tree.field(node, 'argument'), {
      node,
      kind,
      rank: isInactive ? BindingRank.Inactive : BindingRank.Imported,
    });
  },
  extern_crate_declaration(extraction, node) {
    const name = extraction.tree.text(extraction.tree.field(node, 'name'));
    const crate = extraction.addImport(name === 'self' ? 'crate' : name, node);
    extraction.bindItem(
      toPrefixKey(extraction.tree.text(extraction.tree.field(node, 'alias')) || name),
      crate,
      BindingRank.Imported,
    );
  },
};
