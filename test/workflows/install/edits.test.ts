import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { createManagedBlockEdit } from '../../../src/workflows/install/edits/block.js';
import { createJsonEdit } from '../../../src/workflows/install/edits/json.js';
import { createManagedFileEdit } from '../../../src/workflows/install/edits/whole-file.js';
import { createYamlListEdit } from '../../../src/workflows/install/edits/yaml-list.js';

function expectRoundTrip(edit, text) {
  const applied = edit.apply(text);
  expect(applied).not.toBe(text);
  expect(edit.apply(applied)).toBe(applied);
  expect(edit.revert(applied)).toBe(text);
  return applied;
}

const serverEdit = createJsonEdit('a.json', {
  keyPaths: [['servers']],
  key: 'ctx',
  value: { args: ['mine'] },
  valuePattern: /mine/,
});
const hookEdit = createJsonEdit('a.json', {
  keyPaths: [['hooks', 'Stop']],
  value: { run: 'mine' },
  valuePattern: /mine/,
});

test.each([
  undefined,
  '{}',
  '{ "a": 1 }\n',
  '{"servers":{},"hooks":{"Stop":[]}}',
  '{\n  "servers": {},\n  "hooks": {}\n}\n',
  '// top\n{\n  "a": 1 // why\n}\n',
  '{\n  // only a comment\n}\n',
  '{\r\n\t"servers": {\r\n\t\t"b": {}, /* x */\r\n\t},\r\n\t"hooks": { "Stop": [{ "run": "x" },] },\r\n}\r\n',
  '{\n    "url": "https://a.invalid", "hooks": {\n        "Stop": [\n            1\n        ]\n    }\n}',
])('applying and reverting a JSON entry restores %j', (text) => {
  const parseJsonc = (edited) => {
    const errors = [];
    const value = parse(edited, errors, { allowTrailingComma: true });
    expect(errors).toEqual([]);
    return value;
  };
  expect(parseJsonc(expectRoundTrip(serverEdit, text)).servers.ctx).toEqual({ args: ['mine'] });
  expect(parseJsonc(expectRoundTrip(hookEdit, text)).hooks.Stop.at(-1)).toEqual({ run: 'mine' });
});

test('any JSON object round-trips through both edits, with any indentation', () => {
  const settings = fc.dictionary(fc.stringMatching(/^[a-e]{1,3}$/), fc.jsonValue({ maxDepth: 2 }));
  const property = fc.property(settings, fc.constantFrom('', '  ', '\t'), (value, indent) => {
    const text = JSON.stringify(value, null, indent);
    const both = hookEdit.apply(serverEdit.apply(text));
    expect(JSON.parse(both)).toMatchObject(JSON.parse(text));
    expect(hookEdit.revert(serverEdit.revert(both))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("reverting preserves a user's entry that follows ctx's entry", () => {
  const text = '{\n  "servers": {\n    "ctx": { "args": ["mine"] },\n    "b": 1\n  }\n}\n';
  expect(serverEdit.revert(text)).toBe('{\n  "servers": {\n    "b": 1\n  }\n}\n');
});

test.each([
  ['{\n  "a": \n}', 'line 3 is not valid JSON'],
  ['{ "servers": [] }', 'expected an object at line 1'],
  ['{ "servers": { "ctx": { "command": "theirs" } } }', 'has a conflicting value'],
])('%j is refused', (text, reason) => {
  expect(() => serverEdit.apply(text)).toThrow(reason);
  expect(serverEdit.revert(text)).toBe(text);
});

test.each([
  undefined,
  'model: x',
  '# Only a comment\n',
  'read: A.md # why\nmodel: x\n',
  'read: [A.md, "B.md"]\n',
  'read:\n- A.md # why\nmodel: x\n',
  'read:\r\n    - local: A.md\r\n      rules: [x]\r\n\r\n# next\r\nmodel: x\r\n',
])('applying and reverting a YAML item restores %j', (text) => {
  const applied = expectRoundTrip(createYamlListEdit('a.yml', 'read', 'AGENTS.md'), text);
  const before = parseYaml(text ?? '') ?? {};
  expect(parseYaml(applied)).toEqual({ ...before, read: [before.read ?? [], 'AGENTS.md'].flat() });
});

test('applying and reverting a block restores any text', () => {
  const texts = fc.array(fc.constantFrom('a', ' ', '\n', '\r\n', '#'), { minLength: 1 }).map((parts) => parts.join(''));
  const property = fc.property(texts, (text) => void expectRoundTrip(createManagedBlockEdit('a.md', 'Ours'), text));
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a ctx-owned file can be updated and removed, unless the user has edited it', () => {
  const [older, newer] = [createManagedFileEdit('a.yml', "a: 'one'\n"), createManagedFileEdit('a.yml', "a: 'two'\n")];
  const formatted = older.apply(undefined).replaceAll("'", '"').replaceAll('\n', '\r\n');
  expect(newer.apply(formatted)).toContain('two');
  expect(newer.revert(formatted)).toBeUndefined();
  expect(() => newer.apply(`${formatted}b: 1\n`)).toThrow('was modified');
  expect(() => newer.revert(`${formatted}b: 1\n`)).toThrow('was modified');
});
