import { expect, test } from 'vitest';
import { listImports } from '../../../support/graph.js';
import { createSandbox } from '../../../support/sandbox.js';

const toJson = JSON.stringify;
const PATH_IMPORTS = "import path, { dirname, resolve } from 'node:path'\nimport { fileURLToPath } from 'node:url'\n";
const createViteConfig = (alias, preamble = '') =>
  `${PATH_IMPORTS}${preamble}\nexport default { resolve: { alias: ${alias} } }`;
const SOURCES = { 'main.js': "import '@/tax'", 'client/tax.js': '', 'src/tax.js': '' };
const TSCONFIG = { 'tsconfig.json': toJson({ compilerOptions: { paths: { '@/*': ['./src/*'] } } }) };

async function listTargets(files, importer = 'main.js') {
  const edges = (await listImports(files)).map((edge) => edge.split(' -> '));
  return edges.filter(([file]) => file === importer).map(([, target]) => target);
}

test.each([
  ['vite.config.ts', createViteConfig("{ '@': path.resolve(__dirname, 'client') }")],
  ['vite.config.ts', createViteConfig("{ '@': fileURLToPath(new URL('./client', import.meta.url)) }")],
  ['vite.config.ts', createViteConfig("{ '@/': new URL('./client/', import.meta.url).pathname }")],
  ['vite.config.ts', createViteConfig("[{ find: /^@\\/(.*)/, replacement: resolve('client') + '/$1' }]")],
  ['vite.config.ts', createViteConfig("[{ find: '@', replacement: `${import.meta.dirname}/client` }]")],
  ['vite.config.ts', createViteConfig("{ '@': '/src', ...own }", "const own = { '@': '/client' }")],
  [
    'vite.config.mts',
    createViteConfig(
      "{ '@': fromRoot('client') }",
      'const __dirname = dirname(fileURLToPath(import.meta.url))\nconst fromRoot = (name: string) => resolve(__dirname, name)',
    ),
  ],
  ['vite.config.js', "const alias = { '@': '/' }\nexport default () => ({ root: 'client', resolve: { alias } })"],
  ['vitest.config.js', "export default { test: { alias: { '@': '/client' } } }"],
  [
    'build/webpack.base.conf.js',
    `const path = require('path')
    function resolve(name) { return path.join(__dirname, '..', name) }
    module.exports = { resolve: { alias: { '@$': resolve('src'), '@': resolve('client') } } }`,
  ],
  ['next.config.js', "module.exports = { webpack(config) { config.resolve.alias['@'] = process.cwd() + '/client' } }"],
  [
    'vue.config.js',
    `const { join } = require('path')
    module.exports = { chainWebpack: (config) => config.resolve.alias.set('a', 'b').set('@', join(__dirname, 'client')) }`,
  ],
  ['babel.config.js', "module.exports = { plugins: [['module-resolver', { alias: { '@': './client' } }]] }"],
  ['svelte.config.js', "export default { kit: { alias: { '@/*': 'client/*' } } }"],
  ['nuxt.config.ts', "export default defineNuxtConfig({ srcDir: 'client/' })"],
  ['jest.config.js', "module.exports = { rootDir: 'client', moduleNameMapper: { '^@\\\\/(.*)$': '<rootDir>/$1' } }"],
  ['jest.config.json', toJson({ moduleNameMapper: { '^@/(.*)$': '<rootDir>/client/$1' } })],
  ['package.json', toJson({ jest: { moduleNameMapper: { '@/(\\w+)': '<rootDir>/client/$1' } } })],
  ['deno.json', toJson({ imports: { '@/': './src/', '@/tax': './client/tax.js' } })],
  ['deno.jsonc', toJson({ imports: { '@/': './src/' }, scopes: { './main.js': { '@/': './client/' } } })],
])('an alias is read from %s (%#)', async (path, text) => {
  expect(await listTargets({ ...SOURCES, [path]: text })).toEqual(['client/tax.js']);
});

test.each([
  ['no configuration', {}],
  ['a computed target', { 'vite.config.js': createViteConfig("{ '@': resolve(process.env.APP) }") }],
  ['a conditional target', { 'vite.config.js': createViteConfig("{ '@': isWeb ? '/src' : '/client' }") }],
  ['a reassigned variable', { 'vite.config.js': createViteConfig("{ '@': app }", "let app = '/src'\napp = other") }],
  ['a cyclic definition', { 'vite.config.js': createViteConfig('a', 'const a = { ...a, "@": b }, b = b + b') }],
  ['an imported table', { 'vue.config.js': "import alias from 'shared'\nexport default { resolve: { alias } }" }],
  [
    'an imported helper',
    { 'vite.config.js': "import { resolve } from 'x'\nexport default { resolve: { alias: { '@': resolve('src') } } }" },
  ],
  [
    'conflicting configurations',
    {
      'vite.config.js': createViteConfig("{ '@': '/src' }"),
      'vite.client.config.js': createViteConfig("{ '@': '/client' }"),
    },
  ],
])('an alias with %s is reported as unresolved', async (_, files) => {
  const sandbox = createSandbox({ ...SOURCES, ...files });
  expect(sandbox.json('graph', 'cycles').gaps.unresolved).toContainEqual({ file: 'main.js', specifier: '@/tax' });
});

test("a bundler's alias overrides tsconfig, but not that of a nested project", async () => {
  const files = {
    ...SOURCES,
    ...TSCONFIG,
    'vite.config.js': createViteConfig("{ '@': '/client' }"),
    'site/tsconfig.json': TSCONFIG['tsconfig.json'],
    'site/main.js': "import '@/tax'",
    'site/src/tax.js': '',
  };
  expect(await listImports(files)).toEqual(['main.js -> client/tax.js', 'site/main.js -> site/src/tax.js']);
});

