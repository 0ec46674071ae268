import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProject } from '../../dist/index.js';
import { GENERATED_DIRECTORY, readArtifacts, readFiles } from '../support/artifacts.js';
import { CLI, createSandbox, createTemporaryDirectory } from '../support/sandbox.js';
import { EDITS, FILES, PATHS, renderTemplate } from './changing-project.js';

const NON_SOURCE_PATHS = ['.git', '.metaproject/cache', '.metaproject/index.md', GENERATED_DIRECTORY];

async function buildAndExport(sandbox, project = sandbox.project) {
  await project.build();
  const [calls, imports] = [await project.export({ what: 'calls' }), await project.export({ what: 'imports' })];
  return { artifacts: readArtifacts(sandbox), calls, imports };
}

/** Builds the same files in a new directory, without git, a cache or earlier artifacts. */
async function exportColdBuild({ root }) {
  const sandbox = createSandbox(readFiles(root, ['**', ...NON_SOURCE_PATHS.map((path) => `!${path}`)]), { git: false });
  return buildAndExport(sandbox);
}

test('after each single edit and its revert, a warm build equals a cold build', async () => {
  const sandbox = createSandbox(FILES);
  const initial = await buildAndExport(sandbox);
  expect(initial).toEqual(await exportColdBuild(sandbox));
  let artifactChangeCount = 0;
  for (const { path, choice, option } of EDITS) {
    const text = renderTemplate(path, Object.assign([], { [choice]: option }));
    sandbox.write({ [path]: text });
    const warm = await buildAndExport(sandbox);
    expect(warm, `${path} became:\n${text}`).toEqual(await exportColdBuild(sandbox));
    if (JSON.stringify(warm.artifacts) !== JSON.stringify(initial.artifacts)) artifactChangeCount++;
    sandbox.write({ [path]: FILES[path] });
    expect(await buildAndExport(sandbox), `${path} was:\n${text}`).toEqual(initial);
  }
  // The edit set must include both edits that change an artifact and edits that change no artifact.
  expect(artifactChangeCount).toBeGreaterThan(EDITS.length / 2);
  expect(artifactChangeCount).toBeLessThan(EDITS.length);
}, 300_000);

const movablePath = fc.constantFrom(...PATHS.filter((path) => !path.endsWith('config.json')));
const changeArbitrary = fc.oneof(
  { weight: 6, arbitrary: fc.record({ edit: fc.constantFrom(...EDITS) }) },
  { weight: 1, arbitrary: fc.record({ remove: movablePath }) },
  { weight: 1, arbitrary: fc.record({ restore: movablePath }) },
  {
    weight: 1,
    arbitrary: fc.record({ move: movablePath, to: fc.constantFrom('./moved_', '../', 'inner/', 'tests/') }),
  },
);

function corruptCache({ root }, pattern) {
  const directory = join(root, '.metaproject/cache');
  for (const path of Object.keys(readFiles(directory, [pattern]))) {
    const bytes = readFileSync(join(directory, path));
    writeFileSync(
      join(directory, path),
      bytes.map((byte, index) => (index > 30 && index % 7 === 0 ? byte ^ 1 : byte)),
    );
  }
}

/** The operations that run between two changes. Each leaves the cache in a different state. */
const OPERATIONS = {
  build: ({ project }) => project.build(),
  check: ({ root }) => openProject(root).build({ check: true }),
  query: ({ root }) => openProject(root).export({ what: 'calls' }),
  commit: (sandbox) => sandbox.commit(),
  buildStaged: ({ project }) => project.build({ staged: true }),
  stage: (sandbox) => sandbox.git('add', '--all'),
  unstage: (sandbox) => sandbox.git('reset', '--quiet'),
  unstageArtifacts: (sandbox) => sandbox.git('reset', '--quiet', '--', GENERATED_DIRECTORY),
  restoreArtifacts: (sandbox) => sandbox.git('restore', '--staged', '--worktree', '--source=HEAD', GENERATED_DIRECTORY),
  resetHard: (sandbox) => sandbox.git('reset', '--quiet', '--hard'),
  stash: (sandbox) => sandbox.git('stash', '--quiet'),
  popStash(sandbox) {
    sandbox.run('git', ['stash', 'pop']);
    if (sandbox.git('ls-files', '--unmerged')) sandbox.git('reset', '--quiet', '--hard');
  },
  corruptFacts: (sandbox) => corruptCache(sandbox, '**/*.pack'),
  corruptGraphs: (sandbox) => corruptCache(sandbox, 'graph*'),
  corruptIndexes: (sandbox) => corruptCache(sandbox, '**/*.{json,index}'),
};

function applyChange(sandbox, selectedOptions, { edit, remove, restore, move, to }) {
  if (edit) {
    const { path, choice, option } = edit;
    selectedOptions[path] ??= [];
    selectedOptions[path][choice] = selectedOptions[path][choice] === option ? 0 : option;
    sandbox.write({ [path]: renderTemplate(path, selectedOptions[path]) });
  }
  if (restore) sandbox.write({ [restore]: FILES[restore] });
  if (remove) rmSync(join(sandbox.root, remove), { force: true });
  if (move && sandbox.exists(move)) {
    const target = join(sandbox.root, join('/', move.replace(/[^/]*$/, `${to}$&`)));
    mkdirSync(dirname(target), { recursive: true });
    renameSync(join(sandbox.root, move), target);
  }
}

