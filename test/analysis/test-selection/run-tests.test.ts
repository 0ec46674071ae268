// Tests `ctx tests --run` with real test runners. A test is skipped if its toolchain is not installed.
import { spawnSync } from 'node:child_process';
import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';

const TOOLCHAIN_TIMEOUT_MS = 180_000;
const SUM_SOURCE = 'export function sum(a, b) { return a + b }\n';

const isInstalled = (program, ...args) => spawnSync(program, args).status === 0;

function runTests(sandbox, ...targets) {
  const { status, stdout } = sandbox.ctx('tests', ...targets, '--run', '--json');
  const { runs, notRun } = JSON.parse(stdout);
  return { status, failedCommands: runs.filter(({ exitCode }) => exitCode !== 0), notRun: notRun.sort() };
}

/**
 * Expects exit code 0 for the `passing` files. With the `notRun` files added, every test command still exits with 0,
 * but ctx must exit with 1.
 */
function expectVerdicts(sandbox, passing, notRun) {
  expect(runTests(sandbox, ...passing)).toEqual({ status: 0, failedCommands: [], notRun: [] });
  expect(runTests(sandbox, ...passing, ...notRun)).toEqual({ status: 1, failedCommands: [], notRun });
}

test('node:test: a file whose tests are skipped or never registered is reported as not run', () => {
  const header = "import assert from 'node:assert'\nimport { describe, it } from 'node:test'\n";
  const sandbox = createSandbox({
    'package.json': JSON.stringify({ scripts: { test: 'API_TOKEN=abc MODE="$API_TOKEN x" node --test' } }),
    '[id]/a.test.mjs': `${header}it('gets the environment', () => assert.equal(process.env.MODE, 'abc x'))\n`,
    'b.test.mjs': `${header}describe('suite', () => { it.skip('skipped', () => {}) })\n`,
    'c.test.mjs': `${header}if (process.env.NEVER_SET) it('conditional', () => {})\n`,
  });
  expectVerdicts(sandbox, ['[id]/a.test.mjs'], ['b.test.mjs', 'c.test.mjs']);
});

test('a file is reported as not run if its only relevant case is skipped, although another passes', () => {
  const sandbox = createSandbox({
    'sum.mjs': SUM_SOURCE,
    'sum.test.mjs': `
      import test from 'node:test'
      import { sum } from './sum.mjs'
      test('unrelated', () => {})
      test('adds', { skip: true }, () => { sum(1, 2) })
    `,
  });
  expect(runTests(sandbox, 'sum.mjs#sum')).toEqual({ status: 1, failedCommands: [], notRun: ['sum.test.mjs'] });
  expect(sandbox.ctx('tests', 'sum.mjs#sum', '--run').stdout).toMatch(/did not run.*\n\s*sum\.test\.mjs/);
});

/** `createFiles(skip)` returns two cases that call `target`. The second is skipped if `skip` is set. */
function expectSkippedCaseFails(target, testPath, createFiles) {
  const sandbox = createSandbox(createFiles(false));
  expect(sandbox.json('tests', target).tests[0].cases).toHaveLength(2);
  expect(runTests(sandbox, target)).toEqual({ status: 0, failedCommands: [], notRun: [] });
  sandbox.write(createFiles(true));
  expect(runTests(sandbox, target)).toEqual({ status: 1, failedCommands: [], notRun: [testPath] });
}

test.each([
  ['skipped', (skip) => `test('second', { skip: ${skip} }, () => { sum(1, 2) })`],
  ['unregistered', (skip) => `if (${!skip}) test('second', () => { sum(1, 2) })`],
  ['skipped and has a computed title', (skip) => `test('n' + 2, { skip: ${skip} }, () => { sum(1, 2) })`],
])('node:test: the run fails if one of two selected cases is %s', (_description, createCase) => {
  expectSkippedCaseFails('sum.mjs#sum', 'sum.test.mjs', (skip) => ({
    'sum.mjs': SUM_SOURCE,
    'sum.test.mjs': `
      import test from 'node:test'
      import { sum } from './sum.mjs'
      test('unrelated', { skip: true }, () => {})
      test('first', () => { sum(1, 2) })
      ${createCase(skip)}
    `,
  }));
});

