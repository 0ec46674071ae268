/**
 * Compares two versions of a file's interface: all of its facts that can affect resolution in another file.
 *
 * Invariant: every fact that the resolver reads across files must be compared here, or in `hasModuleResolutionChange`.
 * A difference is either attributed to specific definitions and names, or forces a full relink. Reporting too much only
 * costs time; omitting a fact leaves stale links.
 */

import { deduplicateItems, groupBy } from '../../../util/collections.js';
import {
  type DefinitionFact,
  DefinitionFlag,
  type FileFacts,
  type ImportFact,
  type NameTable,
} from '../../facts/facts.js';
import { OPERANDS_BY_OP, TERM_WIDTH, type Term, TermOp } from '../../facts/terms.js';

export interface InterfaceChange {
  /** For each old definition index, the new index, or -1 if it has no counterpart. */
  newIndexes: number[];
  removed: DefinitionFact[];
  /**
   * The new indexes of added definitions and of changed definitions. A definition whose kind, flags, parent, bases or
   * prototype key differ counts as removed and added.
   */
  added: number[];
  changed: number[];
  /** Whether the only differences are in the parameters of functions. */
  isParameterOnly: boolean;
  /** The names in the file's tables that were added, removed or bound to a different term. */
  rebound: { name: string; isInFileTable: boolean }[];
}

/** Omits the line number, which does not affect resolution. */
export function serializeImport({ specifier, member, names, kind }: ImportFact): string {
  return JSON.stringify([specifier, member, names, kind]);
}

function serializeModuleHeader({ summary, wildcardNames, tables, exports }: FileFacts): string {
  const { skipped, isGenerated, hasTests, namespace, innerNamespaces, buildConstraint, hasGlobalInclude } = summary;
  const wildcards = [...tables, exports].map((table) => table?.wildcards.length);
  return JSON.stringify([
    skipped,
    isGenerated,
    hasTests,
    namespace,
    innerNamespaces,
    buildConstraint,
    hasGlobalInclude,
    wildcardNames,
    wildcards,
  ]);
}

/**
 * Maps the index of the n-th definition of each name in `before` to the index of the n-th definition of that name in
 * `after`.
 */
function mapDefinitionIndexes(before: DefinitionFact[], after: DefinitionFact[]): number[] {
  const byName = groupBy([...after.keys()].reverse(), (index) => after[index]!.name);
  return before.map(({ name }) => byName.get(name)?.pop() ?? -1);
}

/**
 * Terms are compared structurally, because editing a body renumbers them. They can form cycles, so a pair that is
 * already being compared is assumed equal.
 */
function createTermComparer(
  before: FileFacts,
  after: FileFacts,
  isSameDefinition: (oldIndex: number, newIndex: number) => boolean,
) {
  const width = after.terms.length;
  const isSameOperand: Record<string, (oldValue: number, newValue: number) => boolean> = {
    n: (oldValue, newValue) => oldValue === newValue,
    s: (oldValue, newValue) => before.strings[oldValue] === after.strings[newValue],
    d: isSameDefinition,
    i: (oldValue, newValue) =>
      serializeImport(before.summary.imports[oldValue]!) === serializeImport(after.summary.imports[newValue]!),
  };
  const equalPairs = new Set<number>();
  return (first: Term, second: Term): boolean => {
    const pairs = new Set([first * width + second]);
    for (const pair of pairs) {
      if (equalPairs.has(pair)) continue;
      const oldRow = Math.floor(pair / width) * TERM_WIDTH;
      const newRow = (pair % width) * TERM_WIDTH;
      if (before.terms[oldRow] !== after.terms[newRow]) return false;
      const operands = OPERANDS_BY_OP[after.terms[newRow] as TermOp];
      for (let index = 0; index < operands.length; index++) {
        const oldValue = before.terms[oldRow + 1 + index]!;
        const newValue = after.terms[newRow + 1 + index]!;
        if (operands[index] === 't') pairs.add(oldValue * width + newValue);
        else if (!isSameOperand[operands[index]!]!(oldValue, newValue)) return false;
      }
    }
    for (const pair of pairs) equalPairs.add(pair);
    return true;
  };
}

