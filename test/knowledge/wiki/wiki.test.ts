import { expect, test } from 'vitest';
import { createShopProject } from '../../support/records.js';

/** Expects the gate to report exactly those `links` of `page` that contain "bad". */
async function expectOnlyBadLinks(files, page, links) {
  const sandbox = createShopProject({ ...files, [page]: `# Page\n\n${links.join('\n\n')}\n` });
  const reported = (await sandbox.listFindings(/link-broken/)).map(({ line }) => links[(line - 3) / 2]);
  expect(reported).toEqual(links.filter((link) => link.includes('bad')));
}

test('a page lists backlinks and cited code, and a build never modifies it', async () => {
  const sandbox = createShopProject({
    'docs/guide.md': '# Guide\n',
    'CHANGELOG.md': '# Log\n',
    'test/fixtures/a.md': '# Data\n',
  });
  const { id, path } = await sandbox.project.wikiNew({ title: 'Refunds', under: '../Pay Flows', about: ['retry'] });
  expect(path).toMatch(/^\.metaproject\/wiki\/pay-flows\/refunds-\w{4}\.md$/);
  sandbox.write({ 'README.md': `# Shop\n\n[Refunds](${path})\n` });
  const before = sandbox.read(path);
  await sandbox.project.build();
  expect(sandbox.read(path)).toBe(before);
  expect(await sandbox.project.wikiShow({ page: id })).toMatchObject({
    backlinks: [{ path: 'README.md' }],
    code: [{ target: 'src/pay/retry.ts#retry' }],
  });
  expect((await sandbox.project.wikiList()).documents.map(({ title }) => title)).toEqual(['Shop', 'Guide']);
});

test("links in a wiki page follow the code host's resolution rules", () =>
  expectOnlyBadLinks(
    { '.gitignore': 'dist/\n', '.metaproject/wiki/b c.md': '# B\n\n## Why `x`?\n\n## Why x\n\n<a name="spot"></a>\n' },
    '.metaproject/wiki/a.md',
    [
      '[ok](b%20c.md#why-x) [ok](<b c.md#why-x-1>) [ok](./b%20c.md#spot) [ok](#page) [ok](../../src/db/pool.ts#L2) [ok](/src/db/)',
      '[ok](https://example.invalid/none) [ok](mailto:a@example.invalid) `[ok](none.md)` [ok](../../dist/cli.js) [ok](../generated/canon.md)',
      '[^1]: footnote',
      '[bad](none.md)',
      '[bad](b%20c)',
      '[bad](b%20c.md#why_x)',
      '![bad](../../src/DB/pool.ts)',
      '[bad]: ./gone.md',
      '<img alt="bad" src="gone.png">',
    ],
  ));

test('links in a VitePress site follow its routes', () =>
  expectOnlyBadLinks(
    {
      'docs/.vitepress/config.mts': '',
      'docs/public/logo.svg': '',
      'docs/public/_redirects': '/old /guide/ 301\n',
      'docs/guide/index.md': '# Guide\n\n## build.target <Badge text="new" />\n\n## Other {#custom}\n',
      'docs/guide/api.md': '# API\n',
    },
    'docs/guide/a.md',
    [
      '[ok](/guide/) [ok](/guide/#build-target) [ok](./#custom) [ok](api) [ok](./api.html) [ok](/guide/api.md) ![ok](/logo.svg) [ok](/old)',
      '[bad](/guide/none)',
      '[bad](/none)',
      '[bad](/guide/#build-none)',
      '[bad](./apis)',
    ],
  ));

test('links in a Docusaurus site follow its routes', () =>
  expectOnlyBadLinks(
    {
      'site/docusaurus.config.ts': '',
      'site/static/img/a.png': '',
      'site/src/pages/team.tsx': '',
      'site/docs/entity/1-columns.md': '# Columns\n\n## Types\n',
      'site/docs/named.md': '---\nslug: /start\n---\n# Start\n',
    },
    'site/docs/a.md',
    [
      '[ok](/docs/entity/columns#types) [ok](./entity/1-columns.md) [ok](/docs/start) ![ok](/img/a.png) [ok](/team) [ok](/forum/x) [ok](@site/x.md)',
      '[bad](./entity/columns.md)',
      '[bad](/docs/entity/rows)',
      '![bad](/img/b.png)',
    ],
  ));
