import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { CLI, createSandbox } from '../../support/sandbox.js';

const listLocations = ({ textual }) => textual.map(({ file, line }) => `${file}:${line}`).sort();

const APP = {
  'app/orders.py': 'class Order:\n    def total(self): ...\n\ndef send_receipt(): ...\n',
  'templates/order.html': '{% extends "base.html" %}\n{{ order.total }} {{ subtotal }}\n',
  'templates/base.html': '<html></html>\n',
  'templates/emails/base.html': '<html></html>\n',
  'templates/emails/receipt.html': '{% extends "emails/base.html" %}\n',
  'deploy/jobs.yml': 'task: app.orders.send_receipt\n',
};

it('impact lists matches for a definition, a class and a file', async () => {
  const sandbox = createSandbox(APP);
  const listImpactLocations = async (target) => [
    ...new Set(listLocations(await sandbox.project.impact({ targets: [target] }))),
  ];
  expect(await listImpactLocations('Order.total')).toEqual(['templates/order.html:2']);
  expect(await listImpactLocations('Order')).toEqual(['templates/order.html:2']);
  expect(await listImpactLocations('app/orders.py')).toEqual(['deploy/jobs.yml:1', 'templates/order.html:2']);
  expect(await listImpactLocations('templates/base.html')).toEqual(['templates/order.html:1']);
  expect(sandbox.ctx('impact', 'send_receipt').stdout).toContain('no resolved references, but text matches in 1 file');
});

it('searches a repository of many files, UTF-8 punctuation included', async () => {
  const padding = Array.from({ length: 450 }, (_, index) => [`notes/${index}.txt`, 'text\n']);
  const { project } = createSandbox({ ...APP, ...Object.fromEntries(padding), 'notes/7.txt': '“send_receipt”\n' });
  expect(listLocations(await project.callers({ target: 'send_receipt' }))).toEqual([
    'deploy/jobs.yml:1',
    'notes/7.txt:1',
  ]);
});

it('an unknown target falls back to text matches, and exits 1 if there are none', () => {
  const sandbox = createSandbox(APP);
  expect(listLocations(sandbox.json('impact', 'subtotal'))).toEqual(['templates/order.html:2']);
  expect(sandbox.ctx('callers', 'subtotal')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('is not a definition'),
  });
  expect(sandbox.ctx('impact', 'grand_total').status).toBe(1);
});

it('lists remaining occurrences of an old name for a work tree diff, a commit and a patch', async () => {
  const sandbox = createSandbox(APP);
  sandbox.commit();
  sandbox.edit('app/orders.py', 'send_receipt', 'mail_receipt');
  const expected = { textual: [{ file: 'deploy/jobs.yml', line: 1, name: 'send_receipt', removed: true }] };
  const patch = `${sandbox.git('diff')}\n`;
  expect(await sandbox.project.diff({})).toMatchObject(expected);
  expect(sandbox.ctx('diff').stdout).toContain('Text matches of removed names:\n  send_receipt in deploy/jobs.yml:1');
  sandbox.commit();
  expect(await sandbox.project.diff({ base: 'HEAD^!' })).toMatchObject(expected);
  sandbox.git('checkout', '--quiet', 'HEAD~');
  expect(await sandbox.project.impact({ patch })).toMatchObject(expected);
  sandbox.git('mv', 'templates/emails', 'templates/mail');
  expect(listLocations(await sandbox.project.diff({}))).toEqual(['templates/mail/receipt.html:1']);
});

it('prints nothing of an excluded file, even one that an earlier commit did not exclude', () => {
  const sandbox = createSandbox({
    ...APP,
    'private/keys.py': 'def internal_key(): ...\n',
    'private/notes.txt': 'send_receipt internal\n',
  });
  sandbox.commit();
  sandbox.edit('app/orders.py', 'send_receipt()', 'send_receipt(order)');
  sandbox.edit('private/keys.py', '()', '(scope)');
  sandbox.commit();
  sandbox.write({ '.metaproject/config.json': '{ "exclude": ["private/"] }' });
  const commands = [
    'callers send_receipt',
    'impact send_receipt',
    'diff HEAD~',
    'diff HEAD^!',
    'impact --since HEAD~',
    'graph dead --confidence low',
    'outline .',
  ];
  for (const command of commands) {
    const { status, stdout } = sandbox.ctx(...command.split(' '), '--json');
    expect([command, status, stdout.match(/internal|private\//g)]).toEqual([command, 0, null]);
  }
  expect(sandbox.ctx('source', 'private/keys.py').status).toBe(1);
  expect(sandbox.ctx('diff', 'HEAD^!').stdout).toContain('1 changed file excluded by the config');
});

it.each(['.env', '.env.production', 'deploy/prod.env', '.envrc'])('%s shows names and no values', async (path) => {
  const text =
    'export DB_HOST=alpha # bravo\n# DB_HOST=charlie\nKEY="delta\necho=DB_HOST\nfoxtrot"\nURL=//$DB_HOST/golf\n';
  const { project } = createSandbox({ 'settings.py': 'DB_HOST = ""\n', [path]: text });
  const expected = ['export DB_HOST=[redacted]', '# DB_HOST=[redacted]', 'KEY=[redacted]', '', '', 'URL=[redacted]'];
  expect((await project.source({ target: path })).sources[0].text.split('\n')).toEqual(expected);
  const { textual } = await project.callers({ target: 'DB_HOST' });
  expect(textual.map(({ line, code }) => [line, code])).toEqual([1, 4, 6, 2].map((line) => [line, expected[line - 1]]));
});

it('reports an incomplete search when a file is unreadable', (context) => {
  const sandbox = createSandbox({ 'a.py': 'def unused_helper(): ...\n', 'server.key': 'key' });
  chmodSync(join(sandbox.root, 'server.key'), 0);
  const prefix = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : ['env'];
  const runCli = (...args) => sandbox.run(prefix[0], [...prefix.slice(1), ...args]);
  if (!runCli('cat', 'server.key').stderr?.includes('server.key')) context.skip();
  expect(runCli(process.execPath, CLI, 'impact', 'unused_helper').stdout).toContain('1 file could not be searched');
  expect(runCli(process.execPath, CLI, 'graph', 'dead').stdout).toContain('server.key: unreadable');
});

it('redacts a line before truncating it', async () => {
  const token = ['ghp', 'Zq8Lm3Vx7Rk2Tn9Wb4Yc6Hd1Jf5Gs0PaQeUo'].join('_');
  const lines = Array.from(
    { length: 60 },
    (_, width) => `${'a '.repeat(60)}${token}${' '.repeat(width + 1)}send_receipt`,
  );
  const { project } = createSandbox({ ...APP, 'deploy/jobs.yml': lines.join('\n') });
  const { textual } = await project.callers({ target: 'send_receipt' });
  expect(textual).toHaveLength(lines.length);
  expect(JSON.stringify(textual)).not.toContain(token.slice(-6));
});

it("ranks a receiver that is named like the member's class first", async () => {
  const { project } = createSandbox({ ...APP, 'templates/cart.html': '<p>The total</p>\n{{ cart.total }}\n' });
  const { textual } = await project.callers({ target: 'Order.total' });
  expect(textual.map(({ line, file }) => `${file}:${line}`)).toEqual([
    'templates/order.html:2',
    'templates/cart.html:2',
    'templates/cart.html:1',
  ]);
});
