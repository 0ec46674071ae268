// Tests that an incremental build updates a test command after an edit that changes no definition.
import { expect, test } from 'vitest';
import { createSandbox, INITIALIZED_PROJECT } from '../../support/sandbox.js';

const RUST_FILES = {
  'Cargo.toml': '[package]\nname = "a"\n[features]\none = []\ntwo = []\n',
  'src/lib.rs': '#[cfg(feature = "one")]\nmod math;\n',
  'src/math/mod.rs': '#[test]\nfn works() {}\n',
  'tests/api.rs': '#![cfg(feature = "one")]\n#[test]\nfn works() {}\n',
};

test.each([
  { files: RUST_FILES, edit: ['src/lib.rs', 'one', 'two'], expected: 'cargo test --lib --features two' },
  { files: RUST_FILES, edit: ['tests/api.rs', 'one', 'two'], expected: 'cargo test --test api --features two' },
  {
    files: { 'a_test.go': '//go:build one\n\npackage m\nfunc TestA(t *testing.T) {}\n' },
    edit: ['a_test.go', 'one', 'two'],
    expected: 'go test -tags two',
  },
  {
    files: {
      'package.json': '{}',
      'support/base.ts': "export { test } from 'vitest'\n",
      'e2e/a.spec.ts': "import { test } from '../support/base'\ntest('works', () => {})\n",
    },
    edit: ['support/base.ts', 'vitest', '@playwright/test'],
    expected: 'playwright test',
  },
  {
    files: { 'package.json': '{}', 'a.test.ts': "import { test } from 'vitest'\ntest('works', () => {})\n" },
    edit: ['a.test.ts', 'vitest', 'node:test'],
    expected: 'node --test',
  },
  {
    files: {
      'package.json': '{ "scripts": { "test": "mocha" } }',
      '.mocharc.js': "module.exports = { ui: 'bdd' }\n",
      'test/a.js': "it('works', () => {})\n",
    },
    edit: ['.mocharc.js', "ui: 'bdd'", "spec: 'test'"],
    expected: '--ignore',
  },
])('$expected', async ({ files, edit, expected }) => {
  const sandbox = createSandbox({ ...INITIALIZED_PROJECT, ...files });
  const readCommands = () => sandbox.git('grep', '--untracked', '-h', '', '--', '.metaproject/generated/tests');
  await sandbox.project.build();
  expect(readCommands()).not.toContain(expected);
  sandbox.edit(...edit);
  await sandbox.project.build();
  expect(readCommands()).toContain(expected);
});
