import { test } from 'vitest';
import { expectCalls } from '../../../support/graph.js';

test('a tuple index does not wrap around, and may contain underscores', () =>
  expectCalls({
    'a.py': `
      class First:
          def run(self): ...
      class Last:
          def run(self): ...
      def use(row: tuple[${'First, '.repeat(256)}Last], pair: tuple[First, Last]):
          row[0].run() # run → First.run
          row[256].run() # run → Last.run
          pair[0b0_1].run() # run → Last.run
          pair[4294967296].run() # run → maybe First.run | Last.run
    `,
  }));
