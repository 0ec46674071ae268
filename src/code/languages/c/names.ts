/** Resolves qualified names such as `a::B<T>::c`. */
import type { ReferenceKind } from '../../facts/facts.js';
import { type Term, TermOp, UNKNOWN } from '../../facts/terms.js';
import { NONE, type Node } from '../../syntax/syntax-tree.js';
import type { CExtraction } from './extraction.js';

export interface QualifiedName {
  /** The segment before each `::`. A leading `::` is represented by `NONE`. */
  scopes: Node[];
  token: Node;
  /** The template argument list after `token`, or `NONE`. */
  templateArguments: Node;
}

export function splitName({ tree }: CExtraction, node: Node): QualifiedName {
  const scopes: Node[] = [];
  let token = node;
  for (;;) {
    const kind = tree.kind(token);
    if (kind === 'qualified_identifier') {
      scopes.push(tree.field(token, 'scope'));
      token = tree.field(token, 'name');
    } else if (kind === 'dependent_name') token = tree.first(token);
    else if (kind !== 'template_type' && kind !== 'template_function' && kind !== 'template_method')
      return { scopes, token, templateArguments: NONE };
    else return { scopes, token: tree.field(token, 'name'), templateArguments: tree.field(token, 'arguments') };
  }
}

/**
 * Returns the name of `token`, normalized: without spaces around operator symbols, or a conversion operator's parameter
 * list.
 */
export function getNameText(extraction: CExtraction, token: Node): string {
  const kind = extraction.tree.kind(token);
  if (kind === 'operator_cast')
    return extraction
      .getOriginalText(token)
      .replace(/\s*\(.*/s, '')
      .replace(/\s+/g, ' ');
  return kind === 'operator_name' || kind === 'destructor_name'
    ? extraction.getOriginalText(token).replace(/\s+(?![a-z])/g, '')
    : extraction.getOriginalText(token);
}

export function visitTemplateArguments(extraction: CExtraction, list: Node): Term[] {
  return list === NONE ? [] : extraction.visitEach(list);
}

/** Resolves one `segment` of a qualified name to a type or namespace. */
function visitSegment(
  extraction: CExtraction,
  segment: Node,
  qualifier: Term | undefined,
  kind: ReferenceKind = 'type',
): Term {
  const { terms, scopes } = extraction;
  if (segment === NONE) return terms.namespace('');
  if (extraction.tree.kind(segment) === 'decltype') return extraction.visit(segment);
  const { token, templateArguments } = splitName(extraction, segment);
  const name = extraction.getOriginalText(token);
  if (name === 'std' && (qualifier === undefined || qualifier === terms.namespace(''))) return extraction.stdNamespace;
  const local = qualifier === undefined ? scopes.findLocal(name) : undefined;
  if (local && terms.getOp(local.declaredType) === TermOp.TypeParameter) return local.declaredType;
  const resolved =
    qualifier === undefined ? terms.globalType(name, extraction.context) : terms.memberType(qualifier, name);
  const type = extraction.addReference(kind, local?.isLink ? scopes.getValue(local) : resolved, token, name);
  return templateArguments === NONE
    ? type
    : terms.instance(type, visitTemplateArguments(extraction, templateArguments));
}

/**
 * Resolves `scope`. In `Traits<int>::f()`, it may be a template specialization: the specialization with identical
 * source text, or else any specialization defined in this file.
 */
function visitScope(extraction: CExtraction, scope: Node, qualifier: Term | undefined): Term {
  const { terms, tree } = extraction;
  const primaryTemplate = visitSegment(extraction, scope, qualifier);
  if (tree.kind(scope) !== 'template_type') return primaryTemplate;
  const spelling = tree.text(scope).replace(/\s+/g, '');
  const exactSpecialization =
    qualifier === undefined ? terms.globalType(spelling, extraction.context) : terms.memberType(qualifier, spelling);
  const specializations = extraction.specializations.get(extraction.getOriginalText(tree.field(scope, 'name'))) ?? [];
  return terms.intersection([exactSpecialization, terms.union([primaryTemplate, ...specializations])]);
}

export function visitScopes(extraction: CExtraction, scopes: Node[]): Term | undefined {
  return scopes.reduce<Term | undefined>((qualifier, scope) => visitScope(extraction, scope, qualifier), undefined);
}

/** Returns an instance of the type named by `node`. */
export function visitTypeName(extraction: CExtraction, node: Node, kind: ReferenceKind = 'type'): Term {
  const { scopes, token, templateArguments } = splitName(extraction, node);
  if (extraction.getOriginalText(token) === 'self$') return extraction.terms.self(extraction.self);
  const qualifier = visitScopes(extraction, scopes);
  if (templateArguments !== NONE) return visitSegment(extraction, extraction.tree.parent(token), qualifier, kind);
  return token === NONE ? UNKNOWN : extraction.terms.instance(visitSegment(extraction, token, qualifier, kind));
}

/** Resolves a name in an expression, without recording a reference to its last segment. */
export function resolveName(extraction: CExtraction, { scopes, token }: QualifiedName, isCalled = false): Term {
  const qualifier = visitScopes(extraction, scopes);
  return qualifier === undefined
    ? extraction.lookup(getNameText(extraction, token), isCalled)
    : extraction.terms.member(qualifier, getNameText(extraction, token), isCalled);
}

export function isPlainLocal(extraction: CExtraction, { scopes, token }: QualifiedName): boolean {
  return scopes.length === 0 && extraction.scopes.findLocal(extraction.getOriginalText(token))?.isLink === false;
}

export function visitName(extraction: CExtraction, node: Node): Term {
  const name = splitName(extraction, node);
  const term = resolveName(extraction, name);
  visitTemplateArguments(extraction, name.templateArguments);
  return isPlainLocal(extraction, name)
    ? term
    : extraction.addReference('reference', term, name.token, getNameText(extraction, name.token));
}

/** Runs `walk` inside `scopes`, for an out-of-line definition such as `void Outer::Inner::f() {}`. */
export function visitInQualifiedScope<T>(
  extraction: CExtraction,
  scopes: Node[],
  node: Node,
  walk: () => T,
  qualifier?: Term,
): T {
  const [scope, ...rest] = scopes;
  if (scope === undefined) return walk();
  if (scope === NONE) return visitInQualifiedScope(extraction, rest, node, walk, extraction.terms.namespace(''));
  const { terms, self, context } = extraction;
  const extension = extraction.addDefinition({
    kind: 'extension',
    name: splitName(extraction, scope).token,
    node,
    flags: extraction.visibility,
    docSummary: '',
  });
  return extraction.visitInside(extension, () => {
    extraction.context = context;
    const scopeTerm = visitSegment(extraction, scope, qualifier, 'extend');
    extraction.context = extension;
    extraction.self = terms.prefer(terms.instance(scopeTerm), scopeTerm);
    extraction.definitions[extension]!.value = extraction.self;
    const result = visitInQualifiedScope(extraction, rest, node, walk, scopeTerm);
    extraction.self = self;
    return result;
  });
}
