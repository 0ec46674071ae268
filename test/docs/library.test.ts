import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createExampleProject } from '../support/example.js';

test("the library page's program runs", () => {
  const [, program] = /```js\n(.*?)```/s.exec(readFileSync('docs/library.md', 'utf8'));
  const library = new URL('../../dist/index.js', import.meta.url);
  const printStatement = 'console.log(JSON.stringify({ will: will.map(({ id }) => id), cycles, fresh }));';
  const input = program.replace('metaproject-ctx', library) + printStatement;
  const { stdout, stderr } = createExampleProject().run(process.execPath, ['--input-type=module'], { input });
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toEqual({
    will: expect.arrayContaining(['src/pay/retry.ts#retry']),
    cycles: [],
    fresh: true,
  });
});
