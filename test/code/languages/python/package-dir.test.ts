import { expect, test } from 'vitest';
import { listImports } from '../../../support/graph.js';

test.each([
  ['pyproject.toml', '[tool.setuptools]\npackage-dir = {"shop" = "code", "shop.tax" = "rates", "" = "other"}\n'],
  ['pyproject.toml', '[tool.setuptools.package-dir]\nshop = "code"\n"shop.tax" = "rates"\n"" = "other"\n[tool.x]\n'],
  ['setup.cfg', '[options]\npackage_dir =\n    shop = code\n    shop.tax = rates\n    = other\n'],
  ['setup.py', "setup(package_dir={'shop': 'code', 'shop.tax': 'rates', '': 'other'})\n"],
])('package-dir in %s maps packages to directories (%#)', async (path, text) => {
  const imports = await listImports({
    [path]: text,
    'main.py': 'import shop.cart\nfrom shop.tax import vat\nimport extra\nimport cart\n',
    'code/cart.py': '',
    'rates/vat.py': '',
    'other/extra.py': '',
  });
  expect(imports).toEqual(['code/cart.py', 'rates/vat.py', 'other/extra.py'].map((target) => `main.py -> ${target}`));
});

test("PDM's package-dir is a source root", async () => {
  const files = { 'pyproject.toml': '[tool.pdm.build]\npackage-dir = "code"\n', 'main.py': 'import cart\n' };
  expect(await listImports({ ...files, 'code/cart.py': '' })).toEqual(['main.py -> code/cart.py']);
});
