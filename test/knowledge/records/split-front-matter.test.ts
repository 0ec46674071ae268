import { expect, test } from 'vitest';
import { createHeading } from '../../../src/knowledge/records/body.js';
import { composeRecord } from '../../../src/knowledge/records/serialize.js';
import { splitFrontMatter } from '../../../src/knowledge/records/split-front-matter.js';

test.each([
  ['---\na: b\n---\n\nBody\n--- \n', 'a: b\n', 2, '\nBody\n--- \n'],
  ['\ufeff\r\n--- \r\na: b\r\n\r\n---\t\r\nBody', 'a: b\r\n\r\n', 3, 'Body'],
  ['--- YML \na: b\n----\n---x\n---', 'a: b\n----\n---x\n', 2, ''],
])('passes the block of %j to the engine, and keeps the body', (text, yaml, firstLine, body) => {
  const { data, start, end, bodyStart } = splitFrontMatter(text, (...parameters) => parameters);
  expect([data, text.slice(start, end), text.slice(bodyStart)]).toEqual([[yaml, firstLine], yaml, body]);
});

test.each(['---', '---\na: b\n', '---\na: b\n----\n', '----\na: b\n---\n', '--- a b\nc\n---\n', 'Text\n---\n---\n'])(
  '%j has no front matter',
  (text) => expect(splitFrontMatter(text, () => expect.unreachable())).toBeUndefined(),
);

test.each(['js', 'JS', 'javascript', 'JavaScript', 'json', 'coffee', 'constructor'])(
  'a block marked %s is neither parsed nor executed',
  (language) => {
    const text = `---${language}\n{ a: (globalThis.wasExecuted = true) }\n`;
    expect(splitFrontMatter(text)).toBeUndefined();
    const block = splitFrontMatter(`${text}---\n`, () => expect.unreachable());
    expect([block.unsupportedLanguage, globalThis.wasExecuted]).toEqual([language, undefined]);
  },
);

test('a long run of blank lines is preserved', () => {
  const yaml = `a: b${'\n'.repeat(400_000)}`;
  expect(splitFrontMatter(`---\n${yaml}---\n`, (block) => block === yaml).data).toBe(true);
  expect(splitFrontMatter(`---\n${yaml}`)).toBeUndefined();
});

test("a new record has escaped headings and the user's Markdown verbatim", () => {
  const text = '    indented\n\n* [ ] edit __init__.py\n\n\nTitle\n---\n<b>\\';
  expect(composeRecord({ id: 'A' }, '*T*', [createHeading(2, '<A>'), `\n${text}\n`, '', createHeading(2, 'B')])).toBe(
    `---\nid: A\n---\n# \\*T\\*\n\n## \\<A>\n\n${text}\n\n## B\n`,
  );
});
