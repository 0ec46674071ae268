/** Extracts package declarations and imports for Java and Kotlin. */
import type { FactExtraction } from '../../facts/extraction.js';
import type { Term } from '../../facts/terms.js';
import type { Node } from '../../syntax/syntax-tree.js';

interface ImportSyntax {
  path: string[];
  /** The number of trailing segments of `path` that are not part of the package name, regardless of capitalization. */
  memberSegmentCount: number;
  isWildcard: boolean;
  /** True if the imported member is more likely a method than a field. Set only if the import can refer to either. */
  isCalled?: boolean;
  alias?: string;
}

export function splitQualifiedName(extraction: FactExtraction, name: Node): string[] {
  return extraction.tree.text(name).replace(/[\s`]/g, '').split('.');
}

function resolveMethodOrField({ terms }: FactExtraction, container: Term, name: string, isCalled: boolean): Term {
  return terms.prefer(terms.member(container, name, isCalled), terms.member(container, name, !isCalled));
}

export function addJvmImport(
  extraction: FactExtraction,
  node: Node,
  { path, memberSegmentCount, isWildcard, isCalled, alias }: ImportSyntax,
): void {
  const { terms, scopes } = extraction;
  const firstClass = path.findIndex(
    (part, index) => index >= path.length - memberSegmentCount || /^\p{Lu}/u.test(part),
  );
  const split = firstClass < 0 ? path.length : firstClass;
  const imported = extraction.addImport(path.slice(0, split).join('.'), node, 'static', path[split]);
  const enclosingTypes = path.slice(split, isWildcard ? undefined : -1);
  // A file may import a member of its own private class.
  const isSamePackage = enclosingTypes.length > 0 && path.slice(0, split).join('.') === extraction.namespace;
  const start = isSamePackage ? terms.globalType(enclosingTypes.shift()!, -1) : imported;
  const container = enclosingTypes.reduce((outer: Term, part) => terms.memberType(outer, part), start);
  if (isWildcard) scopes.current.table!.wildcards.push(container);
  else {
    const name = path.at(-1)!;
    scopes.bind(
      alias ?? name,
      isCalled === undefined
        ? terms.member(container, name)
        : resolveMethodOrField(extraction, container, name, isCalled),
    );
  }
}
