// Helpers that create a built project and read its artifacts.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fastGlob from 'fast-glob';
import { createSandbox, createTemporaryDirectory } from './sandbox.js';

export const GENERATED_DIRECTORY = '.metaproject/generated';

/** Maps the path of each file under `root` that matches `patterns` to its text. */
export function readFiles(root, patterns = ['**']) {
  const paths = fastGlob.sync(patterns, { cwd: root, dot: true, followSymbolicLinks: false }).sort();
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path), 'utf8')]));
}

export function readArtifacts({ root }) {
  return readFiles(root, ['.metaproject/index.md', `${GENERATED_DIRECTORY}/**`]);
}

export const PRICING_FILES = {
  'src/price.ts': '/** Prices by weight. */\nexport function price(grams: number) {\n  return grams * 2;\n}\n',
  'src/cart/total.ts': "import { price } from '../price';\nexport const total = () => price(1);\n",
  'test/price.test.ts':
    "import { test } from 'node:test';\nimport { price } from '../src/price';\ntest('price', () => price(1));\n",
  '.metaproject/memory/grams.md': '---\ntype: lesson\n---\n# Prices are per gram\n\nNot per kilo.\n',
};

/** Creates a small project that is initialized, built and committed. */
export async function createBuiltProject(files = {}) {
  const sandbox = createSandbox({ ...PRICING_FILES, ...files });
  await sandbox.project.init({ yes: true });
  sandbox.commit();
  return sandbox;
}

export function cloneSandbox(sandbox, ...flags) {
  const root = join(createTemporaryDirectory(), 'öther name');
  sandbox.git('clone', '--quiet', ...flags, pathToFileURL(sandbox.root).href, root);
  return createSandbox({}, { git: false, root });
}

export async function isFresh({ project }, request = {}) {
  return (await project.build({ check: true, ...request })).fresh;
}
