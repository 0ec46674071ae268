import fc from 'fast-check';
import { expect, test } from 'vitest';
import { appendText, editFrontMatter } from '../../../src/knowledge/records/edit-front-matter.js';
import { parseMarkdown } from '../../../src/knowledge/records/parse.js';
import { composeRecord } from '../../../src/knowledge/records/serialize.js';
import { decodeText } from '../../../src/util/text.js';

const parseRecord = (raw) => parseMarkdown(decodeText(Buffer.from(raw)), 'a.md');
const editRecord = (raw, changes) => editFrontMatter(raw, changes, 'a.md');

test.each([
  ['---\nStatus:   "draft"  # why\n---\nx', { status: 'accepted' }, '---\nStatus:   accepted  # why\n---\nx'],
  ["---\ntags: [ 'a' ] # c\n---\n", { tags: ['a', 'b,c'] }, `---\ntags: [ 'a', "b,c" ] # c\n---\n`],
  ['---\ntags:\n- a # c\nz: 1\n---\n', { tags: ['a', 'b'] }, '---\ntags:\n- a # c\n- b\nz: 1\n---\n'],
  ['---\na: 1\nb:\n  - x\n# c\nz: 1\n---\n', { b: undefined }, '---\na: 1\n# c\nz: 1\n---\n'],
  ['\ufeff# T\r\n', { status: 'draft' }, '\ufeff---\r\nstatus: draft\r\n---\r\n# T\r\n'],
])('edits %j with %j', (raw, changes, expected) => {
  expect(editRecord(raw, changes)).toBe(expected);
});

test('refuses an edit that would change another field', () => {
  expect(() => editRecord('---\na: &x one\nb: *x\n---\n', { a: 'two' })).toThrow(/Cannot edit the front matter/);
});

test('appends in the line ending of the file', () => {
  expect(appendText('# T\r\n', '## Log\n\nx')).toBe('# T\r\n\r\n## Log\r\n\r\nx\r\n');
});

const textArbitrary = fc.oneof(
  fc.string({ unit: 'grapheme' }),
  fc.constantFrom('0010', 'true', '**/x', 'a: b', '---', 'a\n---\nb', '#', ''),
);
const valueArbitrary = fc.oneof(
  textArbitrary,
  fc.array(textArbitrary, { minLength: 1 }),
  fc.array(fc.record({ by: textArbitrary }, { noNullPrototype: true }), { minLength: 1 }),
);
const existingField = fc.constantFrom(
  '',
  'k:\n',
  'K: old # c\n',
  'k: [a]\n',
  'k:\n  - a\n',
  'k: |\n  a\n  b\n',
  'k:\n  x: y\n',
  'k: "a\n  b"\n',
);

test('an edit sets the value and preserves every other byte', () => {
  const property = fc.property(
    existingField,
    valueArbitrary,
    fc.boolean(),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', '\ufeff'),
    (oldField, newValue, shouldAppend, lineEnding, byteOrderMark) => {
      const expected = shouldAppend ? ['a', newValue].flat() : newValue;
      const [head, middle, tail] = [`${byteOrderMark}---\nfirst:   'x' # one\n`, oldField, 'last: 0010\n'].map((part) =>
        part.replaceAll('\n', lineEnding),
      );
      const body = `---${lineEnding}# T${lineEnding}__init__.py  ${lineEnding}---`;
      const edited = editRecord(head + middle + tail + body, { k: expected });
      expect(parseRecord(edited).fields).toEqual({ first: 'x', k: expected, last: '0010' });
      expect(edited.startsWith(head) && edited.includes(tail) && edited.endsWith(body)).toBe(true);
      expect(new Set(edited.match(/\r?\n/g))).toEqual(new Set([lineEnding]));
    },
  );
  fc.assert(property, { seed: 4, numRuns: 150 });
});

test("a new record's title and fields round-trip", () => {
  const title = fc.string({ minLength: 1 }).map((words) => `${words.replace(/\s+/g, ' ')}x`.trim());
  const property = fc.property(title, valueArbitrary, (words, k) => {
    expect(parseRecord(composeRecord({ k }, words))).toMatchObject({ title: words, fields: { k }, problems: [] });
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});
