// biome-ignore-all lint/suspicious/noTemplateCurlyInString: The strings are source code.
import { expect, test } from 'vitest';
import { CANON_DIRECTORY, createDecision, createShopProject } from '../../support/records.js';

const createProject = (files) =>
  createShopProject({
    'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./app/*"] } } }',
    'app/db/c.ts': 'export const c = 1;\n',
    'app/db/index.ts': 'export const index = 1;\n',
    'app/db/m.py': 'rows = 1\n',
    'app/db/_theme.scss': '',
    'app/db/base.css': '',
    'app/db/mixins.less': '',
    [`${CANON_DIRECTORY}/db.md`]: createDecision('rules:\n  - forbid: { from: app/ui/**, to: app/db/** }', 'Layers'),
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`app/ui/${name}`, text])),
  });

const LONG_STRING = `export const logo = "${'A'.repeat(20_000)}";`;

test('each form of module reference violates a rule at its line', async () => {
  const files = {
    'url.ts': '/**/\nnew Worker(new URL("../db/c.ts", import.meta.url));',
    'meta-resolve.ts': '/**/\nimport.meta.resolve("../db/c.js");',
    'require-resolve.js': '/**/\nrequire.resolve("../db/c");',
    'glob.ts': '/**/\nimport.meta.glob("../db/*.ts");',
    'glob-alias.ts': '/**/\nimport.meta.glob<string>(["./none/*", "@/db/*.ts"]);',
    'glob-root.ts': '/**/\nimport.meta.glob("/app/db/*.ts");',
    'context.js': '/**/\nrequire.context("..", true, /^\\.\\/db.*ts$/);',
    'template.ts': '/**/\nexport const load = (name) => import(`../db/${name}.js`);',
    'concatenation.js': '/**/\nexport const load = (name) => require("../db/" + name);',
    'create-require.ts': 'const r = createRequire(import.meta.url);\nr("../db/c");',
    'create-require-later.ts': '/**/\nfunction load() { r("../db/c"); }\nconst r = createRequire(import.meta.url);',
    'create-require-local.ts': 'function load() { const r = createRequire(import.meta.url);\nr.resolve("../db/c"); }',
    'create-require-call.ts': '/**/\ncreateRequire(import.meta.url)("../db/c");',
    'directive.ts': '/* Header */\n/// <reference path="../db/c.ts" />\n',
    'long-string.ts': `${LONG_STRING}\nimport '../db/c';`,
    'absolute.py': 'import importlib\nimportlib.import_module("app.db.m")',
    'relative.py': 'import importlib\nimportlib.import_module("..db.m", package="app.ui")',
    'builtin.py': '#\n__import__("app.db.m")',
    'url.css': '/**/\n@import url(../db/base.css) screen;',
    'partial.scss': '/**/\n@use "../db/theme" as theme;',
    'alias.scss': '@import "other",\n  "@/db/theme";',
    'options.less': '/**/\n@import (reference) "../db/mixins";',
    'Style.vue': '<template><p /></template><style lang="scss">\n@use "../db/theme";</style>',
    'Source.vue': '<template><p /></template>\n<style src="../db/base.css" />',
  };
  const expected = Object.keys(files).map((name) => `error canon-forbidden-import ${name}:2`);
  expect((await createProject(files).summarizeFindings()).sort()).toEqual(expected.sort());
});

test('text that loads no forbidden module violates no rule', async () => {
  const sandbox = createProject({
    'url.ts': 'new URL("../db/c.ts", location.href);\nnew URL("../db", import.meta.url);\npath.resolve("../db/c.ts");',
    'glob.ts': '// import.meta.glob("../db/*.ts")\nimport.meta.glob(["../**/*.ts", "!../db/**"]);',
    'context.js': 'require.context("..", true, /\\.vue$/);\nrequire.context("..", false);',
    'computed.ts': 'export const load = (name) => [import(`./${name}.ts`), import(name)];',
    'shadowed.ts': 'const r = createRequire(import.meta.url);\nexport function run(r) { r("../db/c"); }',
    'directive.ts': 'export {};\n/// <reference path="../db/c.ts" />\n',
    'comments.scss': '// @use "../db/theme";\n/* @use "../db/theme"; */\na { content: "@use \'../db/theme\'"; }',
    'Comment.vue': '<!-- <style>@import "../db/base.css";</style> -->',
  });
  expect(await sandbox.summarizeFindings()).toEqual([]);
});

test('an unparsed file is an error if the rule checks no other source file', async () => {
  const files = { 'packed.js': 'run(1);'.repeat(2000) };
  expect(await createProject(files).listFindings()).toMatchObject([
    { rule: 'canon-rule-unchecked', severity: 'error', message: expect.stringContaining('packed.js: minified') },
  ]);
  expect(await createProject({ ...files, 'page.js': 'run(1);\n' }).listFindings()).toMatchObject([
    { rule: 'canon-rule-unchecked', severity: 'warning' },
  ]);
});
