import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { executeCommand } from '../../../src/commands/execute.js';
import { createSandbox } from '../../support/sandbox.js';

const CONFIG = '.metaproject/config.json';

test.each(['', ' \r\n', '\ufeff'])('a config of %j gives the defaults and one warning', (text) => {
  const { status, stdout, stderr } = createSandbox({ [CONFIG]: text, 'a.ts': 'export function one() {}\n' }).ctx('map');
  expect([status, stdout]).toEqual([0, expect.stringContaining('one')]);
  expect(stderr.match(/config\.json: This file is empty/g)).toHaveLength(1);
});

test.each(['[', '{"a":'])('a config of %s repeated 100,000 times is rejected', (opening) => {
  const { status, stderr } = createSandbox({ [CONFIG]: opening.repeat(100_000) }).ctx('map');
  expect([status, stderr.split('\n')[0]]).toEqual([2, `${CONFIG}:1: The JSON is nested more than 100 levels deep.`]);
});

test('an unexpected I/O error names the operation and the path, and keeps its code', async () => {
  const { root } = createSandbox();
  const path = join(root, 'absent');
  await expect(executeCommand({ run: async () => readdirSync(path) }, {}, { directory: root })).rejects.toMatchObject({
    message: `${path}: Cannot list this path: no such file or directory (ENOENT).`,
    code: 'ENOENT',
    exitCode: 2,
  });
});
