/** Resolves paths such as `crate::a::B` and `<T as Trait>::f`. */
import type { ReferenceKind } from '../../facts/facts.js';
import { type Term, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import { isCapitalized, type RustExtraction, toPrefixKey } from './extraction.js';

const MAX_SEGMENTS = 40;

export function isScoped(extraction: RustExtraction, node: Node): boolean {
  const kind = extraction.tree.kind(node);
  return kind === 'scoped_identifier' || kind === 'scoped_type_identifier';
}

/** Returns the last segment of `path`, without its type arguments. */
export function getLastSegment(extraction: RustExtraction, path: Node): Node {
  const basePath = extraction.tree.kind(path).startsWith('generic_type') ? extraction.tree.first(path) : path;
  return isScoped(extraction, basePath) ? extraction.tree.field(basePath, 'name') : basePath;
}

/** Returns the module that is `levels` above the current module. */
function resolveAncestorModule(extraction: RustExtraction, levels: number): Term {
  const levelsAboveFile = levels - extraction.inlineModules.length;
  if (levelsAboveFile < 0) return extraction.terms.definition(extraction.inlineModules.at(-1 - levels)!);
  return extraction.getImpliedImport(levelsAboveFile === 0 ? 'self' : Array(levelsAboveFile).fill('super').join('::'));
}

/**
 * Resolves the lowercase first path segment `name` to a module in scope, or else to a crate. Resolution is deferred
 * until every name is bound.
 */
function resolveModuleOrCrate(extraction: RustExtraction, name: string, isInUse: boolean): Term {
  const { terms, scopes } = extraction;
  const key = toPrefixKey(name);
  const inScope = extraction.lookup(key);
  const { moduleScope } = scopes;
  if (scopes.findLocal(key) || moduleScope.variables?.has(key)) return inScope;
  const reserved = terms.reserveTerm();
  const rootMember = isInUse ? terms.member(extraction.getImpliedImport('crate'), key) : UNKNOWN;
  extraction.deferredActions.push(() => {
    const isBound = moduleScope.variables?.has(key);
    terms.fillReserved(
      reserved,
      isBound ? inScope : terms.prefer(extraction.getImpliedImport(name), terms.prefer(rootMember, inScope)),
    );
  });
  return reserved;
}

/** Resolves `names`, the segments before the last `::` of a path. An empty first segment represents a leading `::`. */
export function resolvePrefix(extraction: RustExtraction, names: string[], isInUse = false): Term {
  const first = names[0]!;
  let next = 1;
  let term: Term;
  if (first === 'crate' || first === '$crate') term = extraction.getImpliedImport('crate');
  else if (first === 'Self') term = extraction.self;
  else if (first === '') {
    const name = names[next++] ?? '';
    term = extraction.terms.prefer(
      extraction.getImpliedImport(name),
      extraction.terms.member(extraction.getImpliedImport('crate'), toPrefixKey(name)),
    );
  } else if (first === 'self' || first === 'super') {
    while (names[next] === 'super') next++;
    term = resolveAncestorModule(extraction, first === 'self' ? next - 1 : next);
  } else term = isCapitalized(first) ? extraction.lookup(first) : resolveModuleOrCrate(extraction, first, isInUse);
  for (; next < names.length; next++) term = extraction.terms.member(term, toPrefixKey(names[next]!));
  return term;
}

/** Returns the segments of `path`, or undefined if it contains a type expression, as in `Vec::<T>::new`. */
export function splitPath(extraction: RustExtraction, path: Node): string[] | undefined {
  const { tree } = extraction;
  const names: string[] = [];
  let node = path;
  for (; isScoped(extraction, node) && names.length < MAX_SEGMENTS; node = tree.field(node, 'path'))
    names.unshift(extraction.getIdentifierText(tree.field(node, 'name')));
  return tree.getSubtreeEnd(node) > node + 1 ? undefined : [extraction.getIdentifierText(node), ...names];
}

/** Visits the part of a path before the last `::`, and records a reference if it is a type. */
export function visitPrefix(extraction: RustExtraction, prefix: Node): Term {
  const names = splitPath(extraction, prefix);
  if (!names) return isScoped(extraction, prefix) ? visitPath(extraction, prefix, 'type') : extraction.visit(prefix);
  const term = resolvePrefix(extraction, names);
  const name = names.at(-1)!;
  const isType = isCapitalized(name) && name !== 'Self' && extraction.scopes.findLocal(name)?.isLink !== false;
  return isType ? extraction.addReference('type', term, getLastSegment(extraction, prefix), name) : term;
}

/** Resolves a path or a single identifier, and records a reference of `kind`. */
export function visitPath(extraction: RustExtraction, path: Node, kind: ReferenceKind): Term {
  const { tree } = extraction;
  if (!isScoped(extraction, path))
    return path === NONE
      ? UNKNOWN
      : tree.text(path) === 'Self'
        ? extraction.self
        : extraction.readIdentifier(path, kind);
  const name = tree.field(path, 'name');
  return extraction.addReference(
    kind,
    extraction.terms.member(visitPrefix(extraction, tree.field(path, 'path')), extraction.getIdentifierText(name)),
    name,
  );
}
