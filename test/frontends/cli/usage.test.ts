import { expect, test } from 'vitest';
import { renderText } from '../../../src/commands/shared/text-view.js';
import { parseArguments } from '../../../src/frontends/cli/arguments.js';
import { matchCommand } from '../../../src/frontends/cli/dispatch.js';
import { createSandbox, INITIALIZED_PROJECT } from '../../support/sandbox.js';

const command = {
  parameters: {
    id: { type: 'string', positional: true },
    rest: { type: 'list', positional: true },
    dryRun: { type: 'boolean' },
    body: { type: 'string' },
    tag: { type: 'list' },
    depth: { type: 'number' },
  },
};

test('string arguments are preserved verbatim', () => {
  const args = ['--dry-run', '0012', '--body', '- item', '--tag', '1e3', '--tag=', '--depth', '2', '--', '--json'];
  expect(parseArguments('x', command, args)).toEqual({
    json: false,
    budget: 2000,
    request: { id: '0012', rest: ['--json'], dryRun: true, body: '- item', tag: ['1e3', ''], depth: 2 },
  });
});

test.each([
  [['--dry-run', 'x'], { dryRun: true, id: 'x' }],
  [['--dry-run', 'false', '1e3', ''], { dryRun: true, id: 'false', rest: ['1e3', ''] }],
  [['--dry-run=false', '0x10'], { dryRun: false, id: '0x10' }],
  [['--body', '--help', '--tag', '--', '-1'], { body: '--help', tag: ['--'], id: '-1' }],
  [['--body=0012345', '--tag=a=b', '- item'], { body: '0012345', tag: ['a=b'], id: '- item' }],
  [['--body', 'first', '--body', 'last', '--depth', '007'], { body: 'last', depth: 7 }],
])('parses %j', (args, expected) => {
  expect(parseArguments('x', command, args).request).toEqual({ rest: [], tag: [], ...expected });
});

test.each([
  [['--dry-run=no'], '--dry-run must be true or false, but got "no".'],
  [['--dry-rn'], 'Unknown option `--dry-rn`'],
  [['--body'], 'option `--body <text>` value is missing'],
])('rejects %j', (args, message) => {
  expect(() => parseArguments('x', command, args)).toThrow(message);
});

test.each([
  [['--root', 'build', '--json', 'build'], 'build', ['--root', 'build', '--json']],
  [['task', '--json', 'new', 'task', 'new'], 'task new', ['--json', 'task', 'new']],
  [['gate', '--since', 'baseline'], 'gate', ['--since', 'baseline']],
  [['gate', 'baseline'], 'gate baseline', []],
  [['run', '--', 'help'], 'run', ['--', 'help']],
  [['memory', 'add', '--body', '-v=2 logs more'], 'memory add', ['--body', '-v=2 logs more']],
  [['search', 'help'], 'search', ['help']],
])('dispatches %j', (args, name, argv) => {
  expect(matchCommand(args)).toMatchObject({ name, argv });
});

test('an unknown command or option exits 2 with a suggestion', () => {
  const sandbox = createSandbox(INITIALIZED_PROJECT);
  expect(sandbox.ctx('check')).toMatchObject({ status: 2, stderr: expect.stringContaining('ctx build --check') });
  expect(sandbox.ctx('biuld').stderr).toContain('Did you mean `ctx build`?');
  expect(sandbox.ctx('build', '--chek')).toMatchObject({ status: 2, stderr: expect.stringContaining('--chek') });
  expect(sandbox.ctx('build', 'extra').status).toBe(2);
});

test('an invalid value is named in the error, unless it is a secret', () => {
  const sandbox = createSandbox();
  const token = `ghp_${'aB3dE5fG7hI9'.repeat(3)}`;
  expect(sandbox.ctx('map', '--budget', 'ten').stderr).toContain(
    "--budget must be a non-negative integer, but got 'ten'.",
  );
  const { stderr } = sandbox.ctx('uninstall', token);
  expect(stderr).toContain('<part> must be one of agents, hooks, ci, all');
  expect(stderr).not.toContain(token);
});

test('help and the common options may come before the command', () => {
  const sandbox = createSandbox({ 'app/.metaproject/config.json': '{}' });
  expect(JSON.parse(sandbox.ctx('--root', 'app', '--json', 'build').stdout)).toMatchObject({ fresh: false });
  expect(sandbox.ctx('help', 'task', 'new').stdout).toContain('$ ctx task new <title>');
  expect(sandbox.ctx('help', 'task').stdout).toContain('$ ctx task <command>');
  expect(sandbox.ctx('help').stdout).toContain('$ ctx <command>');
});

test('an invalid config reports the file, line, cause and hint', () => {
  const { status, stderr } = createSandbox({ '.metaproject/config.json': '{\n  "exlude": []\n}' }).ctx('build');
  expect(status).toBe(2);
  expect(stderr).toBe('.metaproject/config.json:2: "exlude" is not a known key.\n  Did you mean "exclude"?\n');
});

test('a long section is truncated without dropping the others, and reports the omitted line count', () => {
  const text = renderText([{ title: 'Many', lines: Array(100).fill('123456789') }, { lines: ['last \x1b[2J'] }], 10);
  expect(text).toBe(
    'Many:\n  123456789\n  123456789\n  … 98 more lines omitted. Increase --budget or use --json.\n\nlast \\u001b[2J\n',
  );
});
