// fixtures/logs contains the output of the real tools for one small project in /shop.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { condenseLog } from '../../src/logs/summarize.js';
import { generateSecrets } from '../scan/synthetic-secrets.js';
import { createSandbox } from '../support/sandbox.js';

const readLogFixture = (tool) => readFileSync(`test/fixtures/logs/${tool}.txt`, 'utf8');
const summarizeLog = (log, passed = false) => condenseLog(log, { passed, root: '/shop' });
const createFillerLines = (count) =>
  Array.from({ length: count }, (_, step) => `step ${step} went as planned\n`).join('');

const GO_FAILURES = [
  ['TestDouble/three', 'double_test.go', 7, 'got 5, want 6'],
  ['TestNegative', 'g/double_test.go', 11, 'panic: assignment to entry in nil map'],
];
const TSC_FAILURES = [
  [undefined, 'a.ts', 1, 'TS2322'],
  [undefined, 'a.ts', 2, 'TS2304'],
];
const FAILURES = {
  vitest: [
    ['double > doubles three', 'v.test.mjs', 4, 'expected 5 to be 6'],
    ['double > takes a negative', 'v.test.mjs', 5, 'RangeError: negative'],
  ],
  jest: [
    ['double › doubles three', 'sum.test.js', 4, 'Received:'],
    ['double › takes a negative', 'sum.test.js', 5, 'RangeError: negative'],
  ],
  mocha: [
    ['double > doubles three', 'sum.test.js', 4, '5 !== 6'],
    ['double > takes a negative', 'sum.cjs', 1, 'RangeError: negative'],
  ],
  'node-test': [
    ['doubles three', 'node.test.cjs', 4, '5 !== 6'],
    ['takes a negative', 'node.test.cjs', 5, 'negative'],
  ],
  pytest: [
    ['TestDouble::test_negative', 'test_double.py', 12, 'ValueError: negative'],
    ['TestDouble::test_three', 'test_double.py', 9, '5 != 6'],
  ],
  unittest: [
    ['test_negative (test_double.TestDouble.test_negative)', 'test_double.py', 12, 'ValueError: negative'],
    ['test_three (test_double.TestDouble.test_three)', 'test_double.py', 9, '5 != 6'],
  ],
  go: GO_FAILURES,
  'go-verbose': GO_FAILURES,
  tsc: TSC_FAILURES,
  'tsc-pretty': TSC_FAILURES,
};

test.each(Object.entries(FAILURES))('keeps each failure of %s, and omits the preceding output', (tool, expected) => {
  const { failures, lines } = summarizeLog(createFillerLines(500) + readLogFixture(tool));
  expect(failures.map(({ name, file, line, message }) => [name, file, line, message.join('\n')])).toEqual(
    expected.map(([name, file, line, cause]) => [name, file, line, expect.stringContaining(cause)]),
  );
  for (const [name, , , cause] of expected) expect(lines.join('\n')).toContain(name ?? cause);
  expect(lines.join('\n')).not.toContain('as planned');
});

test('hundreds of failures are all named within a tenth of the log', () => {
  const names = Array.from({ length: 300 }, (_, index) => `TestCase${index}`);
  const createFailure = (name, index) =>
    `--- FAIL: ${name} (0.00s)\n    a_test.go:${index + 1}: got ${index}, want 0\n${createFillerLines(15).replace(/^/gm, '        ')}\n`;
  const log = names.map(createFailure).join('');
  const text = summarizeLog(log).lines.join('\n');
  expect(text.match(/TestCase\d+/g)).toEqual(names);
  expect(text.length).toBeLessThan(log.length / 10);
});

test("an unknown tool's summary keeps error-like lines and the last lines", () => {
  const log = `${createFillerLines(200)}fatal: the disk is full\n${createFillerLines(200)}the end\n`;
  expect(summarizeLog(log).lines).toEqual(expect.arrayContaining(['fatal: the disk is full', 'the end']));
  expect(summarizeLog(log, true).lines).toHaveLength(3);
});

test('ctx run forwards the exit code, redacts its output, and saves the full log', () => {
  const { text, value } = generateSecrets().github;
  const log = `${createFillerLines(200)}Error: ${text} was refused\n${readLogFixture('tsc')}`;
  const sandbox = createSandbox({
    log,
    'tool.cjs': "console.log(require('fs').readFileSync('log', 'utf8')); process.exitCode = 3;",
  });
  const { status, stdout } = sandbox.ctx('run', '--', process.execPath, 'tool.cjs');
  expect(status).toBe(3);
  expect(stdout).toMatch(/TS2322.*TS2304.*was refused\nExit 3\./s);
  expect(stdout).not.toContain(value);
  expect(sandbox.read(/in (\S+\.log)/.exec(stdout)[1])).toContain(log);
});

test.each([
  ["boot.rb:3:in 'load': no such gem (Gems::NotFound)", (n) => `\tfrom lib/step${n}.rb:${n}:in 'Step#run'`],
  ['Caused by: shop.NoPool: the pool is closed', (n) => `\tat shop.Step${n}.run(Step.java:${n})`],
  ['PHP Fatal error:  Uncaught NoPool: closed', (n) => `#${n} src/Step${n}.php(${n}): Step->run()`],
])('a long stack trace does not hide its message: %s', (message, formatFrame) => {
  const frames = Array.from({ length: 40 }, (_, index) => formatFrame(index));
  expect(summarizeLog(`${createFillerLines(50)}${message}\n${frames.join('\n')}\n`).lines).toContain(message);
});
