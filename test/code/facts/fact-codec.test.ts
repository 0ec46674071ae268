import { expect, test } from 'vitest';
import { decodeFacts, encodeFacts } from '../../../src/code/facts/fact-codec.js';
import { extractFileFacts } from '../../support/facts.js';

test.each([
  [32_767, 2],
  [32_768, 4],
])('a call on line %i round-trips with %i bytes per integer', async (line, width) => {
  const facts = await extractFileFacts('far.ts', `function far() {}${'\n'.repeat(line - 1)}far();`);
  const { terms, references, definitions } = decodeFacts(encodeFacts(facts));
  expect([...references]).toContain(line);
  expect([[...terms], [...references], definitions]).toEqual([
    [...facts.terms],
    [...facts.references],
    facts.definitions,
  ]);
  expect(references.BYTES_PER_ELEMENT).toBe(width);
});
