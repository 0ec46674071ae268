/**
 * Migrates the baseline keys that ctx 0.1.0 wrote. The key of a finding defaults to its message, so each such message
 * that is reworded needs an entry here.
 */

/**
 * A pattern for an obsolete key, and its replacement. The first matching pattern is applied, and no pattern may match a
 * current message.
 */
type KeyMigration = [previousKey: RegExp, replacement: string];

const UNRESOLVED_REFERENCE: KeyMigration = [/" names (no [a-z ]+|more than one task)\.$/, '" matches $1.'];
const BROKEN_LINK: KeyMigration[] = [
  [/^The link to (.*) leads to no file\.$/s, 'Broken link to $1: no such file.'],
  [/^The link to (.*) names no heading in /s, 'Broken link to $1: no such heading in '],
];

const MIGRATIONS: Record<string, KeyMigration[]> = {
  'link-broken': BROKEN_LINK,
  'doc-link-broken': BROKEN_LINK,
  'record-duplicate-id': [[/^(.*) has the (id|number) (.*) too\.$/s, 'Duplicate $2 $3, also used by $1.']],
  'relation-dangling': [UNRESOLVED_REFERENCE],
  'relation-ambiguous': [
    [/" could be several memories\.$/, '" is ambiguous: it matches more than one memory.'],
    [/" could be any of /, '" is ambiguous: it matches '],
  ],
  'relation-cycle': [[/^("\w+") runs in a circle through /, '$1 relations form a cycle: ']],
  'relation-retired': [[/^(This record is \w+), but rests on /, '$1, but depends on ']],
  'relation-two-successors': [[/^More than one live record /, 'More than one active record ']],
  'requirement-id': [
    [/: It does not start with an id\.$/, ': Missing requirement id.'],
    [/: This id is used twice in the record\.$/, ': Duplicate requirement id.'],
  ],
  'requirement-keyword': [
    [/: ("[^"]+") binds only in capitals\.$/, ': The keyword $1 must be uppercase.'],
    [/: It has no MUST, SHALL, SHOULD or MAY\.$/, ': Missing keyword.'],
  ],
  'requirement-compound': [[/: It makes more than one demand\.$/, ': More than one keyword in one requirement.']],
  'requirement-pattern': [
    [/: It does not say who must do this\.$/, ': Missing subject before the keyword.'],
    [/: A requirement that opens with "If" needs "then"\.$/, ': Missing "then" after the "If" condition.'],
    [/: Its condition is not set off from who must act\.$/, ': Missing comma between the condition and the subject.'],
    [/: Its condition comes after the response\.$/, ': The condition must precede the response.'],
  ],
  'task-checkpoint': [
    [/^Since (.*) closed, its child (.*) is gone from it\.$/, 'Child task $2 was removed after $1 was completed.'],
    [/^Since (.*) closed, its child (.*) has changed\.$/, 'Child task $2 was modified after $1 was completed.'],
    [/^Since (.*) closed, its child (.*) was added\.$/, 'Child task $2 was added after $1 was completed.'],
  ],
  'task-edited': [
    [
      /^The criteria, scope, dependencies or makers of (.*) were edited by hand .*/,
      'The criteria, scope, dependencies or assignees of $1 were edited manually after it started. Revert or record the edit.',
    ],
    [
      /^The status or the proof of (.*) was edited by hand, .*/,
      'The status or verification results of $1 were edited manually and are ignored. Revert or record the edit.',
    ],
    [/ is debt, which cannot be cancelled\.$/, ' is a debt task and cannot be cancelled.'],
  ],
  'task-link': [
    [/" names no single task\.$/, '" does not match exactly one task.'],
    UNRESOLVED_REFERENCE,
    [/ waits for itself, through its dependencies or children\.$/, ' is part of a dependency cycle.'],
  ],
};

/** Converts `key` to its current format. Returns `key` unchanged if no migration for `rule` matches. */
export function migrateBaselineKey(rule: string, key: string): string {
  const migration = Object.hasOwn(MIGRATIONS, rule) && MIGRATIONS[rule]!.find(([pattern]) => pattern.test(key));
  return migration ? key.replace(...migration) : key;
}
