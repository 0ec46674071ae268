/** Validates the relations between canon records. */

import { sortBy } from '../../util/collections.js';
import { findCyclicComponents } from '../../util/graph-algorithms.js';
import { isExternalUrl } from '../records/urls.js';
import type { CanonCollection } from './canon.js';
import { CANON_TYPES, type CanonRecord, isActiveRecord, type RecordDiagnostic } from './record.js';
import { getLinkDestination } from './references.js';

type DeclaredRelation = CanonCollection['relations'][number];

const formatIds = (records: CanonRecord[]) => records.map(({ id }) => id).join(', ');

function checkRelationTypes({ from, kind, expectedType }: DeclaredRelation, to: CanonRecord): string | undefined {
  if (expectedType && to.type !== expectedType) return `${to.id} is a ${to.type}, but is listed as a ${expectedType}.`;
  if (/^supersede/.test(kind) && to.type !== from.type)
    return `A ${from.type} and a ${to.type} (${to.id}) cannot supersede each other.`;
  if (kind === 'implements' && CANON_TYPES.indexOf(to.type) >= CANON_TYPES.indexOf(from.type)) {
    return `A ${from.type} cannot implement a ${to.type} (${to.id}).`;
  }
  return undefined;
}

function checkRelation(
  canon: CanonCollection,
  relation: DeclaredRelation,
): [rule: string, message: string, remedy: string] | undefined {
  const { from, kind, text, matches } = relation;
  const [to] = matches;
  if (!to) {
    // A link may target any page, and is validated by the link check instead.
    const isNonRecordLink =
      isExternalUrl(getLinkDestination(text, from) ?? text) || (kind === 'related' && getLinkDestination(text, from));
    return isNonRecordLink
      ? undefined
      : ['relation-dangling', `"${text}" matches no canon record.`, 'Use an id from `ctx canon list --all`.'];
  }
  if (matches.length > 1)
    return ['relation-ambiguous', `"${text}" is ambiguous: it matches ${formatIds(matches)}.`, 'Use the full id.'];
  const mismatch = checkRelationTypes(relation, to);
  if (mismatch) return ['relation-wrong-type', mismatch, 'Correct the type, or use `related`.'];
  if ((kind === 'dependsOn' || kind === 'implements') && isActiveRecord(from) && !isActiveRecord(to)) {
    const current = canon.resolveCurrent(to);
    const remedy =
      current.length > 0
        ? `Change the relation to ${formatIds(current)}.`
        : 'Remove the relation, or deprecate this record.';
    return [
      'relation-retired',
      `This record is ${from.status}, but depends on ${to.id}, which is ${to.status}.`,
      remedy,
    ];
  }
  return undefined;
}

function checkCycles(canon: CanonCollection, kind: 'supersedes' | 'dependsOn'): RecordDiagnostic[] {
  return findCyclicComponents(canon.records, (record) => canon.listLinked(record, kind)).map((members) => {
    const { from, line } = canon.relations.find(
      ({ from, matches }) => members.includes(from) && members.includes(matches[0]!),
    )!;
    const message = `"${kind}" relations form a cycle: ${formatIds(sortBy(members, ({ id }) => id))}.`;
    return { rule: 'relation-cycle', record: from, line, message, remedy: 'Remove one of these relations.' };
  });
}

/**
 * Reports each record that has several successors. The diagnostic is a warning unless at least two successors are
 * accepted.
 */
function checkMultipleSuccessors(canon: CanonCollection): RecordDiagnostic[] {
  return canon.records.flatMap((record) => {
    const branches = canon.listLinked(record, 'supersededBy').map((successor) => canon.resolveCurrent(successor));
    const heads = [...new Set(branches.flat())];
    if (heads.length < 2 || branches.some((branch) => branch.length === heads.length)) return [];
    return {
      rule: 'relation-two-successors',
      record,
      message: `More than one active record supersedes this one: ${formatIds(heads)}.`,
      remedy: 'Supersede or reject all but one of them.',
      advisory: heads.filter(({ status }) => status === 'accepted').length < 2,
    };
  });
}

function checkMissingSuccessors(canon: CanonCollection): RecordDiagnostic[] {
  const hasSuccessor = (record: CanonRecord) =>
    canon.listLinked(record, 'supersededBy').length > 0 || record.relations.some(({ kind }) => kind === 'supersededBy');
  return canon.records
    .filter((record) => record.status === 'superseded' && !hasSuccessor(record))
    .map((record) => ({
      rule: 'relation-dangling',
      record,
      message: 'This record is superseded, but no record is named as its successor.',
      remedy: 'Add `supersededBy`, or set the status to `deprecated`.',
    }));
}

export function validateRelations(canon: CanonCollection): RecordDiagnostic[] {
  const relationDiagnostics = canon.relations.flatMap((relation) => {
    const [rule, message = '', remedy] = checkRelation(canon, relation) ?? [];
    return rule ? [{ rule, record: relation.from, line: relation.line, message, remedy }] : [];
  });
  const cycleDiagnostics = [...checkCycles(canon, 'supersedes'), ...checkCycles(canon, 'dependsOn')];
  return [
    ...relationDiagnostics,
    ...cycleDiagnostics,
    ...checkMultipleSuccessors(canon),
    ...checkMissingSuccessors(canon),
  ];
}
