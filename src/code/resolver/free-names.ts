/** Resolves a name that no local scope declares, searching from the innermost enclosing scope outwards. */
import type { NameTable } from '../facts/facts.js';
import { UNKNOWN } from '../facts/terms.js';
import type { Definition, SourceFile } from '../graph/source-file.js';
import type { MemberQuery, ResolverContext } from './context.js';
import { getPlainInstance } from './dereference.js';
import { narrowValueByUsage } from './disambiguation.js';
import {
  findNamespaceMember,
  isInconclusive,
  lookupNameInTable,
  resolveStubName,
  searchWildcards,
  toModuleValue,
  toNamespaceValue,
} from './names.js';
import { getParentNamespace } from './namespaces.js';
import { getTypeParameters } from './substitution.js';
import { type AbstractValue, createInstance, createNamedValue, createUnion, EXTERNAL_VALUE } from './values.js';

/** Returns the type of `this` inside `type`, which may be an extension. */
function getSelfType(context: ResolverContext, type: Definition): AbstractValue {
  const instanceType =
    type.kind === 'extension'
      ? context.evaluate(type.file, type.fact.value)
      : type.fact.typeParameters === UNKNOWN
        ? getPlainInstance(context, type)
        : createInstance(type, getTypeParameters(context, type));
  return { kind: 'self', instanceType };
}

/** Other files of the namespace may define more overloads of the function `declared`. */
function addNamespaceOverloads(
  context: ResolverContext,
  declared: AbstractValue,
  { entry }: SourceFile,
  { name, languageContext }: MemberQuery,
): AbstractValue {
  if (!languageContext.features.overloads || entry.namespace === undefined || declared.kind !== 'named')
    return declared;
  const localDefinition = declared.definitions[0]!;
  const overloads = localDefinition.isCallable
    ? context.namespaces.findDefinitions(languageContext.family, entry.namespace, name)
    : undefined;
  return overloads?.includes(localDefinition) ? createNamedValue(overloads) : declared;
}

function findNameInAmbientFiles(
  context: ResolverContext,
  from: SourceFile,
  query: MemberQuery,
): AbstractValue | undefined {
  const { modules, family } = query.languageContext;
  const result = modules
    .listAmbientFiles?.(query.name, from.path)
    .flatMap((file) => context.findMember(toModuleValue(context, { file }, family), query) ?? []);
  return result?.length ? createUnion(result) : undefined;
}

function findAtTopLevel(context: ResolverContext, file: SourceFile, query: MemberQuery): AbstractValue | undefined {
  const declared = narrowValueByUsage(lookupNameInTable(context, file, file.facts.tables[0]!, query.name), query);
  return declared && addNamespaceOverloads(context, declared, file, query);
}

export function findFreeName(
  context: ResolverContext,
  file: SourceFile,
  enclosing: Definition | undefined,
  query: MemberQuery,
): AbstractValue {
  // Fast path: most names are declared or imported at the top level, with no enclosing scope to search first.
  let searchStart = enclosing;
  while (searchStart && searchStart.kind !== 'namespace' && !query.languageContext.features.implicitThis)
    searchStart = searchStart.parent;
  return (
    (searchStart ? undefined : findAtTopLevel(context, file, query)) ??
    searchEnclosingScopes(context, file, searchStart, query)
  );
}

function searchEnclosingScopes(
  context: ResolverContext,
  file: SourceFile,
  enclosing: Definition | undefined,
  query: MemberQuery,
): AbstractValue {
  const { features, family, modules } = query.languageContext;
  const { tables } = file.facts;
  const { namespace } = file.entry;
  let fallback: AbstractValue | undefined;
  const deferInconclusiveResult = (result: AbstractValue | undefined) => {
    if (!isInconclusive(result)) return result;
    fallback ??= result;
    return undefined;
  };
  const findNameInNamespace = (name: string | undefined) =>
    name === undefined ? undefined : findNamespaceMember(context, { kind: 'namespace', family, name }, query);
  const findNameInWildcards = (table: NameTable | undefined) =>
    table && deferInconclusiveResult(searchWildcards(context, { kind: 'module', file, table }, query));

  function findNameInEnclosingScope(scope: Definition): AbstractValue | undefined {
    if (scope.kind !== 'namespace') {
      return features.implicitThis && (scope.isType || scope.kind === 'extension')
        ? deferInconclusiveResult(context.findMember(getSelfType(context, scope), query))
        : undefined;
    }
    const table = tables.find(({ owner }) => owner === scope.index);
    const declared = table && lookupNameInTable(context, file, table, query.name);
    return (
      declared ??
      (namespace === undefined ? undefined : context.findMember(toNamespaceValue(scope), query)) ??
      findNameInWildcards(table)
    );
  }

  function findNameInFileNamespace(): AbstractValue | undefined {
    const result = findNameInNamespace(namespace);
    // Packages that do not nest cannot refer to each other by relative names.
    return result?.kind === 'namespace' &&
      features.nominalArgumentTypes &&
      (query.isCalled || !features.outerNamespaces)
      ? undefined
      : result;
  }

  function findNameInAmbientImports(): AbstractValue | undefined {
    for (const fact of modules.listAmbientImports?.(file.path) ?? []) {
      const imported = toModuleValue(context, modules.resolve(fact, file.path), family);
      const container = fact.member
        ? context.findMember(imported, { ...query, name: fact.member, isCalled: false, typeArity: -1 })
        : imported;
      const result = container && deferInconclusiveResult(context.findMember(container, query));
      if (result && result.kind !== 'namespace') return result;
    }
    return undefined;
  }

  function findNameInOuterNamespaces(): AbstractValue | undefined {
    for (let outer = namespace; outer && features.outerNamespaces; ) {
      outer = getParentNamespace(outer);
      const result = findNameInNamespace(outer);
      if (result) return result;
    }
    return undefined;
  }

  for (let scope = enclosing; scope; scope = scope.parent) {
    const result = findNameInEnclosingScope(scope);
    if (result) return result;
  }
  const result =
    (enclosing && findAtTopLevel(context, file, query)) ??
    findNameInFileNamespace() ??
    findNameInOuterNamespaces() ??
    findNameInWildcards(tables[0]) ??
    findNameInAmbientImports() ??
    findNameInAmbientFiles(context, file, query) ??
    narrowValueByUsage(resolveStubName(context, query.languageContext, query.name), query);
  if (result) return result;
  // The name may be the first segment of a fully qualified name.
  return context.namespaces.listFiles(family, query.name) && namespace !== undefined
    ? { kind: 'namespace', family, name: query.name }
    : (fallback ?? EXTERNAL_VALUE);
}
