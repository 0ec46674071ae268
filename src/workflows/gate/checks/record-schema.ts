/** Checks that records parse, that their front matter matches the schema, and that their ids are unique. */
import { loadCanon } from '../../../knowledge/canon/canon.js';
import type { CanonRecord } from '../../../knowledge/canon/record.js';
import { loadMemories } from '../../../knowledge/memory/memories.js';
import { getFieldLine, type MarkdownDocument } from '../../../knowledge/records/document.js';
import { loadWiki } from '../../../knowledge/wiki/pages.js';
import { groupBy } from '../../../util/collections.js';
import { getBaseName, getDirectory } from '../../../util/paths.js';
import type { GateCheck, RuleViolation } from '../check.js';

/** Pairs each record that has a duplicate key with the first record that has that key. */
function findDuplicates<T>(records: T[], getKey: (record: T) => string): [repeat: T, first: T][] {
  return [...groupBy(records, getKey).values()].flatMap(([first, ...rest]) =>
    rest.map((duplicate): [T, T] => [duplicate, first!]),
  );
}

function findDuplicateIds(records: { id: string; path: string; document: MarkdownDocument }[]): RuleViolation[] {
  return findDuplicates(records, ({ id }) => id.toLowerCase()).map(([{ id, path, document }, first]) => ({
    rule: 'record-duplicate-id',
    file: path,
    line: getFieldLine(document, 'id'),
    message: `Duplicate id ${id}, also used by ${first.path}.`,
    remedy: 'Change or delete one of the ids.',
  }));
}

function findDuplicateNumbers(records: CanonRecord[]): RuleViolation[] {
  // A translation, like `0001-title.de.md`, and an annex, like `0001a-…`, share their record's number.
  const numbered = records.filter(
    ({ number, path }) =>
      number !== undefined && !/\.[a-z]{2}(-\w+)?\.\w+$|^\D*\d+([a-z]|\.\d+)[-_]/i.test(getBaseName(path)),
  );
  return findDuplicates(numbered, ({ path, number }) => `${getDirectory(path)}/${number}`).map(
    ([{ path, number }, first]) => ({
      rule: 'record-duplicate-id',
      file: path,
      message: `Duplicate number ${number}, also used by ${first.path}.`,
      remedy: 'Renumber the later record.',
    }),
  );
}

export const recordSchemaCheck: GateCheck = {
  rules: {
    'record-invalid': { severity: 'error', description: 'A record has invalid front matter or conflict markers.' },
    'record-duplicate-id': {
      severity: 'error',
      description: 'Two records have the same id, or two decisions have the same number.',
    },
  },
  async run(repo) {
    const [canon, memories, wiki] = [await loadCanon(repo), await loadMemories(repo), await loadWiki(repo)];
    const problems = [canon, memories, wiki].flatMap(({ problems, warnings }) => [
      ...problems,
      ...warnings.map((warning) => ({ ...warning, advisory: !warning.message.includes('merge conflict') })),
    ]);
    return [
      ...problems.map((problem) => ({ ...problem, file: problem.file!, rule: 'record-invalid' })),
      ...[canon, memories, wiki].flatMap(({ records }) => findDuplicateIds(records)),
      ...findDuplicateNumbers(canon.records),
    ];
  },
};
