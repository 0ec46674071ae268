import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';

test('each manifest that cannot be parsed is reported by name, cold and warm, until it is corrected', () => {
  const sandbox = createSandbox({
    'a.ts': "import 'x'\nexport function run() {}\n",
    'tsconfig.json': '// A comment\n{ "extends": "./base.json", }',
    'base.json': Buffer.from('\ufeff{}', 'utf16le'),
    'package.json': '{\n"name": "a"\n"main": "a.ts" }',
    'Cargo.toml': '[package\n',
    'pom.xml': '<project><a></project>',
    'test/fixtures/package.json': '{',
  });
  const readWarnings = () => {
    const { status, stdout, stderr } = sandbox.ctx('symbols', 'run');
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining('a.ts:2') });
    return stderr.match(/\S+: This file is [^,(]*\w/g)?.sort();
  };
  const expected = [
    'Cargo.toml:1: This file is not valid TOML',
    'base.json: This file is UTF-16 or binary',
    'package.json:3: This file is not valid JSON',
    'pom.xml:1: This file is not well-formed XML',
  ];
  expect(readWarnings()).toEqual(expected);
  expect(readWarnings()).toEqual(expected);
  sandbox.write({ 'base.json': '{}', 'package.json': '{}', 'Cargo.toml': '', 'pom.xml': '<project/>' });
  expect(readWarnings()).toBeUndefined();
});
