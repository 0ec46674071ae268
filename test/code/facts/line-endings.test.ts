import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';

test.each(['\n', '\r\n', '\r', '\r\r\n'])('blank lines count with the line ending %j', async (lineEnding) => {
  const text = ['// one', '', '', '', 'export function fifth() {}', ''].join(lineEnding);
  const { rows } = await createSandbox({ 'a.ts': text }).project.export({ what: 'symbols' });
  expect(rows).toMatchObject([{ name: 'fifth', line: 5 }]);
});
