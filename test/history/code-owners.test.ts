import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSandbox, INITIALIZED_PROJECT } from '../support/sandbox.js';

const findOwners = async ({ project }, path) => (await project.owners({ path })).codeOwners[0].owners.join(' ');

async function expectOwners(file, lines, expected) {
  const paths = Object.keys(expected);
  const sandbox = createSandbox({ ...Object.fromEntries(paths.map((path) => [path, ''])), [file]: lines.join('\r\n') });
  const actual = {};
  for (const path of paths) actual[path] = await findOwners(sandbox, path);
  expect(actual).toEqual(expected);
}

test("GitHub's patterns", async () => {
  const lines = [
    '* @all',
    'docs/* @writers # not @commented',
    '/src/my\\ file.ts @one two@example.invalid',
    '/src/free/',
    '/app/[id]/ @routes',
    '/app/\\[slug\\]/(shop) @slugs',
    '**/logs @logs',
    '/lib/** @lib',
    'apps/ @apps',
    '!pom.xml',
  ];
  await expectOwners('.github/CODEOWNERS', lines, {
    'docs/a.md': '@writers',
    'docs/deep/b.md': '@all',
    'x/docs/a.md': '@all',
    'src/my file.ts': '@one two@example.invalid',
    'src/free/c.txt': '',
    'app/[id]/page.ts': '@routes',
    'app/i/page.ts': '@all',
    'app/[slug]/(shop)/page.ts': '@slugs',
    'x/y/logs/a.txt': '@logs',
    'lib/x/y.txt': '@lib',
    'x/apps/a.txt': '@apps',
    'y/apps': '@all',
    'pom.xml': '@all',
  });
});

test.each(['.gitlab/CODEOWNERS', 'CODEOWNERS'])("GitLab's sections and patterns in %s", async (file) => {
  const lines = [
    '* @all',
    '!pom.xml',
    'internal/README.md @internal',
    '/v[0-9].txt @versions # and @commented',
    '[Ruby][2] @first',
    '*.rb',
    '!/config/**/*.rb',
    '^[ruby]',
    '/lib/ @second',
    '/config/routes.rb @ignored',
  ];
  await expectOwners(file, lines, {
    'pom.xml': '',
    'docs/internal/README.md': '@internal',
    'v1.txt': '@versions @commented',
    'a.rb': '@all @first',
    'lib/x/a.rb': '@all @second',
    'config/routes.rb': '@all',
  });
});

test('the remote decides how a file in the root is parsed', async () => {
  const sandbox = createSandbox({ CODEOWNERS: 'a/b.txt @owner\n', 'x/a/b.txt': '' });
  sandbox.git('remote', 'add', 'origin', 'git@gitlab.example.invalid:team/github-tools.git');
  expect(await findOwners(sandbox, 'x/a/b.txt')).toBe('@owner');
  sandbox.git('remote', 'set-url', 'origin', 'https://github.example.invalid/team/gitlab-tools.git');
  expect(await findOwners(sandbox, 'x/a/b.txt')).toBe('');
});

test("a project in a subdirectory uses the repository's file", async () => {
  const { root } = createSandbox({ '.github/CODEOWNERS': '/app/src/ @app\n/src/ @root\n' });
  const app = createSandbox({ ...INITIALIZED_PROJECT, 'src/a.txt': '' }, { git: false, root: join(root, 'app') });
  expect(await findOwners(app, 'src/a.txt')).toBe('@app');
});
