/**
 * Checks that each relation resolves to one record of the expected type, and that each supersession chain ends in one
 * current record.
 */
import { loadCanon } from '../../../knowledge/canon/canon.js';
import { validateRelations } from '../../../knowledge/canon/validate-relations.js';
import { loadMemories, type MemoryCollection } from '../../../knowledge/memory/memories.js';
import { findReachableNodes } from '../../../util/graph-algorithms.js';
import type { GateCheck, RuleViolation } from '../check.js';

function validateMemoryRelations({ relations: memoryRelations, getSuccessors }: MemoryCollection): RuleViolation[] {
  return memoryRelations.flatMap(({ from, text, line, matches }) => {
    const createViolation = (rule: string, message: string, remedy: string) => [
      { rule, file: from.path, line, message, remedy },
    ];
    if (matches.length === 0)
      return createViolation(
        'relation-dangling',
        `"${text}" matches no memory.`,
        'Use an id from `ctx memory list --all`.',
      );
    if (matches.length > 1)
      return createViolation(
        'relation-ambiguous',
        `"${text}" is ambiguous: it matches more than one memory.`,
        'Use the full id.',
      );
    const isCircular = findReachableNodes(from, getSuccessors).includes(matches[0]!);
    return isCircular
      ? createViolation(
          'relation-cycle',
          `"supersedes" relations form a cycle: ${matches[0]!.id}.`,
          'Remove one of these relations.',
        )
      : [];
  });
}

export const relationsCheck: GateCheck = {
  rules: {
    'relation-dangling': { severity: 'error', description: 'A relation matches no record.' },
    'relation-ambiguous': { severity: 'error', description: 'A relation matches more than one record.' },
    'relation-wrong-type': { severity: 'error', description: 'A relation refers to a record of the wrong type.' },
    'relation-cycle': { severity: 'error', description: 'Records supersede or depend on each other in a cycle.' },
    'relation-retired': { severity: 'error', description: 'An active record depends on or implements a retired one.' },
    'relation-two-successors': { severity: 'error', description: 'Two active records supersede the same one.' },
  },
  async run(repo) {
    const canon = await loadCanon(repo);
    const canonViolations = validateRelations(canon).map(({ record, advisory, ...violation }) => {
      // An adopted decision log may supersede one decision with two, so a violation that involves only adopted records
      // is advisory.
      const involved = [record, ...(violation.rule === 'relation-two-successors' ? canon.resolveCurrent(record) : [])];
      return { ...violation, file: record.path, advisory: advisory || involved.every(({ isExternal }) => isExternal) };
    });
    return [...canonViolations, ...validateMemoryRelations(await loadMemories(repo))];
  },
};
