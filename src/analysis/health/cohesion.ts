/** Finds classes whose methods form groups that share no field and never call each other. */

import { DefinitionFlag } from '../../code/facts/facts.js';
import type { Graph } from '../../code/graph/graph.js';
import type { Definition, SourceFile } from '../../code/graph/source-file.js';
import { appendValueToGroup } from '../../util/collections.js';
import { findCyclicComponents } from '../../util/graph-algorithms.js';
import type { HealthFinding } from './rules.js';

/** The minimum method count of a reported group. The group must also contain a field. */
const MIN_METHODS = 4;

const isMethod = (member: Definition) =>
  member.kind === 'method' && !member.hasFlag(DefinitionFlag.Static | DefinitionFlag.Abstract);
const listSubtree = (definition: Definition): Definition[] => [definition, ...definition.children.flatMap(listSubtree)];

/**
 * Groups the members of `type` that are connected by references. The constructor is excluded, because it typically
 * accesses every field.
 */
function findMethodGroups(graph: Graph, type: Definition): Definition[][] {
  const neighbors = new Map<Definition, Definition[]>();
  for (const method of type.children.filter((member) => isMethod(member) || member.kind === 'property')) {
    const usedDefinitions = listSubtree(method).flatMap((descendant) =>
      graph.listOutgoingLinks(descendant).flatMap(({ targets }) => targets),
    );
    for (const member of usedDefinitions.filter(({ parent, kind }) => parent === type && kind !== 'constructor')) {
      appendValueToGroup(neighbors, method, member);
      appendValueToGroup(neighbors, member, method);
    }
  }
  return findCyclicComponents(neighbors.keys(), (member) => neighbors.get(member)!)
    .filter((group) => group.some(({ kind }) => kind === 'field'))
    .map((group) => group.filter(isMethod).sort((a, b) => a.line - b.line))
    .filter((methods) => methods.length >= MIN_METHODS)
    .sort((a, b) => a[0]!.line - b[0]!.line);
}

export function findLowCohesion(graph: Graph, file: SourceFile): HealthFinding[] {
  return file.definitions.flatMap((type) => {
    const isCandidate = type.isType && !type.isTestCode && type.children.filter(isMethod).length >= 2 * MIN_METHODS;
    const groups = isCandidate ? findMethodGroups(graph, type) : [];
    if (groups.length < 2) return [];
    const descriptions = groups.map((methods) => `${methods[0]!.name} and ${methods.length - 1} more`);
    const message = `Method groups share no fields or calls: ${descriptions.join('; ')}.`;
    return { rule: 'low-cohesion', file: file.path, line: type.line, symbol: type.qualifiedName, message };
  });
}