test("tsconfig applies if the bundler's alias cannot be evaluated or is test-only", async () => {
  const vite = { 'vite.config.js': createViteConfig("{ '@': findRoot() }") };
  const vitest = { 'vitest.config.js': createViteConfig("{ '@': '/client' }") };
  expect(await listTargets({ ...SOURCES, ...TSCONFIG, ...vite, ...vitest })).toEqual(['src/tax.js']);
});

test('a test double does not replace a dependency', async () => {
  const moduleNameMapper = { '^axios$': '<rootDir>/fake.js', '\\.css$': '<rootDir>/styleMock.js' };
  const files = {
    'package.json': toJson({ dependencies: { axios: '1' }, jest: { moduleNameMapper } }),
    'main.js': "import 'axios'\nimport 'theme/a.css'",
    'fake.js': '',
    'styleMock.js': '',
  };
  expect(await listImports(files)).toEqual([]);
});

test('an edit to an alias relinks a warm graph', async () => {
  const sandbox = createSandbox({ ...SOURCES, 'vite.config.js': 'export default {}' });
  const readTargets = async () => (await sandbox.project.export({ what: 'imports' })).rows.map(({ target }) => target);
  expect(await readTargets()).toEqual([]);
  for (const directory of ['client', 'src']) {
    sandbox.write({ 'vite.config.js': createViteConfig(`{ '@': '/${directory}' }`) });
    expect(await readTargets()).toEqual([`${directory}/tax.js`]);
  }
});

test.each([
  ['@/tax', { 'package.json': toJson({ devDependencies: { '@vue/cli-service': '5' } }) }, 'src/tax.js'],
  ['$lib/tax', { 'svelte.config.js': '', 'src/lib/tax.js': '' }, 'src/lib/tax.js'],
  ['$lib/tax', { 'svelte.config.js': "export default { kit: { files: { lib: 'client' } } }" }, 'client/tax.js'],
  ['~/tax', { 'nuxt.config.ts': '', 'tax.js': '' }, 'tax.js'],
  ['~/tax', { 'nuxt.config.ts': '', 'app/app.vue': '', 'app/tax.js': '', 'tax.js': '' }, 'app/tax.js'],
  ['~~/tax', { 'nuxt.config.ts': '', 'app/app.vue': '', 'app/tax.js': '', 'tax.js': '' }, 'tax.js'],
])("%s follows its framework's default (%#)", async (specifier, files, expected) => {
  expect(await listTargets({ ...SOURCES, ...files, 'main.js': `import '${specifier}'` })).toEqual([expected]);
});

test.each([
  ['pad', 'npm:left-pad@1', []],
  ['pad', 'github:someone/pad', []],
  ['pad', '^1.0.0', []],
  ['pad', '^2.0.0', ['pad/index.js']],
  ['other', 'workspace:pad@*', ['pad/index.js']],
  ['other', 'workspace:../pad', ['pad/index.js']],
])('the dependency %s at %s', async (name, range, expected) => {
  const files = {
    'pad/package.json': toJson({ name: 'pad', version: '2.1.0' }),
    'pad/index.js': '',
    'app/package.json': toJson({ dependencies: { [name]: range } }),
    'app/main.js': `import '${name}'`,
  };
  expect(await listTargets(files, 'app/main.js')).toEqual(expected);
});

test('a Deno workspace has an import map file and named members', async () => {
  const files = {
    'deno.json': toJson({ importMap: './maps/imports.json' }),
    'maps/imports.json': toJson({ imports: { 'util/': '../util/', remote: 'npm:remote@1' } }),
    'tax/deno.json': toJson({ name: '@shop/tax', exports: './mod.ts' }),
    'main.js': "import 'util/a.ts'\nimport '@shop/tax'\nimport 'remote'",
    'tax/mod.ts': '',
    'util/a.ts': '',
  };
  expect(await listTargets(files)).toEqual(['util/a.ts', 'tax/mod.ts']);
});

test('a referenced project with a glob directory supplies paths, rootDirs and moduleSuffixes', async () => {
  const compilerOptions = {
    paths: { '@lib/*': ['./lib/*'] },
    rootDirs: ['apps/web/src', 'generated'],
    moduleSuffixes: ['.ios', ''],
  };
  const files = {
    'tsconfig.json': toJson({ files: [], references: [{ path: './tsconfig.apps.json' }] }),
    'tsconfig.apps.json': toJson({ include: ['apps/*/src'], compilerOptions }),
    'apps/web/src/main.ts': "import '@lib/tax'\nimport './routes'\nimport './share'",
    'apps/web/src/share.ts': '',
    'apps/web/src/share.ios.ts': '',
    'generated/routes.ts': '',
    'lib/tax.ts': '',
  };
  expect(await listTargets(files, 'apps/web/src/main.ts')).toEqual([
    'lib/tax.ts',
    'generated/routes.ts',
    'apps/web/src/share.ios.ts',
  ]);
});

test('JavaScript resolves to the .js file, and TypeScript to the sibling .ts file', async () => {
  const files = {
    'a.js': "require('./t.js')",
    'b.js': "require('./t')",
    'c.ts': "import './t.js'",
    't.js': '',
    't.ts': '',
  };
  expect(await listImports(files)).toEqual(['a.js -> t.js', 'b.js -> t.js', 'c.ts -> t.ts']);
});
