import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { expect, test } from 'vitest';
import { parseMarkdownTree } from '../../../src/knowledge/records/markdown-tree.js';
import { parseMarkdown } from '../../../src/knowledge/records/parse.js';
import { readPlan } from '../../../src/knowledge/tasks/plan/plan.js';
import { CANON_DIRECTORY, createDecision, createShopProject } from '../../support/records.js';

const RULES = 'rules:\n  - forbid: { from: src/ui/**, to: src/pay/** }';
const BODY = createDecision().replace(/^---[^#]*/, '');

test.each([
  ['a comment', `<!-- Draft -->\n---\nstatus: accepted\n${RULES}\n---\n${BODY}`, 2],
  ['the title', BODY.replace('\n', '\n\n---\nstatus: accepted\ngoverns: src\n---\n'), 3],
  ['a paragraph', `Draft\n\n---\ntype: decision\n---\n${BODY}`, 3],
  ['other front matter', `---\nstatus: accepted\n---\n---\n${RULES}\n---\n${BODY}`, 4],
  ['no opening fence', `status: accepted\n${RULES}\n---\n${BODY}`, 1],
  ['the body, with no fences', createDecision('', 'Title', RULES), 14],
])('front matter after %s is reported', async (_, text, line) => {
  expect(await createShopProject({ [`${CANON_DIRECTORY}/a.md`]: text }).listFindings(/record-invalid/)).toMatchObject([
    { severity: 'error', line, message: expect.stringContaining('unless it is at the start') },
  ]);
});

test.each([
  ['after blank lines', `\n \n${createDecision(RULES)}`],
  ['indented with no-break spaces', createDecision(RULES.replace('  - ', '\u00a0\u00a0-\u00a0'))],
  [
    'with an example in the body',
    createDecision(RULES, 'Title', `\`\`\`yaml\n---\n${RULES}\n---\n\`\`\`\n\n---\n\nNote: a\n\n---`),
  ],
])('front matter %s is enforced', async (_, text) => {
  expect(await createShopProject({ [`${CANON_DIRECTORY}/a.md`]: text }).summarizeFindings()).toEqual([
    'error canon-forbidden-import page.ts:1',
  ]);
});

test.each([
  ['nested more than 100', `---\na: ${'['.repeat(5000)}${']'.repeat(5000)}\n---\n`],
  ['nested more than 100', `---\na:\n  ${'- '.repeat(5000)}b\n---\n`],
  ['2000 keys', `---\n${Array.from({ length: 3000 }, (_, index) => `k${index}: a\n`).join('')}---\n`],
  ['emphasis markers', '*a '.repeat(4000) + 'b* '.repeat(4000)],
  ['nested brackets', '!['.repeat(4000) + '](a)'.repeat(4000)],
  ['4000 brackets', '[a](b) '.repeat(5000)],
  ['HTML comments', `a ${'<!-- '.repeat(300)}`],
  ['nested past column', `${'> '.repeat(5000)}a`],
  ['nested past column', `${'- '.repeat(5000)}a`],
  ['3200 lines', `> a\n${'> b\n'.repeat(4000)}`],
])('a document past a limit is reported with "%s"', (cause, text) => {
  expect(parseMarkdown(text, 'a.md').problems).toMatchObject([
    { file: 'a.md', message: expect.stringContaining(cause) },
  ]);
});

test('the gate warns about a document past a limit, and checks the rest', async () => {
  const sandbox = createShopProject({
    'a.md': `# A\n\n[b](missing.md)\n\n${'*a '.repeat(4000)}`,
    'b.md': '[c](absent.md)',
  });
  expect(await sandbox.summarizeFindings()).toEqual([
    'warning doc-link-broken a.md:3',
    'warning doc-link-broken b.md:1',
  ]);
  expect(sandbox.warnings).toContainEqual(expect.objectContaining({ file: 'a.md', line: 5 }));
});

test('a long table keeps all of its links', () => {
  const { links, problems } = parseMarkdown('| **a** | _b_ | [c](d.md) |\n'.repeat(700), 'a.md');
  expect([links.length, links.at(-1).line, problems]).toEqual([700, 700, []]);
});

test('windowed parsing produces the same tree as parsing the full document', () => {
  const blocks = [
    '# A [b][ref]\n',
    'Title\n===\n',
    'A *b*\n`c` [d](e)\n',
    '- a\n  - b\n\n    c\n- d\n\nText\n',
    '> a\nb\n> - c\n',
    '<!--\n\n# a\n\n-->\n',
    `~~~\n${'# a\n\n'.repeat(120)}~~~\n`,
    `${'1. a\n   b\n'.repeat(120)}\nText\n`,
  ];
  const text = `${Array.from({ length: 40 }, (_, index) => blocks[(index * 5 + (index >> 3)) % 8]).join('\n')}\n[ref]: a.md`;
  const serializeTree = ({ children }) =>
    JSON.stringify(children, (key, value) => (key === 'position' ? value.start : ['spread'].includes(key) ? 0 : value));
  expect(serializeTree(parseMarkdownTree(text).root)).toBe(serializeTree(unified().use(remarkParse).parse(text)));
});

test('a plan with no-break spaces parses like one with regular spaces', () => {
  const text =
    '# Refunds\n\n- [ ] T1 Add the table\n  - Check: `npm test`\n  - [ ] T2 Index it\n\n    Scope: `src/db`\n';
  const expected = readPlan({ file: 'plan.md', text });
  expect(expected.steps).toMatchObject([{}, { checks: ['npm test'] }, { scope: ['src/db'] }]);
  expect(readPlan({ file: 'plan.md', text: text.replaceAll(' ', '\u00a0') })).toEqual(expected);
});
