import { expect, test } from 'vitest';
import { selectLines } from '../../src/logs/select-lines.js';
import { condenseLog } from '../../src/logs/summarize.js';

const summarizeLog = (log) => condenseLog(log, { passed: false, root: '/project' });

test('failures are found at the start, middle and end of a million short lines', () => {
  const filler = 'y\n'.repeat(500_000);
  const createFailure = (name) => `--- FAIL: ${name} (0.00s)\n    a_test.go:7: got 1\nFAIL\n`;
  const log = ['TestFirst', 'TestMiddle', 'TestLast'].map(createFailure).join(filler);
  expect(selectLines(log).lines.length).toBeLessThan(2000);
  expect(summarizeLog(log).failures).toEqual(
    ['TestFirst', 'TestMiddle', 'TestLast'].map((name) => ({ name, file: 'a_test.go', line: 7, message: ['got 1'] })),
  );
});

test('context is reduced before any failure is omitted', () => {
  const filler = 'y\n'.repeat(300);
  const log = Array.from({ length: 1000 }, (_, index) => `a.c:${index + 1}: error: bad\n${filler}`).join('');
  expect(summarizeLog(log).failures).toHaveLength(1000);
});

test('the summary reports when too many lines match a failure pattern', () => {
  expect(summarizeLog('error\n'.repeat(200_000)).lines.at(-1)).toContain('only the first and last were analyzed');
});
