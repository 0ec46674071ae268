import { expect, test } from 'vitest';
import { openProject } from '../../dist/index.js';
import {
  createBuiltProject,
  GENERATED_DIRECTORY,
  isFresh,
  PRICING_FILES,
  readArtifacts,
} from '../support/artifacts.js';
import { CANON_DIRECTORY, createDecision } from '../support/records.js';
import { createSandbox } from '../support/sandbox.js';

const SCRATCH_SOURCE = "/** A private plan. */\nexport { price } from './price';\nexport function draft() {}\n";

test.each([
  ['src/scratch.ts', SCRATCH_SOURCE],
  ['docs/plan.md', '# A private plan\n'],
  ['tsconfig.json', '{ "compilerOptions": { "paths": { "@price": ["./src/price.ts"] } } }'],
  ['src/.gitattributes', 'price.ts linguist-generated\n'],
  ['package.json', '{ "scripts": { "test": "vitest" }, "devDependencies": { "vitest": "1" } }'],
])('an untracked %s changes no artifact until it is staged', async (path, content) => {
  const sandbox = await createBuiltProject({
    'src/alias.ts': "import { price } from '@price';\nprice(1);\n",
    'test/plain.test.ts': "import { price } from '../src/price';\ntest('price', () => price(1));\n",
  });
  const before = readArtifacts(sandbox);
  sandbox.write({ [path]: content });
  await sandbox.project.export({ what: 'imports' });
  expect(await sandbox.project.build()).toMatchObject({ fresh: true, untracked: [path] });
  sandbox.remove('.metaproject/cache');
  await sandbox.project.build();
  expect(readArtifacts(sandbox)).toEqual(before);
  sandbox.git('add', path);
  expect(await isFresh(sandbox)).toBe(false);
});

test('an untracked file that a tracked manifest or record names changes no artifact', async () => {
  const sandbox = await createBuiltProject({
    'tsconfig.json': '{ "extends": "./local.json" }',
    'src/alias.ts': "import { price } from '@price';\nprice(1);\n",
    [`${CANON_DIRECTORY}/a.md`]: createDecision('governs: [price]'),
  });
  sandbox.write({
    'local.json': '{ "compilerOptions": { "paths": { "@price": ["./src/price.ts"] } } }',
    'src/other.ts': 'export function price() {}\n',
  });
  expect(await isFresh(sandbox)).toBe(true);
});

test('queries include an untracked file, which the gate lists and does not check', async () => {
  const sandbox = await createBuiltProject({
    [`${CANON_DIRECTORY}/a.md`]: createDecision('rules:\n- forbid: { from: src/cart/**, to: test/** }'),
  });
  sandbox.write({ 'src/cart/scratch.ts': "import '../../test/price.test';\nexport function draft() {}\n" });
  expect((await sandbox.project.export({ what: 'symbols' })).rows.map(({ name }) => name)).toContain('draft');
  for (const request of [{}, { changed: true }])
    expect(await sandbox.project.gate(request)).toMatchObject({ passed: true, untracked: ['src/cart/scratch.ts'] });
  sandbox.git('add', 'src');
  expect((await sandbox.project.gate()).findings.map(({ rule }) => rule)).toContain('canon-forbidden-import');
});

test('the printed git command stages exactly the omitted inputs', async () => {
  const sandbox = await createBuiltProject();
  sandbox.write({ 'src/[id] page.ts': SCRATCH_SOURCE, '-notes.md': '# Notes\n', '.env': 'KEY=1\n' });
  const [, command] = /(git add .*) && ctx build/.exec(sandbox.ctx('build').stdout);
  expect(sandbox.run('sh', ['-c', command]).status).toBe(0);
  expect(sandbox.git('diff', '--cached', '--name-only')).toBe('-notes.md\nsrc/[id] page.ts');
});

test('untracked records are included, as is every file while git tracks nothing', async () => {
  const sandbox = createSandbox(PRICING_FILES);
  expect((await sandbox.project.init({ yes: true })).build.untracked).toEqual([]);
  expect(sandbox.read(`${GENERATED_DIRECTORY}/graph/src.md`)).toContain('price');
  sandbox.git('add', 'src', 'test');
  expect(await sandbox.project.build()).toMatchObject({ fresh: true, untracked: [] });
  expect(sandbox.read(`${GENERATED_DIRECTORY}/memory.md`)).toContain('Prices are per gram');
});

test('alternating builds and queries stay warm while an untracked file exists', async () => {
  const sandbox = await createBuiltProject();
  sandbox.write({ 'src/scratch.ts': SCRATCH_SOURCE });
  const activities = [];
  const reporter = { warn() {}, note() {}, progress: (activity) => activities.push(activity) };
  async function buildAndQueryGraph() {
    // A missing page makes the build load the graph.
    sandbox.remove(`${GENERATED_DIRECTORY}/graph/src.md`);
    await openProject(sandbox.root, { reporter }).build();
    await openProject(sandbox.root, { reporter }).export({ what: 'calls' });
    return activities.splice(0);
  }
  expect(await buildAndQueryGraph()).toContain('Linking');
  await buildAndQueryGraph();
  expect([await buildAndQueryGraph(), await buildAndQueryGraph()]).toEqual([[], []]);
});
