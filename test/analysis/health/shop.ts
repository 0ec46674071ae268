// The project on which real tools were run, in /tmp/ci/shop, to produce the reports in fixtures/pin.
import { readFileSync } from 'node:fs';

export const readToolReport = (name) => readFileSync(new URL(`../../fixtures/pin/${name}`, import.meta.url), 'utf8');

export const SHOP_FILES = {
  'web/package.json': '{}',
  'web/src/price.ts': `
    export function price(amount: number, member: boolean): number {
      if (member) {
        return amount * 0.9;
      }
      return amount;
    }

    export function label(amount: number): string {
      var unused = 1;
      return amount;
    }`,
  'web/test/price.test.ts': "import { price } from '../src/price';\n",
  'api/shop/__init__.py': '',
  'api/shop/stock.py': `
    import os


    def left(count):
        if count < 0:
            raise ValueError(count)
        return count`,
  'api/tests/test_stock.py': 'from shop.stock import left\n',
  'svc/go.mod': 'module example.com/billing\n',
  'svc/tax/tax.go': 'package tax\n\nfunc Rate(food bool) int {\n\tif food {\n\t\treturn 5\n\t}\n\treturn 20\n}\n',
};
