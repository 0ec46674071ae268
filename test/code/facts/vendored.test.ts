import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';

async function listParsedFiles(sandbox) {
  const { rows } = await sandbox.project.export({ what: 'symbols' });
  return [...new Set(rows.map(({ file }) => file))];
}

const PAD_SOURCE = 'export function pad() {}\n';

test.each([
  ['imports the project', 'vendor/pay.ts', { 'vendor/pay.ts': `import '../price'\n${PAD_SOURCE}`, 'price.ts': '' }],
  [
    'imports the project despite a license',
    'vendor/pay/a.ts',
    { 'vendor/pay/a.ts': `import '../../price'\n${PAD_SOURCE}`, 'vendor/pay/LICENSE': '', 'price.ts': '' },
  ],
  ['is beside such a file', 'vendor/a.ts', { 'vendor/a.ts': PAD_SOURCE, 'vendor/b.ts': "import '../c'", 'c.ts': '' }],
  [
    'is imported by the project',
    'vendor/models.py',
    { 'vendor/models.py': 'class Vendor: pass\n', 'orders/models.py': 'from vendor.models import Vendor\n' },
  ],
  [
    'is a nested package',
    'src/main/java/com/shop/vendor/Vendor.java',
    { 'src/main/java/com/shop/vendor/Vendor.java': 'package com.shop.vendor;\nclass Vendor {}\n' },
  ],
  [
    'is a workspace package with a license',
    'apps/vendor/a.ts',
    { 'apps/vendor/a.ts': PAD_SOURCE, 'apps/vendor/package.json': '{}', 'apps/vendor/LICENSE': '' },
  ],
  [
    "has the project's copyright notice",
    'src/vendor/a.ts',
    { 'src/vendor/a.ts': `// Copyright Shop\n${PAD_SOURCE}`, 'src/b.ts': '// Copyright Shop\n' },
  ],
  [
    'has the attribute unset',
    'vendor/a.ts',
    { 'vendor/a.ts': PAD_SOURCE, 'vendor/modules.txt': '', '.gitattributes': 'vendor/** -linguist-vendored\n' },
  ],
])('a file in a vendor directory is first-party if it %s', async (_, path, files) => {
  expect(await listParsedFiles(createSandbox(files))).toContain(path);
});

test.each([
  ['a Composer marker', 'src/vendor/acme/pad.js', { 'src/vendor/composer/installed.json': '{}' }],
  ['a Cargo checksum', 'src/vendor/pad/pad.js', { 'src/vendor/pad/.cargo-checksum.json': '{}' }],
  ['a license file', 'src/third_party/pad/lib/pad.js', { 'src/third_party/pad/LICENSE.md': '' }],
  ['its own manifest', 'vendor/pad/pad.js', { 'vendor/pad/package.json': '{}' }],
  ['a copyright notice', 'src/vendor/pad.js', { 'src/vendor/pad.js': `/* Copyright Pad */\n${PAD_SOURCE}` }],
  ['the attribute set', 'src/vendor/pad.js', { '.gitattributes': 'src/vendor/** linguist-vendored\n' }],
  ['no importer', 'shop/static/vendor/pad.js', { 'main.js': 'export function main() {}\n' }],
])('a file is vendored if it has %s', async (_, path, files) => {
  const sandbox = createSandbox({
    [path]: PAD_SOURCE,
    'main.js': `import './${path}'\nexport function main() {}\n`,
    ...files,
  });
  expect(await listParsedFiles(sandbox)).toEqual(['main.js']);
});

test('a warm graph updates when the vendoring evidence changes', async () => {
  const sandbox = createSandbox({ 'vendor/pad.js': PAD_SOURCE, 'main.js': '' });
  const steps = [
    [{}, false],
    [{ 'main.js': "import './vendor/pad'\n" }, true],
    [{ 'main.js': '' }, false],
    [{ 'vendor/pad.js': `import '../main'\n${PAD_SOURCE}` }, true],
    [{ 'vendor/modules.txt': '' }, false],
  ];
  for (const [files, isParsed] of steps) {
    sandbox.write(files);
    expect(await listParsedFiles(sandbox)).toEqual(isParsed ? ['vendor/pad.js'] : []);
  }
  rmSync(join(sandbox.root, 'vendor/modules.txt'));
  expect(await listParsedFiles(sandbox)).toEqual(['vendor/pad.js']);
});

test('linguist-vendored has the value that git check-attr gives', async () => {
  const paths = ['a/x.ts', 'b/x.ts', 'c/x.ts', 'c/own.ts', 'd/x.ts', 'd/deep/x.ts', 'e f/x.ts', 'é/x.ts', 'g/x.ts'];
  paths.push('g/own.ts', 'h/x.ts', 'h/y.ts', 'i/x.ts', 'j/x.ts', 'j/k/x.ts', '(l)/x.ts', 'm/x.ts', 'n/x.ts');
  const sandbox = createSandbox({
    ...Object.fromEntries(paths.map((path) => [path, PAD_SOURCE])),
    '.gitattributes': `
      [attr]external linguist-vendored -diff
      a/ linguist-vendored
      b linguist-vendored
      c/** linguist-vendored
      c/own.ts !linguist-vendored
      d/* linguist-vendored=true
      "e f/**" linguist-vendored
      "\\303\\251/*" linguist-vendored
      g/** external
      g/own.ts external -linguist-vendored
        h/** linguist-generated=false linguist-vendored
      h/y.ts linguist-vendored=false
      i/** -external not-linguist-vendored
      (l)/** linguist-vendored
      # m/** linguist-vendored
      !n/** linguist-vendored
    `,
    'j/.gitattributes': '/x.ts external\n',
  });
  const fields = sandbox.git('check-attr', '-z', 'linguist-vendored', '--', ...paths).split('\0');
  const expected = paths.filter((_, index) => !['set', 'true'].includes(fields[index * 3 + 2]));
  expect(expected.length).toBeLessThan(paths.length);
  expect(await listParsedFiles(sandbox)).toEqual(expected.sort());
});