const isArtifact = (path) => path === '.metaproject/index.md' || path.startsWith(`${GENERATED_DIRECTORY}/`);
const filterFiles = (files, predicate) => Object.fromEntries(Object.entries(files).filter(([path]) => predicate(path)));

async function buildArtifactsWithColdCache(files) {
  const sandbox = createSandbox(
    filterFiles(files, (path) => !isArtifact(path)),
    { git: false },
  );
  await sandbox.project.build();
  return readArtifacts(sandbox);
}

/** Expects `--check` to agree with a cold build of `loadFiles()`, and a build to then write the same artifacts. */
async function expectColdBuild(sandbox, loadFiles, request) {
  const expected = await buildArtifactsWithColdCache(loadFiles());
  const isFresh = isDeepStrictEqual(filterFiles(loadFiles(), isArtifact), expected);
  expect((await sandbox.project.build({ ...request, check: true })).fresh).toBe(isFresh);
  await sandbox.project.build(request);
  expect(filterFiles(loadFiles(), isArtifact)).toEqual(expected);
}

function readTrackedFiles(sandbox) {
  const tracked = new Set(sandbox.git('ls-files').split('\n'));
  const files = readFiles(sandbox.root, ['**', '!.git', '!.metaproject/cache']);
  return filterFiles(files, (path) => tracked.has(path) || path.startsWith('.metaproject/'));
}

function readStagedFiles(sandbox) {
  const directory = createTemporaryDirectory();
  sandbox.git('checkout-index', '--all', `--prefix=${directory}/`);
  return readFiles(directory);
}

async function runRounds(rounds) {
  const [sandbox, selectedOptions] = [createSandbox(FILES), {}];
  await sandbox.project.build();
  sandbox.commit();
  for (const round of rounds) {
    for (const [change, operations] of round) {
      applyChange(sandbox, selectedOptions, change);
      for (const operation of operations) await OPERATIONS[operation](sandbox);
    }
    await expectColdBuild(sandbox, () => readStagedFiles(sandbox), { staged: true });
    await expectColdBuild(sandbox, () => readTrackedFiles(sandbox), {});
    const [warm, cold] = [await buildAndExport(sandbox), await exportColdBuild(sandbox)];
    expect([warm.calls, warm.imports]).toEqual([cold.calls, cold.imports]);
  }
}

test('after any sequence of edits, git operations and cache corruption, a warm build equals a cold build', async () => {
  const operations = fc.array(fc.constantFrom('build', 'buildStaged', 'stage', ...Object.keys(OPERATIONS)), {
    maxLength: 4,
  });
  const rounds = fc.array(fc.array(fc.tuple(changeArbitrary, operations), { minLength: 1, maxLength: 4 }), {
    minLength: 3,
    maxLength: 5,
  });
  await fc.assert(fc.asyncProperty(rounds, runRounds), { seed: 1, numRuns: 6, endOnFailure: true });
}, 300_000);

test.each(['unstageArtifacts', 'restoreArtifacts'])(
  '%s after a staged build makes the artifacts stale',
  async (operation) => {
    const edit = { path: 'web/store/disk.ts', choice: 3, option: 1 };
    await runRounds([[[{ edit }, ['stage', 'buildStaged', operation]]]]);
  },
);

test('the order in which files were written, tracked and parsed does not matter', async () => {
  const expected = await buildAndExport(createSandbox(FILES));
  for (const paths of fc.sample(fc.shuffledSubarray(PATHS, { minLength: PATHS.length }), { seed: 1, numRuns: 3 })) {
    const sandbox = createSandbox();
    for (const [index, path] of paths.entries()) {
      sandbox.write({ [path]: FILES[path] });
      if (index === 12) sandbox.git('add', '--all');
      if (index % 8 === 0) await sandbox.project.export({ what: 'symbols' });
    }
    sandbox.git('add', '--all');
    expect(await buildAndExport(sandbox)).toEqual(expected);
  }
});

test('the number of threads does not matter', () => {
  // These files are large enough that workers start before the main thread finishes parsing.
  const largeFiles = Array.from({ length: 40 }, (_, file) => [
    `bulk/part${file}.ts`,
    `import { open } from '../web/store';\n${`{ open().save(${file}); }\n`.repeat(300 + file)}export class Part${file} {}\n`,
  ]);
  const [singleThreaded, multiThreaded] = ['1', '3'].map((threads) => {
    const sandbox = createSandbox({ ...FILES, ...Object.fromEntries(largeFiles) });
    const runCli = (...args) => sandbox.run(process.execPath, [CLI, ...args], { env: { CTX_THREADS: threads } });
    expect(runCli('build').status).toBe(0);
    return { artifacts: readArtifacts(sandbox), calls: runCli('export', 'calls').stdout };
  });
  expect(multiThreaded).toEqual(singleThreaded);
});