test.skipIf(!isInstalled('python3', '--version'))('unittest: one of two selected cases is skipped', () => {
  expectSkippedCaseFails('calc.py#add', 'test_calc.py', (skip) => ({
    'calc.py': 'def add(a, b): return a + b\n',
    'test_calc.py': `
      import unittest
      from calc import add
      class A(unittest.TestCase):
          def test_first(self): add(1, 2)
          @unittest.skipIf(${Number(skip)}, "reason")
          def test_second(self): add(1, 2)
          @unittest.skip("reason")
          def test_unrelated(self): pass
    `,
  }));
});

test.skipIf(!isInstalled('ruby', '-e', 'require "minitest"'))('Minitest: one of two selected cases is skipped', () => {
  expectSkippedCaseFails('lib/calc.rb#Calc.add', 'test/calc_test.rb', (skip) => ({
    'lib/calc.rb': 'module Calc\n  def self.add(a, b)\n    a + b\n  end\nend\n',
    'test/calc_test.rb': `
      require 'minitest/autorun'
      require 'calc'
      class CalcTest < Minitest::Test
        def test_first
          Calc.add(1, 2)
        end
        def test_second
          skip if ${skip}
          Calc.add(1, 2)
        end
      end
    `,
  }));
});

test('a selected file with no test command is reported as not run', () => {
  const sandbox = createSandbox({
    'a.test.mjs': "import test from 'node:test'\ntest('passes', () => {})\n",
    'b.test.mjs': "it('has no known runner', () => {})\n",
  });
  expectVerdicts(sandbox, ['a.test.mjs'], ['b.test.mjs']);
});

test('vitest: a file that the configuration excludes is reported as not run', { timeout: TOOLCHAIN_TIMEOUT_MS }, () => {
  const header = "import { test } from 'vitest'\n";
  const sandbox = createSandbox({
    '.gitignore': 'node_modules\n',
    'package.json': '{ "type": "module" }',
    'vitest.config.js': "export default { cacheDir: '.cache', test: { exclude: ['c.test.js'], reporters: ['dot'] } }\n",
    'a.test.js': `${header}test('passes', () => {})\n`,
    'b.test.js': `${header}test.skip('skipped', () => {})\n`,
    'c.test.js': `${header}test('excluded', () => {})\n`,
  });
  symlinkSync(
    fileURLToPath(new URL('../../../node_modules', import.meta.url)),
    join(sandbox.root, 'node_modules'),
    'junction',
  );
  expectVerdicts(sandbox, ['a.test.js'], ['b.test.js', 'c.test.js']);
});

test.skipIf(!isInstalled('python3', '-m', 'pytest', '--version'))('pytest', { timeout: TOOLCHAIN_TIMEOUT_MS }, () => {
  const sandbox = createSandbox({
    'pytest.ini': '[pytest]\naddopts = -qq -m "not slow"\nmarkers = slow\n',
    'tests/test_a.py':
      'import pytest\nclass TestA:\n    @pytest.mark.parametrize("x", ["a b"])\n    def test_a(self, x): ...\n',
    'tests/test_b.py': 'import pytest\n@pytest.mark.slow\ndef test_a(): ...\n',
    'tests/test_c.py': 'import pytest\ndef test_a(): pytest.skip()\n',
  });
  expectVerdicts(sandbox, ['tests/test_a.py'], ['tests/test_b.py', 'tests/test_c.py']);
});

const UNITTEST_FILES = {
  'shop/__init__.py': '',
  'shop/test_a.py':
    'import unittest\nclass A(unittest.TestCase):\n    def test_a(self):\n        """Has a docstring."""\n',
  'shop/test_b.py': 'import unittest\nclass B(unittest.TestCase):\n    def test_a(self): self.skipTest("not ok")\n',
};

test.skipIf(!isInstalled('python3', '--version'))('unittest', { timeout: TOOLCHAIN_TIMEOUT_MS }, () => {
  expectVerdicts(createSandbox(UNITTEST_FILES), ['shop/test_a.py'], ['shop/test_b.py']);
});

