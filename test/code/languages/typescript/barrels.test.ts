import { test } from 'vitest';
import { expectCalls } from '../../../support/graph.js';

test.each([2, 40])('a barrel with %i additional wildcard exports resolves to the same definitions', async (count) => {
  const extraModules = Array.from({ length: count }, (_, index) => `filler${index}`);
  const createBarrelSource = (...specifiers) =>
    specifiers.map((specifier) => `export * from '${specifier}'\n`).join('');
  await expectCalls({
    ...Object.fromEntries(extraModules.map((name) => [`${name}.ts`, `export function ${name}() {}`])),
    'index.ts': createBarrelSource('./nested', './mixed', ...extraModules.map((name) => `./${name}`), './direct'),
    'nested.ts': createBarrelSource('./deep', './index'),
    'mixed.ts': createBarrelSource('some-package', './beside'),
    'deep.ts': 'export function deep() {}\nexport function twice() {}',
    'beside.ts': 'export function beside() {}',
    'direct.ts': 'export function twice() {}\nfunction hidden() {}',
    'use.ts': `
      import { beside, deep, filler1, hidden, twice } from './index'
      filler1() // filler1 → filler1.ts#filler1
      deep() // deep → deep.ts#deep
      beside() // beside → beside.ts#beside
      twice() // twice → direct.ts#twice
      hidden() // hidden → nothing
    `,
  });
});
