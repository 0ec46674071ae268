import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { executeCommand } from '../../src/commands/execute.js';
import { redactFile } from '../../src/scan/redact-file.js';
import { redactValues } from '../../src/scan/redact-values.js';
import { redactSecrets } from '../../src/scan/secrets.js';
import { Refusal } from '../../src/util/errors.js';
import { createSandbox, INITIALIZED_PROJECT } from '../support/sandbox.js';

const createRandomText = (seed, length) =>
  createHash('sha512').update(seed).digest('base64').replace(/\W/g, '').slice(0, length);
const TOKEN = `ghp_${createRandomText('token', 36)}`;
const TOKEN_START = TOKEN.slice(0, 10);
const KEY_LINES = [createRandomText('a', 64), createRandomText('b', 64), createRandomText('c', 20)];
const KEY = ['-----BEGIN RSA PRIVATE KEY-----', ...KEY_LINES, '-----END RSA PRIVATE KEY-----'];

test('no command prints or writes a token that is in the code', () => {
  const sandbox = createSandbox({ ...INITIALIZED_PROJECT, 'src/send.ts': 'export function send(key: string) {}\n' });
  sandbox.commit();
  sandbox.write({ 'src/scratch.ts': 'export function unpublished() {}\n' });
  sandbox.stage({
    'src/key.ts': `
      import { send } from './send';
      /** Logs in with ${TOKEN} */
      export type Key = '${TOKEN}';
      export function login() { send('${TOKEN}'); }
    `,
  });
  const commands = ['callers send', 'outline src/key.ts', 'map', 'diff --markdown', 'export symbols', 'source Key'];
  for (const command of [...commands, 'search Key', 'context login', 'outline src/key.ts --json']) {
    const { stdout, stderr } = sandbox.ctx(...command.split(' '));
    expect(stdout, command).toContain('redacted');
    expect(stdout + stderr, command).not.toContain(TOKEN_START);
  }
  const { path } = sandbox.json('review', 'new', 'Keys', '--by', 'reviewer');
  expect(sandbox.read(path)).toContain('redacted');
  expect(sandbox.read(path)).not.toMatch(/scratch|unpublished/);
  sandbox.ctx('dash', '--out', 'dash.html');
  expect(sandbox.read(path) + sandbox.read('dash.html')).not.toContain(TOKEN_START);
});

test('errors and warnings are redacted', async () => {
  const messages = [];
  const reporter = { warn: ({ message }) => messages.push(message), note: (text) => messages.push(text) };
  const runLeakingCommand = async (_, session) => {
    session.reporter.warn({ message: TOKEN });
    session.reporter.note(TOKEN);
    throw new Refusal({ message: TOKEN }, { candidates: [TOKEN] });
  };
  const error = await executeCommand(
    { run: runLeakingCommand },
    {},
    { directory: createSandbox().root, reporter },
  ).catch((thrown) => thrown);
  const expected = '[redacted github credential]';
  expect(messages).toEqual([expected, expected]);
  expect(error).toMatchObject({ exitCode: 1, message: expected, details: { candidates: [expected] } });
  expect(error.stack + JSON.stringify(error)).not.toContain(TOKEN_START);
});

test('a truncated secret is redacted, and other truncated text is not', () => {
  for (let length = 6; length < TOKEN.length; length++)
    expect(redactSecrets(`send('${TOKEN.slice(0, length)}…`)).toBe("send('[redacted secret value]…");
  expect(redactSecrets(`…${TOKEN.slice(8)}')`)).toBe("…[redacted secret value]')");
  expect(redactSecrets('postgres://shop:k9Xw2q…')).toBe('postgres://shop:[redacted secret value]…');
  for (const text of ['toBeInTheDocumentOrNo…', 'commit 3f9a8b7c6d5e4f…', '…src/v2/utf8/i18n.ts', 'http://host:80…'])
    expect(redactSecrets(text)).toBe(text);
});

test.each([
  ['array items', KEY],
  ['string literals', KEY.map((line) => `  "${line}\\n" +`).join('\n')],
  ['diff lines', KEY.map((line) => `+ ${line}`)],
  ['comments', KEY.map((line) => `// ${line}`).join('\n')],
])('a private key split into %s is redacted', (_, value) => {
  const redacted = redactValues({ value }).value;
  for (const line of KEY_LINES) expect(String(redacted)).not.toContain(line);
  expect([redacted].flat().join('\n').split('\n')).toHaveLength(KEY.length);
});

test('a .env file shows names and comments, and no value', () => {
  const text = '# Mail\nexport HOST=mail\n# OLD=word\nCERT="one\ntwo=three"\nEMPTY=\nstray words\n';
  const expected = '# Mail\nexport HOST=[redacted]\n# OLD=[redacted]\nCERT=[redacted]\n\nEMPTY=\n[redacted]\n';
  const variants = ['.envs/.production/.django', 'prod.env.local', 'env.production', '.envrc.local'];
  for (const path of ['.env', 'app/.env.local', 'prod.env', '.envrc', ...variants])
    expect(redactFile(path, text)).toBe(expected);
  for (const path of ['env.ts', '.env.d.ts']) expect(redactFile(path, text)).toBe(text);
});

test('excluded files and .env values appear in no result', async () => {
  const sandbox = createSandbox({
    '.metaproject/config.json': '{ "exclude": ["src/private", "docs/adr/0001*", "CLAUDE.md"] }',
    'src/pay.ts': "import { classified } from './private/classified';\nexport function payroll() {}\n",
    'src/private/classified.ts': `export function payrollClassified() { return '${TOKEN}'; }\n`,
    'src/private/classified.md': `# Payroll classified\n\n${TOKEN}\n`,
    'docs/adr/0001-classified.md': '# 1. Payroll classified\n\n## Status\n\nAccepted\n\n## Decision\n\nPayroll.\n',
    'CLAUDE.md': `${TOKEN}\n`,
    '.env': 'PAYROLL=classified\n',
  });
  sandbox.commit();
  const { project } = sandbox;
  const results = [
    await project.search({ query: ['payroll'] }),
    await project.context({ task: 'payroll in .env' }),
    await project.scan({ paths: ['src'] }),
    ...(await Promise.all(['symbols', 'imports', 'cypher'].map((what) => project.export({ what })))),
  ];
  await project.dash({ out: 'dash.html' });
  for (const result of [...results, sandbox.read('dash.html')])
    expect(JSON.stringify(result)).not.toMatch(/classified/i);
  await expect(project.scan({ paths: ['src/private'] })).rejects.toThrow('is excluded');
  expect((await project.scan({ paths: ['CLAUDE.md'] })).passed).toBe(false);
});

test.skipIf(process.platform === 'win32')('only the owner can read the logs of ctx run', () => {
  const sandbox = createSandbox(INITIALIZED_PROJECT);
  sandbox.ctx('run', '--', process.execPath, '--version');
  const directory = join(sandbox.root, '.metaproject/cache/logs');
  const paths = [directory, ...readdirSync(directory).map((name) => join(directory, name))];
  expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});