/**
 * Returns the interface differences between `before` and `after`, or undefined if they cannot be attributed to specific
 * names, as with a new wildcard import or a different package.
 */
export function diffInterfaces(before: FileFacts, after: FileFacts): InterfaceChange | undefined {
  if (serializeModuleHeader(before) !== serializeModuleHeader(after)) return undefined;
  const newIndexes = mapDefinitionIndexes(before.definitions, after.definitions);
  const isSameDefinition = (oldIndex: number, newIndex: number) =>
    oldIndex < 0 ? newIndex < 0 : newIndex >= 0 && newIndexes[oldIndex] === newIndex;
  const isSameTerm = createTermComparer(before, after, isSameDefinition);
  const listTables = ({ tables, exports }: FileFacts): NameTable[] => (exports ? [...tables, exports] : tables);
  const rebound: InterfaceChange['rebound'] = [];
  for (const [index, newTable] of listTables(after).entries()) {
    const oldTable = listTables(before)[index]!;
    if (
      !isSameDefinition(oldTable.owner, newTable.owner) ||
      !oldTable.wildcards.every((term, index) => isSameTerm(term, newTable.wildcards[index]!))
    )
      return undefined;
    for (const name of deduplicateItems([...oldTable.names.keys(), ...newTable.names.keys()])) {
      const [oldValue, newValue] = [oldTable.names.get(name), newTable.names.get(name)];
      if (oldValue === undefined || newValue === undefined || !isSameTerm(oldValue, newValue))
        rebound.push({ name, isInFileTable: index === 0 });
    }
  }

  const change: InterfaceChange = { newIndexes, removed: [], added: [], changed: [], rebound, isParameterOnly: true };
  const getReturnTerm = ({ terms }: FileFacts, { kind, value }: DefinitionFact) =>
    /^(function|method)$/.test(kind) && terms[value * TERM_WIDTH] === TermOp.Function
      ? terms[value * TERM_WIDTH + 2]
      : undefined;
  const isNew = after.definitions.map(() => true);
  for (const [index, oldValue] of before.definitions.entries()) {
    const newValue = after.definitions[newIndexes[index]!];
    if (
      newValue?.kind !== oldValue.kind ||
      newValue.flags !== oldValue.flags ||
      newValue.parameterTypes !== oldValue.parameterTypes ||
      !isSameDefinition(oldValue.parent, newValue.parent) ||
      !isSameTerm(oldValue.bases, newValue.bases)
    ) {
      change.removed.push(oldValue);
      continue;
    }
    isNew[newIndexes[index]!] = false;
    if (isSameTerm(oldValue.value, newValue.value) && isSameTerm(oldValue.typeParameters, newValue.typeParameters))
      continue;
    change.changed.push(newIndexes[index]!);
    const [oldReturnTerm, newReturnTerm] = [getReturnTerm(before, oldValue), getReturnTerm(after, newValue)];
    change.isParameterOnly &&=
      oldReturnTerm !== undefined && newReturnTerm !== undefined && isSameTerm(oldReturnTerm, newReturnTerm);
  }
  change.added = [...isNew.keys()].filter((index) => isNew[index]);
  // Adding or removing a variable's assigned members changes how it is dereferenced: see `hasOwnMembers`.
  const parentIndexes = [
    ...change.removed.flatMap(({ flags, parent }) => (flags & DefinitionFlag.Static ? (newIndexes[parent] ?? []) : [])),
    ...change.added.flatMap((index) =>
      after.definitions[index]!.flags & DefinitionFlag.Static ? after.definitions[index]!.parent : [],
    ),
  ];
  change.changed.push(
    ...parentIndexes.filter((index) => /^(variable|field)$/.test(after.definitions[index]?.kind ?? '')),
  );
  change.isParameterOnly &&= change.removed.length + change.added.length + rebound.length === 0;
  return change;
}

export function isInterfaceUnchanged({ removed, added, changed, rebound }: InterfaceChange): boolean {
  return removed.length + added.length + changed.length + rebound.length === 0;
}
