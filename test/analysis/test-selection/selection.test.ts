import { expect, test } from 'vitest';
import { createSandbox, INITIALIZED_PROJECT } from '../../support/sandbox.js';

const SHOP_FILES = {
  'shop/__init__.py': '',
  'shop/cart.py': `
    class Cart:
        def total(self):
            return self._sum()
        def _sum(self):
            return 0
        def clear(self):
            pass
        def __len__(self):
            return 0
  `,
  'shop/checkout.py': `
    from shop.cart import Cart
    def pay():
        return Cart().total()
  `,
  'tests/conftest.py': `
    import pytest
    from shop.cart import Cart
    @pytest.fixture
    def cart():
        return Cart()
  `,
  'tests/test_cart.py': 'def test_total(cart):\n    cart.total()\ndef test_nothing():\n    pass\n',
  'tests/test_checkout.py': 'from shop.checkout import pay\ndef test_pay():\n    pay()\n',
  'tests/test_emptying.py': 'def test_empty(cart):\n    cart.clear()\n',
};

const selectTests = (sandbox, ...targets) => sandbox.project.tests({ targets });
const listTestFiles = async (sandbox, target) => (await selectTests(sandbox, target)).tests.map(({ file }) => file);

test('selects the cases that call the target, and lists those that only instantiate its class as unlikely', async () => {
  const sandbox = createSandbox(SHOP_FILES);
  expect(await selectTests(sandbox, 'Cart._sum')).toMatchObject({
    tests: [
      { file: 'tests/test_cart.py', cases: ['test_total'], reason: 'calls Cart.total → Cart._sum', certain: true },
      { file: 'tests/test_checkout.py', cases: ['test_pay'], reason: 'calls pay → Cart.total → Cart._sum' },
    ],
    unlikely: ['tests/test_emptying.py'],
  });
  expect(await listTestFiles(sandbox, 'Cart.__len__')).toHaveLength(3);
  expect(await listTestFiles(sandbox, 'shop/cart.py')).toHaveLength(3);
  expect((await selectTests(sandbox, 'Cart._sum', 'Cart.clear')).unlikely).toEqual([]);
  expect(sandbox.ctx('tests', 'Cart._sum').stdout).toMatch(/^Related tests.*1 unlikely.*may still be affected/s);
});

test('an autouse fixture selects every test in its directory', async () => {
  const sandbox = createSandbox({
    'db.py': 'def reset(): ...\n',
    'tests/db/conftest.py': 'import pytest, db\n@pytest.fixture(autouse=True)\ndef clean():\n    db.reset()\n',
    'tests/db/test_rows.py': 'def test_rows(): ...\n',
    'tests/test_other.py': 'def test_other(): ...\n',
  });
  expect((await selectTests(sandbox, 'reset')).tests).toMatchObject([
    { file: 'tests/db/test_rows.py', cases: [], certain: false },
  ]);
});

test('with table dispatch, tests are ranked by lexical match', async () => {
  const createFilterTest = (name) => `from filters import render\ndef test_it():\n    render('{{ x|${name} }}')\n`;
  const sandbox = createSandbox({
    'filters.py': `
      def do_upper(): ...
      def do_reverse(): ...
      TABLE = {'upper': do_upper, 'reverse': do_reverse}
      def render(text):
          return TABLE[text]()
    `,
    'tests/test_a.py': createFilterTest('upper'),
    'tests/test_b.py': createFilterTest('reverse'),
  });
  expect((await listTestFiles(sandbox, 'do_upper'))[0]).toBe('tests/test_a.py');
  expect((await listTestFiles(sandbox, 'do_reverse'))[0]).toBe('tests/test_b.py');
});

test('follows an interface call to nominal and structural implementations', async () => {
  const sandbox = createSandbox({
    'src/port.ts': 'export interface Port { send(): void }\nexport function notify(port: Port) { port.send() }\n',
    'src/ports.ts': `
      import type { Port } from './port.js'
      export class Mail implements Port { send() {} }
      export const pager = { send() {} }
    `,
    'test/a.test.ts': "import { notify } from '../src/port.js'\ntest('tells', () => notify(load()))\n",
  });
  for (const target of ['Mail.send', 'pager.send'])
    expect((await selectTests(sandbox, target)).tests).toMatchObject([
      { reason: `may reach notify → Port.send → ${target}` },
    ]);
});

test('pinned coverage ranks first until the file changes', async () => {
  const sandbox = createSandbox({
    ...INITIALIZED_PROJECT,
    ...SHOP_FILES,
    'lcov.info': 'TN:test_empty\nSF:shop/cart.py\nDA:5,1\nend_of_record\n',
  });
  await sandbox.project.pinCoverage({ files: ['lcov.info'] });
  expect((await selectTests(sandbox, 'Cart._sum')).tests[0]).toEqual({
    file: 'tests/test_emptying.py',
    cases: ['test_empty'],
    reason: 'covers the target (pinned coverage)',
    certain: true,
  });
  sandbox.edit('shop/cart.py', 'class Cart', 'LIMIT = 1\nclass Cart');
  expect(await listTestFiles(sandbox, 'Cart._sum')).not.toContain('tests/test_emptying.py');
});

test('--run runs the tests of a change, and fails unless they pass', () => {
  const sandbox = createSandbox({
    'sum.mjs': 'export function sum(a, b) {\n  return a + b\n}\n',
    'sum.test.mjs': `
      import assert from 'node:assert'
      import test from 'node:test'
      import { sum } from './sum.mjs'
      test('adds', () => assert.equal(sum(1, 2), 3))
    `,
  });
  sandbox.commit();
  expect(sandbox.ctx('tests', '--changed', '--run').status).toBe(1);
  sandbox.edit('sum.mjs', 'a + b', 'b + a');
  expect(sandbox.ctx('tests', '--changed', '--run').status).toBe(0);
  sandbox.edit('sum.mjs', 'b + a', 'b - a');
  expect(sandbox.ctx('tests', '--changed', '--run')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('node --test sum.test.mjs exited with code 1'),
  });
});
