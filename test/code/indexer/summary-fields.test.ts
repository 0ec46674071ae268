// Module resolution reads these summary fields across files, so an edit to a field must relink the dependent files.
import { expect, test } from 'vitest';
import { openProject } from '../../../dist/index.js';
import { createSandbox } from '../../support/sandbox.js';

async function listCertainTargets({ root }, caller) {
  const { rows } = await openProject(root).export({ what: 'calls' });
  return rows.filter(({ file, certain }) => file === caller && certain).map(({ targets }) => targets[0].id);
}

test("an edit to a Go build constraint relinks the file's callers", async () => {
  const sandbox = createSandbox({
    'a.go': '//go:build linux\n\npackage app\n\nfunc open() {}\n',
    'b.go': '//go:build !linux\n\npackage app\n\nfunc open() {}\n',
    'main.go': 'package app\n\nfunc run() { open() }\n',
  });
  expect(await listCertainTargets(sandbox, 'main.go')).toEqual(['a.go#open']);
  sandbox.edit('a.go', 'linux', '!linux');
  sandbox.edit('b.go', '!linux', 'linux');
  expect(await listCertainTargets(sandbox, 'main.go')).toEqual(['b.go#open']);
});

test('a top-level include in a Ruby test helper relinks the tests', async () => {
  const sandbox = createSandbox({
    'lib/shop.rb': 'module Shop\n  class Cart\n    def self.open; end\n  end\nend\n',
    'test/test_helper.rb': '# Setup\n',
    'test/cart_test.rb': 'Cart.open\n',
  });
  expect(await listCertainTargets(sandbox, 'test/cart_test.rb')).toEqual([]);
  sandbox.edit('test/test_helper.rb', '# Setup', 'include Shop');
  expect(await listCertainTargets(sandbox, 'test/cart_test.rb')).toEqual(['lib/shop.rb#Shop.Cart.open']);
});
