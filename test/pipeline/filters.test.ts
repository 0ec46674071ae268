import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cloneSandbox, createBuiltProject, GENERATED_DIRECTORY, isFresh, readArtifacts } from '../support/artifacts.js';
import { createSandbox } from '../support/sandbox.js';

const PRIVATE_FILES = {
  'private/bid.ts': '/** Bid for Initech. */\nexport function initechBid() {}\n',
  'private/terms.md': '# Initech terms\n',
};

/** Configures a clean filter that evaluates `expression` over `text`, and returns the sandbox that records its runs. */
function configureFilter(sandbox, name, expression) {
  const tools = createSandbox({}, { git: false });
  tools.write({
    'clean.cjs': `
      const fs = require('node:fs');
      const text = fs.readFileSync(0, 'utf8');
      fs.writeFileSync(__dirname + '/ran', '');
      process.stdout.write(${expression});
    `,
  });
  sandbox.git('config', `filter.${name}.clean`, `"${process.execPath}" "${join(tools.root, 'clean.cjs')}"`);
  sandbox.git('config', `filter.${name}.required`, 'true');
  return tools;
}

async function expectSameArtifactsEverywhere(sandbox) {
  await sandbox.project.build();
  sandbox.commit();
  sandbox.remove('.metaproject/cache');
  expect([
    await isFresh(sandbox, { staged: true }),
    await isFresh(sandbox),
    await isFresh(cloneSandbox(sandbox)),
  ]).toEqual([true, true, true]);
}

const joinArtifacts = (sandbox) => Object.values(readArtifacts(sandbox)).join();

test.each([
  ['git-crypt', { '.gitattributes': 'private/** filter=git-crypt diff=git-crypt\n' }],
  ['crypt', { 'private/.gitattributes': '* filter=crypt\r\n.gitattributes !filter\r\n' }],
  ['git-agecrypt', { '.gitattributes': '[attr]hidden filter=git-agecrypt\n"private/*" hidden\n' }],
  ['lfs', { '.gitattributes': 'bid.ts filter=lfs -text\nterms.md filter=lfs -text\n' }],
])('files under the %s filter are omitted from artifacts, locked or unlocked', async (name, attributes) => {
  const sandbox = await createBuiltProject({
    '.metaproject/wiki/bids.md': '# Bids\n\nSee [the terms](../../private/terms.md).\n',
  });
  configureFilter(sandbox, name, 'btoa(text)');
  sandbox.stage({ ...attributes, ...PRIVATE_FILES });
  await expectSameArtifactsEverywhere(sandbox);
  expect(joinArtifacts(sandbox)).not.toMatch(/initech|private\//i);
  expect((await sandbox.project.gate()).findings).toEqual([]);
  expect((await sandbox.project.export({ what: 'symbols' })).rows.map((row) => row.name)).toContain('initechBid');
});

test.each(['.gitattributes', '.git/info/attributes'])(
  'an unrecognised encrypting filter in %s leaks nothing',
  async (path) => {
    const sandbox = await createBuiltProject();
    configureFilter(sandbox, 'custom', 'btoa(text)');
    sandbox.write({ [path]: 'private/** filter=custom\n.metaproject/memory/bid.md filter=custom\n', ...PRIVATE_FILES });
    sandbox.git('add', '--all');
    sandbox.write({ '.metaproject/memory/bid.md': '---\ntype: lesson\n---\n# Initech bids low\n' });
    await sandbox.project.build();
    expect(joinArtifacts(sandbox)).not.toMatch(/initech/i);
    sandbox.remove('.metaproject/memory/bid.md');
    await expectSameArtifactsEverywhere(sandbox);
  },
);

test('an attribute pattern that matches a directory does not match its files', async () => {
  const sandbox = await createBuiltProject({ '.gitattributes': 'src filter=git-crypt\n' });
  expect(sandbox.read(`${GENERATED_DIRECTORY}/graph/src.md`)).toContain('price');
});

test.each([
  ['filter=rewrite', '/** Local purpose. */\nexport function run() {}\n', 'Committed purpose.'],
  ['ident', '/** Version $Id: 0123abcd $ of it. */\nexport function run() {}\n', '$Id$'],
  [
    'working-tree-encoding=UTF-16',
    Buffer.from('\ufeff/** Wide text. */\nexport function run() {}\n', 'utf16le'),
    'Wide text.',
  ],
])('with %s, every build describes the committed content', async (attribute, content, expected) => {
  const sandbox = await createBuiltProject();
  configureFilter(sandbox, 'rewrite', "text.replace('Local', 'Committed')");
  sandbox.stage({ '.gitattributes': `lib/run.ts ${attribute}\n`, 'lib/run.ts': content });
  await expectSameArtifactsEverywhere(sandbox);
  expect(sandbox.read(`${GENERATED_DIRECTORY}/graph/lib.md`)).toContain(expected);
});

test('no command runs a filter, and only an edited file counts as changed', async () => {
  const sandbox = await createBuiltProject();
  const tools = configureFilter(sandbox, 'custom', 'btoa(text)');
  sandbox.stage({ '.gitattributes': 'private/** filter=custom\n', ...PRIVATE_FILES });
  await sandbox.project.build();
  sandbox.commit();
  tools.remove('ran');
  // Git compares the content of every file that is newer than the index.
  utimesSync(join(sandbox.root, '.git/index'), 1, 1);
  expect((await sandbox.project.diff()).files).toEqual([]);
  sandbox.edit('private/bid.ts', 'Bid', 'Ask');
  expect(JSON.stringify((await sandbox.project.diff()).files)).toContain('private/bid.ts');
  await sandbox.project.gate({ changed: true });
  await sandbox.project.build();
  expect(tools.exists('ran')).toBe(false);
});

test('a touched file is unchanged regardless of diff.autoRefreshIndex', async () => {
  const sandbox = await createBuiltProject();
  sandbox.git('config', 'diff.autoRefreshIndex', 'false');
  utimesSync(join(sandbox.root, 'src/price.ts'), 1, 1);
  expect((await sandbox.project.diff()).files).toEqual([]);
});

test.each([[['--assume-unchanged']], [['--skip-worktree']], [['--assume-unchanged', '--skip-worktree']]])(
  'artifacts describe the staged content of files marked %s, and queries read the work tree',
  async (flags) => {
    const sandbox = await createBuiltProject();
    sandbox.commit();
    const expected = readArtifacts(sandbox);
    for (const flag of flags)
      sandbox.git('update-index', flag, 'src/price.ts', 'src/cart/total.ts', '.metaproject/config.json');
    sandbox.write({
      'src/price.ts': 'export function localOnly() {}\n',
      '.metaproject/config.json': '{ "exclude": ["test/"] }\n',
    });
    sandbox.remove('src/cart/total.ts');
    await sandbox.project.build();
    expect(readArtifacts(sandbox)).toEqual(expected);
    expect(sandbox.ctx('symbols', 'localOnly').stdout).toContain('src/price.ts');
    for (const flag of flags) sandbox.git('update-index', flag.replace('--', '--no-'), 'src/price.ts');
    await sandbox.project.build();
    expect(joinArtifacts(sandbox)).toContain('localOnly');
  },
);
