import { expect, test } from 'vitest';
import { expectCalls, listImports } from '../../../support/graph.js';

test('a src layout, relative imports, and submodules imported by name', async () => {
  const imports = await listImports({
    'pyproject.toml': '[project]\nname = "shop"\n',
    'src/shop/__init__.py': 'VERSION = 1\n',
    'src/shop/json.py': '',
    'src/shop/cart.py': 'import json\nfrom . import prices, VERSION\n',
    'src/shop/prices.py': '',
    'src/shop/web/__init__.py': 'from ..cart import Cart\n',
    'tests/test_cart.py': 'import shop.cart\nfrom shop import web\n',
  });
  expect(imports.sort()).toEqual([
    'src/shop/cart.py -> src/shop/__init__.py',
    'src/shop/cart.py -> src/shop/prices.py',
    'src/shop/web/__init__.py -> src/shop/cart.py',
    'tests/test_cart.py -> src/shop/cart.py',
    'tests/test_cart.py -> src/shop/web/__init__.py',
  ]);
});

test('a uv workspace whose members share a namespace package', async () => {
  const imports = await listImports({
    'pyproject.toml': '[tool.uv.workspace]\nmembers = ["packages/*"]\n',
    'packages/core/pyproject.toml': '[project]\nname = "acme-core"\n',
    'packages/core/src/acme/core/money.py': '',
    'packages/api/pyproject.toml': '[project]\nname = "acme-api"\n',
    'packages/api/src/acme/api/views.py': 'from acme.core import money\nimport acme.api.forms\n',
    'packages/api/src/acme/api/forms.py': '',
  });
  expect(imports.sort()).toEqual([
    'packages/api/src/acme/api/views.py -> packages/api/src/acme/api/forms.py',
    'packages/api/src/acme/api/views.py -> packages/core/src/acme/core/money.py',
  ]);
});

test("a configured source directory, and a script's sibling modules", async () => {
  const imports = await listImports({
    'setup.cfg': '[options]\npackage_dir =\n    =code\n',
    'code/tool.py': '',
    'redis/notes.py': '',
    'scripts/common.py': '',
    'scripts/release.py': 'import common, tool\nfrom redis import Redis\n',
  });
  expect(imports.sort()).toEqual(['scripts/release.py -> code/tool.py', 'scripts/release.py -> scripts/common.py']);
});

test('inside a package, an absolute import resolves to a sibling module only if it defines the imported names', async () => {
  const imports = await listImports({
    'tests/__init__.py': '',
    'tests/conftest.py': 'class Server: ...\n',
    'tests/yaml.py': 'from yaml import load\n',
    'tests/test_a.py': 'from conftest import Server\nfrom yaml import load\n',
  });
  expect(imports).toEqual(['tests/test_a.py -> tests/conftest.py']);
});

test('type-only and lazy imports are distinguished', async () => {
  const imports = await listImports({
    'a.py': `
      from typing import TYPE_CHECKING
      if TYPE_CHECKING:
          import b
      def later():
          import c
    `,
    'b.py': '',
    'c.py': '',
  });
  expect(imports).toEqual(['a.py -> b.py (type)', 'a.py -> c.py (lazy)']);
});

test('wildcards honour __all__, and re-exports resolve to the definition', () =>
  expectCalls({
    'lib/__init__.py': 'from .listed import *\nfrom .open import *\nfrom .open import plain as renamed\n',
    'lib/listed.py': `
      __all__ = ['shown']
      __all__ += ['added']
      def shown(): ...
      def added(): ...
      def left_out(): ...
    `,
    'lib/open.py': 'def plain(): ...\ndef _hidden(): ...\n',
    'a.py': `
      import lib.open
      from lib import *
      shown() # shown → lib/listed.py#shown
      added() # added → lib/listed.py#added
      left_out() # left_out → nothing
      _hidden() # _hidden → nothing
      lib.renamed() # renamed → lib/open.py#plain
      lib.open.plain() # plain → lib/open.py#plain
    `,
  }));
