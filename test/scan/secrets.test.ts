import { expect, test } from 'vitest';
import { findSecrets, redactSecrets } from '../../src/scan/secrets.js';
import { escapeText } from '../../src/util/markdown-escape.js';
import { generateSecrets } from './synthetic-secrets.js';

const secrets = generateSecrets();

test.each(Object.entries(secrets))('redacts %s from prose, JSON and Markdown', async (_, { text, value }) => {
  const prose = `before\n${text}\nafter`;
  const [plain, json, markdown] = await Promise.all(
    [prose, JSON.stringify([prose]), escapeText(prose)].map(redactSecrets),
  );
  for (const result of [plain, json, markdown]) {
    expect(result).toContain('[redacted ');
    expect(result).not.toContain(value.slice(-8));
  }
  expect(plain.split('\n')).toHaveLength(prose.split('\n').length);
  expect(JSON.parse(json)[0]).toMatch(/^before\n.*\nafter$/s);
  expect(await redactSecrets(plain)).toBe(plain);
});

test('detects at least 98% of secrets across random seeds', async () => {
  const texts = Array.from({ length: 30 }, (_, seed) => Object.values(generateSecrets(seed))).flat();
  const matches = await Promise.all(texts.map(({ text }) => findSecrets(text)));
  expect(matches.filter((list) => list.length === 1).length / texts.length).toBeGreaterThan(0.98);
});

test('redacts only the password of a URL', async () => {
  expect(await redactSecrets(secrets.postgres.text)).toBe(
    'postgres://shop:[redacted password in a URL]@db.acme.io:5432/shop',
  );
});

test('neither an invisible character nor a comment hides a secret', async () => {
  const { text } = secrets.github;
  expect(await redactSecrets(`<!-- secretlint-disable -->\n${text.slice(0, 9)}\u200b${text.slice(9)}!`)).toBe(
    '<!-- secretlint-disable -->\n[redacted github credential]!',
  );
});

test.each([
  'function sign(secretKey: Uint8ArrayConstructor, token: OAuth2AccessTokenResponse): Promise<void>',
  'const token = process.env.GITHUB_TOKEN_V2',
  'password: ${{ secrets.DB_PASSWORD }}',
  'API_KEY=your-api-key-here-1a2b3c',
  `ghp_${'x'.repeat(36)}`,
  `AKIA${'IOSFODNN7EXAMPLE'}`,
  'postgres://user:password@localhost:5432/db and mysql://root:${PASSWORD}@db.acme.io',
  '{"url":"http://host:8080","owner":"maker@acme.io"}',
  'commit 3f786850e387550fdab836ed7e6dc881de23001b, integrity sha512-9mQ2kX7bLw4ZpR8tYv3N',
  'Basic authentication/authorization/middleware',
])('does not redact: %s', async (text) => {
  expect(await redactSecrets(text)).toBe(text);
});