test.skipIf(!isInstalled('python3', '-m', 'django', '--version'))('Django', { timeout: TOOLCHAIN_TIMEOUT_MS }, () => {
  const sandbox = createSandbox({
    ...UNITTEST_FILES,
    'settings.py': 'SECRET_KEY = "x"\n',
    'manage.py': `
      import os
      from django.core.management import execute_from_command_line
      os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
      execute_from_command_line()
    `,
    'shop/tests.py': `
      from django.test import SimpleTestCase
      class PageTest(SimpleTestCase):
          def test_missing(self): self.assertEqual(self.settings().options, {})
    `,
  });
  expectVerdicts(sandbox, ['shop/test_a.py', 'shop/tests.py'], ['shop/test_b.py']);
});

test.skipIf(!isInstalled('go', 'version'))('go test', { timeout: TOOLCHAIN_TIMEOUT_MS }, () => {
  const header = 'package m\nimport "testing"\n';
  const sandbox = createSandbox({
    'go.mod': 'module m\n',
    'a_test.go': `//go:build integration\n\n${header}func TestA(t *testing.T) { t.Run("a b", func(*testing.T) {}) }\n`,
    'bench_test.go': `${header}func BenchmarkA(b *testing.B) {}\n`,
    'b_test.go': `${header}func TestB(t *testing.T) { t.Skip() }\n`,
    'c_plan9_test.go': `${header}func TestC(t *testing.T) {}\n`,
  });
  expectVerdicts(sandbox, ['a_test.go', 'bench_test.go'], ['b_test.go', 'c_plan9_test.go']);
});

test.skipIf(!isInstalled('cargo', '--version'))('cargo', { timeout: TOOLCHAIN_TIMEOUT_MS }, () => {
  const sandbox = createSandbox({
    '.gitignore': 'target\n',
    'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n[features]\nfull = []\n',
    'src/lib.rs': '#[cfg(test)]\n#[path = "math_tests.rs"]\nmod tests;\n#[cfg(test)]\nmod slow;\n',
    'src/math_tests.rs': '#[test]\n#[should_panic]\nfn works() { panic!() }\n',
    'src/slow.rs': '#[test]\n#[ignore]\nfn works() {}\n',
    'tests/api.rs': '#![cfg(feature = "full")]\n#[test]\nfn works() {}\n',
  });
  expectVerdicts(sandbox, ['src/math_tests.rs', 'tests/api.rs'], ['src/slow.rs']);
});

test.skipIf(!isInstalled('ruby', '-e', 'require "minitest"'))('Minitest', { timeout: TOOLCHAIN_TIMEOUT_MS }, () => {
  const createSpec = (body) =>
    `require 'minitest/autorun'\ndescribe 'a' do\n  it 'works' do\n    ${body}\n  end\nend\n`;
  const sandbox = createSandbox({ 'spec/a_spec.rb': createSpec('pass'), 'spec/b_spec.rb': createSpec('skip') });
  expectVerdicts(sandbox, ['spec/a_spec.rb'], ['spec/b_spec.rb']);
});

test.skipIf(process.platform === 'win32')('JUnit reports count only if this run wrote them', () => {
  const createReport = (name, body) =>
    `<testsuite name="${name}"><testcase name="works()" classname="${name}">${body}</testcase></testsuite>`;
  const createClass = (name) => `package shop;\nclass ${name} { @Test void works() {} }\n`;
  const sandbox = createSandbox({
    'pom.xml': '<project/>',
    mvnw: `
      #!/bin/sh
      echo '${createReport('shop.ATest', '')}' > target/surefire-reports/TEST-shop.ATest.xml
      echo '${createReport('shop.BTest', '<skipped/>')}' > target/surefire-reports/TEST-shop.BTest.xml
    `,
    'target/surefire-reports/TEST-shop.CTest.xml': createReport('shop.CTest', ''),
    'src/test/ATest.java': createClass('ATest'),
    'src/test/BTest.java': createClass('BTest'),
    'src/test/CTest.java': createClass('CTest'),
  });
  chmodSync(join(sandbox.root, 'mvnw'), 0o755);
  expectVerdicts(sandbox, ['src/test/ATest.java'], ['src/test/BTest.java', 'src/test/CTest.java']);
});
