/** The type hierarchy: inheritance between types, and overriding between members. */

import { deduplicateItems, groupBy, memoize, memoizeWeak } from '../../util/collections.js';
import { computeClosure } from '../../util/graph-algorithms.js';
import { DefinitionFlag } from '../facts/facts.js';
import type { Graph } from './graph.js';
import { mayHaveSameParameters } from './override-matching.js';
import type { Definition } from './source-file.js';

/**
 * Memoizes `compute` per graph and definition. Traversals revisit common base types thousands of times, and a server
 * repeats them on each request.
 */
export function memoizePerDefinition<T>(compute: (graph: Graph, definition: Definition) => T): typeof compute {
  const getGraphCache = memoizeWeak((graph: Graph) => memoize((definition: Definition) => compute(graph, definition)));
  return (graph, definition) => getGraphCache(graph)(definition);
}

/** Returns the type that the extension `block` extends, or else `block` itself. */
export function getExtendedType(graph: Graph, block: Definition): Definition {
  if (block.kind !== 'extension') return block;
  return graph.listOutgoingLinks(block).find(({ kind, certain }) => kind === 'extend' && certain)?.targets[0] ?? block;
}

const listDeclarationBlocks = memoizePerDefinition((graph, type): Definition[] => {
  return deduplicateItems([
    type,
    ...graph.listIncomingLinks(type).flatMap(({ kind, from }) => (kind === 'extend' && from ? [from] : [])),
  ]);
});

/** Returns the declared members of `type`, including those of its extensions. */
export function listMembers(graph: Graph, type: Definition): Definition[] {
  return listDeclarationBlocks(graph, type).flatMap(({ children }) =>
    children.filter((child) => child.isListed && !child.hasFlag(DefinitionFlag.Local)),
  );
}

export const listBaseTypes = memoizePerDefinition((graph, type): Definition[] => {
  const links = listDeclarationBlocks(graph, type).flatMap((block) => graph.listOutgoingLinks(block));
  return deduplicateItems(links.flatMap((link) => (link.kind === 'inherit' ? link.targets : [])));
});

export const listSubtypes = memoizePerDefinition((graph, type): Definition[] => {
  return deduplicateItems(
    graph
      .listIncomingLinks(type)
      .flatMap(({ kind, from }) => (kind === 'inherit' && from ? [getExtendedType(graph, from)] : [])),
  );
});

/** Returns the definitions transitively reachable from `start`, excluding `start` even if the hierarchy is cyclic. */
function collectTransitive(start: Definition, getSuccessors: (type: Definition) => Definition[]): Definition[] {
  return [...computeClosure([start], getSuccessors)].slice(1);
}

const groupMembersByName = memoizePerDefinition((graph, type) => groupBy(listMembers(graph, type), ({ name }) => name));
const listAncestors = memoizePerDefinition((graph, type) =>
  collectTransitive(type, (definition) => listBaseTypes(graph, definition)),
);
const listDescendants = memoizePerDefinition((graph, type) =>
  collectTransitive(type, (definition) => listSubtypes(graph, definition)),
);

function getDeclaringType(graph: Graph, member: Definition): Definition | undefined {
  const canOverride = member.parent && member.kind !== 'constructor' && !member.hasFlag(DefinitionFlag.Local);
  return canOverride ? getExtendedType(graph, member.parent) : undefined;
}

function listMethodNames(graph: Graph, type: Definition): string[] {
  const selfAndAncestors = [type, ...listAncestors(graph, type)];
  return selfAndAncestors
    .flatMap((definition) => listMembers(graph, definition))
    .flatMap(({ isCallable, name }) => (isCallable ? [name] : []));
}

/**
 * With structural interfaces, as in Go, a type is assumed to implement an interface if it has all of its method names.
 */
function findStructuralMatches(
  graph: Graph,
  member: Definition,
  owner: Definition,
  direction: 'up' | 'down',
): Definition[] {
  if (!member.file.language.hasStructuralInterfaces) return [];
  return graph.findDefinitionsByName(member.name).filter((other) => {
    const otherOwner = other.file.language === member.file.language && getDeclaringType(graph, other);
    if (!otherOwner || otherOwner === owner) return false;
    const [interfaceType, type] = direction === 'up' ? [otherOwner, owner] : [owner, otherOwner];
    if (interfaceType.kind !== 'interface' || type.kind === 'interface') return false;
    const available = new Set(listMethodNames(graph, type));
    return listMethodNames(graph, interfaceType).every((name) => available.has(name));
  });
}

function findRelatedMembers(graph: Graph, member: Definition, direction: 'up' | 'down'): Definition[] {
  const owner = getDeclaringType(graph, member);
  if (!owner) return [];
  const types = (direction === 'up' ? listAncestors : listDescendants)(graph, owner);
  const declared = types
    .flatMap((type) => groupMembersByName(graph, type).get(member.name) ?? [])
    .filter((other) => !member.file.language.overridesByParameters || mayHaveSameParameters(member, other));
  return deduplicateItems([...declared, ...findStructuralMatches(graph, member, owner, direction)]);
}

/** Returns the members of base types and interfaces that `member` overrides or implements. */
export const listOverriddenMembers = memoizePerDefinition((graph, member) => findRelatedMembers(graph, member, 'up'));

/** Returns the members of subtypes that a call to `member` can dispatch to. */
export const listOverridingMembers = memoizePerDefinition((graph, member) => findRelatedMembers(graph, member, 'down'));
