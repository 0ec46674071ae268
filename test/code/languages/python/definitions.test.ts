import { expect, test } from 'vitest';
import { listDefinitions } from '../../../support/graph.js';
import { createSandbox } from '../../../support/sandbox.js';

test('signatures omit bodies and initializers', async () => {
  const definitions = await listDefinitions({
    'a.py': `
      LIMIT: int = 3
      type Pair[T] = tuple[T, T]
      class Colour(Enum):
          RED = 1
      class Cart(Base):
          def __init__(self, size=3):
              self._items: list = []
          @property
          def total(self) -> int: ...
      async def größe(*parts, key: str = 'secret'):
          def inner(): ...
      def _private(): ...
    `,
  });
  expect(definitions.sort()).toEqual(
    [
      '+variable LIMIT: LIMIT: int',
      '+type Pair: type Pair[T] = tuple[T, T]',
      '+class Colour: class Colour(Enum)',
      '+variant Colour.RED: RED',
      '+class Cart: class Cart(Base)',
      '+constructor Cart.__init__: def __init__(self, size=…)',
      'field Cart._items: _items: list',
      '+property Cart.total: @property def total(self) -> int',
      '+function größe: async def größe(*parts, key: str = …)',
      'function größe.inner: def inner()',
      'function _private: def _private()',
    ].sort(),
  );
});

test('test cases of pytest and unittest are detected', async () => {
  const { project } = createSandbox({
    'sums.py': 'def add(): ...\n',
    'tests/test_sums.py': `
      import unittest
      from sums import add
      def test_plain(): add()
      class TestGrouped:
          async def test_in_class(self): add()
      class Sums(unittest.TestCase):
          def testCamel(self): add()
      class Helper:
          def test_connection(self): add()
    `,
  });
  const { tests } = await project.tests({ targets: ['add'] });
  expect(tests[0].cases).toEqual(['test_plain', 'test_in_class', 'testCamel']);
});
