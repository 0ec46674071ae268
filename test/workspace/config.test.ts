import { expect, test } from 'vitest';
import { parseConfig } from '../../src/workspace/config.js';
import { createSandbox } from '../support/sandbox.js';

test('an empty config, comments and trailing commas give the defaults', () => {
  const defaults = parseConfig('{ "formatVersion": 1 }');
  expect(defaults).toMatchObject({ exclude: [], generators: { graph: true }, health: { limits: { nesting: 4 } } });
  for (const text of ['', '// Nothing yet.\n', '{ /* None. */ "exclude": [], }'])
    expect(parseConfig(text)).toEqual(defaults);
});

test.each([
  ['{\n"exclude": []\n"canon": {}}', ':3: Not valid JSON: comma expected.'],
  ['{\n<<<<<<< HEAD\n"exclude": []\n=======\n>>>>>>> other\n}', ':2: Unresolved merge conflict.'],
  [Buffer.from('{}', 'utf16le').toString(), 'Invalid encoding: expected UTF-8.'],
  ['{\n“exclude”: []}', ':2: Not valid JSON'],
  ['[]', ':1: The top level must be object.'],
  ['{\n"exclude": "dist"}', ':2: "exclude" must be array.'],
  ['{\n"Exclude": []}', ':2: "Exclude" is not a known key.\n  Did you mean "exclude"?'],
  ['{"generators": {\n"graph": "false"}}', ':2: "generators.graph" must be boolean.'],
  ['{"health": {"limits": {\n"nesting": 0}}}', ':2: "health.limits.nesting" must be >= 1.'],
  ['{"gate": {"rules": {\n"link-broken": "warn"}}}', 'Use one of: error, warning, off.'],
  ['{\n"formatVersion": 2, "later": true}', ':2: Unsupported formatVersion 2'],
])('the config %j is rejected with its line and cause', (text, message) => {
  expect(() => parseConfig(text)).toThrow(message);
});

test.each(['src/old', 'src/old/', '/src/old', './src/old', 'src/old/**', 'src\\old', '.\\src\\old\\'])(
  'the pattern %s excludes that directory',
  async (pattern) => {
    const files = { 'src/old/a.ts': 'export const a = 1;', 'src/older.ts': 'export const b = 1;' };
    const sandbox = createSandbox(
      { ...files, '.metaproject/config.json': JSON.stringify({ exclude: [pattern] }) },
      { git: false },
    );
    expect((await sandbox.project.export({ what: 'symbols' })).rows.map(({ id }) => id)).toEqual(['src/older.ts#b']);
  },
);
