import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';
import { createBranchingFunction, repeatLines, summarizeFindings } from './samples.js';

const runHealth = (files, request = {}) => createSandbox(files, { git: false }).project.health(request);
const listFindings = async (files, rule) =>
  (await runHealth(files)).files.flatMap(({ findings }) => findings).filter((item) => (rule ?? /./).test(item.rule));

test('function metrics exclude comments and nested functions', async () => {
  const code = `
    export function total(items, rate = 1) {
      // A comment is not code.

      let sum = 0;
      for (const item of items) {
        if (item.a && item.b && item.c) {
          sum += item.price ?? 0;
        } else if (item.d) {
          sum -= 1;
        } else {
          items.forEach((other) => {
            sum += other ? 1 : 0;
          });
        }
      }
      return sum * rate;
    }`;
  expect((await runHealth({ 'a.ts': code }, { target: 'total' })).functions).toMatchObject([
    { symbol: 'total', line: 1, cyclomatic: 8, nesting: 2, parameters: 2, codeLines: 10 },
    { line: 11, cyclomatic: 2, cognitive: 1, codeLines: 1 },
  ]);
});

test.each(['a.js', 'a.ts'])('an optional call adds one to the cyclomatic complexity in %s', async (name) => {
  const { functions } = await runHealth({ [name]: 'function f(a) { a.b?.(); a?.c(); }' }, { target: 'f' });
  expect(functions[0].cyclomatic).toBe(3);
});

test.each([
  ['many-branches', 15, (n) => createBranchingFunction('f', n)],
  ['hard-to-follow', 20, (n) => createBranchingFunction('f', n + 1)],
  ['deep-nesting', 4, (n) => `function f(x) { ${repeatLines(n, () => 'if (x) ')}x(); }`],
  ['long-function', 80, (n) => `function f(x) {\n${repeatLines(n - 1, (i) => `  // step\n\n  x(${i});\n`)}}`],
  ['many-parameters', 6, (n) => `function f(${repeatLines(n, (i) => `p${i},`)}) {}`],
  ['large-class', 30, (n) => `class C {${repeatLines(n, (i) => `m${i}() {}\n`)}}`],
  ['large-file', 600, (n) => repeatLines(n, (i) => `function f${i}() {}\n`)],
])('%s is reported only above %i', async (rule, limit, code) => {
  const findings = await listFindings({ 'at.ts': code(limit), 'over.ts': code(limit + 1) }, new RegExp(rule));
  expect(findings).toMatchObject([{ file: 'over.ts', message: expect.stringContaining(`(limit ${limit}).`) }]);
});

test("reports per-item awaits and queries in loops, but not retries, searches or the loop's iterable", async () => {
  const code = `
    async function each(items) { for (const item of items) await item.send(); }
    async function perRow(db, ids) { for (const id of ids) { rows.push(db.findOne(id)); } }
    async function feeds(db) { for (const row of await db.query('x')) print(row); }
    async function retries(work) { for (let n = 0; n < 3; n++) await work(); while (busy()) await sleep(); }
    async function searches(items) { for (const item of items) { if (await item.fits()) return item; } }
    async function drains(stream) { for await (const chunk of stream) await write(chunk); }
    function starts(items) { for (const item of items) later(async () => await item.send()); }`;
  expect(summarizeFindings(await listFindings({ 'a.ts': code }, /loop/))).toEqual([
    'await-in-loop a.ts each',
    'query-in-loop a.ts perRow',
  ]);
});

test('reports low cohesion for two disjoint method groups, unless a method uses both', async () => {
  const createFieldGroup = (field) =>
    `private ${field} = 0;\n${repeatLines(4, (n) => `${field}${n}() { return this.${field} + ${n}; }\n`)}`;
  const files = {
    'split.ts': `export class Split {\n${createFieldGroup('cart')}${createFieldGroup('mail')}}`,
    'whole.ts': `export class Whole {\n${createFieldGroup('cart')}${createFieldGroup('mail')}both() { return this.cart0() + this.mail; }}`,
  };
  expect(await listFindings(files, /cohesion/)).toMatchObject([
    { symbol: 'Split', message: expect.stringContaining('cart0 and 3 more; mail0 and 3 more') },
  ]);
});

test('reports both copies of a clone regardless of comments, and ignores repeated data', async () => {
  const createStatements = (extra) => repeatLines(12, (n) => `  total += step(${n})${extra}\n`);
  const table = `export const TABLE = [\n${repeatLines(12, (n) => `  { id: ${n} },\n`)}];\n`;
  const files = {
    'a.ts': `function a() {\n${createStatements(';')}}\n${table}`,
    'b.ts': `// b\nfunction b() {\n${createStatements(' // why')}}\n${table}`,
  };
  expect((await listFindings(files, /clone/)).map(({ message }) => message).sort()).toEqual([
    'Lines 2-13 are duplicated at b.ts:3.',
    'Lines 3-14 are duplicated at a.ts:2.',
  ]);
});

test('reports cycles, dead code and untested files, and skips test files', async () => {
  const findings = await listFindings({
    'a.ts': `import { b } from './b';\nexport const a = () => b();\nfunction forgotten() {}\n`,
    'b.ts': `import { a } from './a';\n${createBranchingFunction('b', 12)}a();\n`,
    'alone.ts': createBranchingFunction('alone', 12),
    'a.test.ts': `import { a } from './a';\ntest('a', () => a());\n${createBranchingFunction('helper', 30)}`,
  });
  expect(summarizeFindings(findings)).toEqual(
    expect.arrayContaining(['cycle a.ts', 'cycle b.ts', 'dead-code a.ts forgotten']),
  );
  expect(summarizeFindings(findings).filter((item) => /untested|test\.ts/.test(item))).toEqual(['untested alone.ts']);
});

test('a handler named like a test is not a test', async () => {
  const files = {
    'app/views.py': 'from app.rules import classify\n\ndef test_connection(request):\n    pass\n',
    'app/rules.py': `def classify(value):\n${'    if value:\n        value -= 1\n'.repeat(12)}`,
  };
  expect((await runHealth(files)).warnings.join(' ')).toContain('No tests were found');
  const findings = await listFindings({ ...files, 'tests/test_other.py': 'def test_other():\n    pass\n' }, /untested/);
  expect(summarizeFindings(findings)).toEqual(['untested app/rules.py']);
});

test('a score is null when its input data is missing', async () => {
  const { files, warnings } = await runHealth({
    'broken.ts': 'export function f( {\n',
    'fine.ts': createBranchingFunction('f', 12),
  });
  const scores = Object.fromEntries(files.map((file) => [file.path, file.scores]));
  expect(scores['broken.ts']).toEqual({ defects: null, maintainability: null, performance: null });
  expect(scores['fine.ts']).toMatchObject({ defects: null, performance: 100 });
  expect(warnings.join(' ')).toMatch(/No history.*No tests were found.*No coverage/);
});
