import { expect, test } from 'vitest';
import { expectCalls, listImports } from '../../../support/graph.js';
import { createSandbox } from '../../../support/sandbox.js';

const toJson = JSON.stringify;
const createEmptyModules = (...paths) => Object.fromEntries(paths.map((path) => [path, 'export {}']));
const createImportSource = (...specifiers) => specifiers.map((specifier) => `import '${specifier}'`).join('\n');

test('each file resolves imports with the tsconfig project that includes it', async () => {
  const imports = await listImports({
    'config/base.json': `{
      // Comments and trailing commas are allowed.
      "compilerOptions": { "paths": { "own/*": ["\${configDir}/src/*"], "shared": ["../shared/main.ts"], }, },
    }`,
    'one/tsconfig.json': toJson({ extends: ['@not/installed', '../config/base'] }),
    'one/a.ts': createImportSource('own/x', 'shared'),
    'two/tsconfig.json': toJson({ files: [], references: [{ path: './tsconfig.app.json' }, { path: './tools' }] }),
    'two/tsconfig.app.json': toJson({ include: ['app'], compilerOptions: { baseUrl: 'app' } }),
    'two/app/deep/a.ts': createImportSource('x', 'own/x'),
    'two/tools/tsconfig.json': toJson({ extends: '../../config/base.json' }),
    'two/tools/a.ts': createImportSource('own/x', 'x'),
    'three/jsconfig.json': toJson({ compilerOptions: { baseUrl: '.', paths: { '*': ['missing/*', 'lib/*'] } } }),
    'three/a.js': createImportSource('x'),
    ...createEmptyModules('one/src/x.ts', 'shared/main.ts', 'two/app/x.ts', 'two/tools/src/x.ts', 'three/lib/x.js'),
  });
  expect(imports).toEqual([
    'one/a.ts -> one/src/x.ts',
    'one/a.ts -> shared/main.ts',
    'three/a.js -> three/lib/x.js',
    'two/app/deep/a.ts -> two/app/x.ts',
    'two/tools/a.ts -> two/tools/src/x.ts',
  ]);
});

test('exports, imports, conditions, wildcards and self-reference', async () => {
  const imports = await listImports({
    'package.json': toJson({
      name: 'kit',
      exports: { '.': { types: './types.d.ts', import: './main.js' }, './parts/*': './pieces/*.js' },
      imports: {
        '#log': { node: './log-node.js', default: './log.js' },
        '#models': { 'kit-source': './lib/data/index.ts', default: './dist/models.js' },
      },
    }),
    'a.js': createImportSource('kit', 'kit/parts/gear', '#log', '#models', 'other'),
    ...createEmptyModules('main.js', 'types.d.ts', 'pieces/gear.js', 'log-node.js', 'log.js', 'lib/data/index.ts'),
  });
  expect(imports).toEqual(
    ['main.js', 'pieces/gear.js', 'log-node.js', 'lib/data/index.ts'].map((target) => `a.js -> ${target}`),
  );
});

test('a workspace package whose entry point is build output resolves to its source, built or not', async () => {
  const imports = await listImports({
    'app/a.ts': createImportSource('@x/unbuilt', '@x/unbuilt/extra', '@x/built', '@x/moved'),
    'unbuilt/package.json': toJson({
      name: '@x/unbuilt',
      exports: { '.': './dist/esm/index.mjs', './extra': './dist/extra.js' },
    }),
    'built/package.json': toJson({ name: '@x/built', main: 'dist/index.js' }),
    'moved/package.json': toJson({ name: '@x/moved', main: 'output/start.js' }),
    'moved/tsconfig.json': toJson({ compilerOptions: { outDir: 'output', rootDir: 'code' } }),
    ...createEmptyModules(
      'unbuilt/src/index.ts',
      'unbuilt/src/extra/index.ts',
      'built/src/index.ts',
      'built/dist/index.js',
    ),
    ...createEmptyModules('moved/code/start.ts'),
  });
  expect(imports).toEqual(
    ['unbuilt/src/index.ts', 'unbuilt/src/extra/index.ts', 'built/src/index.ts', 'moved/code/start.ts'].map(
      (target) => `app/a.ts -> ${target}`,
    ),
  );
});

test('a JavaScript extension resolves to the corresponding TypeScript source', async () => {
  const targets = ['b.ts', 'c.tsx', 'd.mts', 'e.cts', 'f/index.js', 'g.service.ts'];
  const imports = await listImports({
    'a.ts': createImportSource('./b.js', './c.jsx', './d.mjs', './e.cjs', './f', './g.service'),
    ...createEmptyModules(...targets),
  });
  expect(imports).toEqual(targets.map((target) => `a.ts -> ${target}`));
});

test('type-only and lazy imports are edges, but do not form cycles', async () => {
  const files = {
    'a.ts': `
      import type { B } from './b'
      import { type C } from './c'
      export const load = () => import('./d')
      export function later() { require('./e') }
      export type F = import('./f').F<B>
      mock<typeof import('./g')>()
    `,
    ...Object.fromEntries([...'bcdefg'].map((name) => [`${name}.ts`, createImportSource('./a')])),
    'x.ts': createImportSource('./y'),
    'y.ts': createImportSource('./x'),
  };
  expect((await listImports(files)).filter((row) => row.startsWith('a.ts')).sort()).toEqual([
    'a.ts -> b.ts (type)',
    'a.ts -> c.ts (type)',
    'a.ts -> d.ts (lazy)',
    'a.ts -> e.ts (lazy)',
    'a.ts -> f.ts (type)',
    'a.ts -> g.ts (type)',
  ]);
  const { cycles } = createSandbox(files).json('graph', 'cycles');
  expect(cycles.map((cycle) => cycle.files)).toEqual([['x.ts', 'y.ts']]);
});

test('an import is reported as unresolved only if its file is missing', () => {
  const sandbox = createSandbox({
    'a.ts': createImportSource('./hook.sh.hbs?raw', './gone.css', './gone'),
    'hook.sh.hbs': '',
  });
  expect(sandbox.json('graph', 'cycles').gaps.unresolved.map(({ specifier }) => specifier)).toEqual([
    './gone.css',
    './gone',
  ]);
});

test('export import with require imports the module and exports it', async () => {
  const files = {
    'db.ts': 'export function query() {}\n',
    'facade.ts': "export import db = require('./db')\n",
    'main.ts': "import { db } from './facade'\ndb.query() // query → db.ts#query\n",
  };
  expect(await listImports(files)).toContain('facade.ts -> db.ts');
  await expectCalls(files);
});
