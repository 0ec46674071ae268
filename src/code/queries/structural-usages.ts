/** Finds calls through a TypeScript interface or a Python protocol, which a class can satisfy without declaring it. */

import { computeClosure } from '../../util/graph-algorithms.js';
import { DefinitionFlag } from '../facts/facts.js';
import type { Graph } from '../graph/graph.js';
import { listBaseTypes, listMembers, listOverriddenMembers, memoizePerDefinition } from '../graph/hierarchy.js';
import type { Definition } from '../graph/source-file.js';
import type { DefinitionUsage } from './usage.js';

const listMemberNames = memoizePerDefinition((graph, type) => {
  const types = computeClosure([type], (subtype) => listBaseTypes(graph, subtype));
  return new Set([...types].flatMap((supertype) => listMembers(graph, supertype).map(({ name }) => name)));
});

/** True if `owner` has every required method of `contract`, by name. An inline type has no definition to compare. */
function satisfiesContract(graph: Graph, owner: Definition, contract: Definition | undefined): boolean {
  if (!contract?.isType) return true;
  const names = listMemberNames(graph, owner);
  return listMembers(graph, contract).every(
    ({ isCallable, name, fact }) => !isCallable || names.has(name) || fact.signature.includes(`${name}?`),
  );
}

export function findStructuralUsages(graph: Graph, definition: Definition): DefinitionUsage[] {
  const { parent, kind, file, name } = definition;
  if (kind !== 'method' || !parent || definition.hasFlag(DefinitionFlag.Abstract | DefinitionFlag.Private)) return [];
  return graph
    .findDefinitionsByName(name)
    .filter(
      (member) =>
        member !== definition &&
        member.file.language === file.language &&
        file.language.isStructuralMember?.(member) &&
        !listOverriddenMembers(graph, definition).includes(member) &&
        satisfiesContract(graph, parent, member.parent),
    )
    .flatMap((through) => graph.listIncomingLinks(through).map((link) => ({ link, definition, through })))
    .filter(({ link }) => link.file.isTestCode || !definition.isTestCode);
}
