import { expect, test } from 'vitest';
import { redactEnvValues } from '../../src/scan/env-files.js';
import { createOutputRedactor } from '../../src/scan/subprocess-output.js';
import { createSandbox, INITIALIZED_PROJECT } from '../support/sandbox.js';

const ENV_FILES = {
  '.gitignore': '.env\nprivate/\n',
  '.env': `
    NODE_ENV=test
    PORT=3000
    REGION=us-east-1
    AUTH_URL=https://login.example.com
    DB_PASSWORD=hunter2plain # staging
    PG_PASSWORD=postgres
    # OLD API_KEY=retired-phrase
    DATABASE_URL=postgres://app:opensesame@localhost/app
    VENDOR=k3j4h5g6f7
  `,
  '.env.example': 'API_KEY=replace\n',
  'private/prod.env': 'export SESSION_SECRET="correct horse/battery"\r\n',
};

function redactOutput(output) {
  const { root } = createSandbox(ENV_FILES, { git: false });
  return createOutputRedactor({ root, files: [] })(output);
}

test.each([
  ['login failed for hunter2plain.', 'login failed for [redacted].'],
  ['retired-phrase k3j4h5g6f7', '[redacted] [redacted]'],
  ['postgres://app:opensesame@localhost/app', 'postgres://app:[redacted]@localhost/app'],
  ['correct horse/battery, correct%20horse%2Fbattery', '[redacted], [redacted]'],
  ['.env:6:PG_PASSWORD=postgres', '.env:6:PG_PASSWORD=[redacted]'],
  ['+ SMTP_PASS=abc PORT=25 send', '+ SMTP_PASS=[redacted] PORT=25 send'],
  ['{"apiKey": "two words", "port": "80"}', '{"apiKey": "[redacted]", "port": "80"}'],
  ['password: other2value', 'password: [redacted]'],
])('output %j is redacted', (output, expected) => {
  expect(redactOutput(output)).toBe(expected);
});

test('ordinary output is unchanged', () => {
  const output = [
    'NODE_ENV=test PORT=3000 REGION=us-east-1 AUTH_URL=https://login.example.com PWD=/srv TOKEN_TTL=3600',
    '--- PASS: TestBase64Decode (0.00s)',
    'PASS=12 FAIL=0 USE_AUTH=true API_KEY= replace postgres',
    'test/auth.test.ts:12:5 Unexpected token: "}" { key: "id" }',
    '    login(password=password, token=self.token)',
    'tests/test_secret.py::test_base64url PASSED',
    'src/secret.ts:12:5: error',
  ].join('\n');
  expect(redactOutput(output)).toBe(output);
});

test('a value of an ignored .env file reaches neither the output nor a task record', () => {
  const sandbox = createSandbox({
    ...INITIALIZED_PROJECT,
    ...ENV_FILES,
    'check.cjs': "console.log(require('fs').readFileSync('.env', 'utf8').match(/hunter\\w+/)[0]); process.exit(1)\n",
  });
  sandbox.commit();
  expect(sandbox.ctx('run', '--', 'node', 'check.cjs').stdout).toMatch(/^\[redacted\]$/m);
  sandbox.ctx('task', 'new', 'Connect', '--check', 'node check.cjs');
  sandbox.ctx('task', 'start', 'connect', '--by', 'author');
  expect(sandbox.ctx('task', 'verify', 'connect').stdout).toContain('[redacted]');
  sandbox.commit();
  expect(sandbox.git('show')).toContain('[redacted]');
  expect(sandbox.git('show')).not.toContain('hunter2plain');
});

test.each([
  ['# OLD KEY=secret', '# OLD KEY=[redacted]'],
  ['## the old password: two words', '## the old password: [redacted]'],
  ['# was hunter2plain, or redis://:word@host', '# was [redacted] or [redacted]'],
  ['# OLD KEY="a\n# b"\nA=', '# OLD KEY=[redacted]\n\nA='],
  ['# Database settings\n#OAUTH2CLIENT_ID=a', '# Database settings\n#OAUTH2CLIENT_ID=[redacted]'],
])('the .env comment %j is shown as %j', (text, expected) => {
  expect(redactEnvValues(text)).toBe(expected);
});
