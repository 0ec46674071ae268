import { test } from 'vitest';
import { expectCalls } from '../../../support/graph.js';

test('a macro that starts with a long comment, or follows a long identifier, is parsed', async () => {
  await expectCalls({
    'src/lib.rs': [
      `declare! {\n${'    /// See https://example.invalid// \n'.repeat(80)}    pub NAME, style\n}`,
      `fn one() { let _ = Long { ${'a'.repeat(50)}:!(true) }; }`,
      'fn two() { one(); } // one → one',
    ].join('\n'),
  });
});
