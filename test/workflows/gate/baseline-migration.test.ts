// ctx 0.1.0 wrote the baseline of fixtures/baseline-0.1.0, which has a finding for each message that is also a key.
// Never edit it to make this test pass: add an entry to baseline-migration.ts.
import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';

test('a baseline from 0.1.0 suppresses the same findings, before and after it is rewritten', async () => {
  const sandbox = createSandbox();
  cpSync('test/fixtures/baseline-0.1.0', sandbox.root, { recursive: true });
  await sandbox.project.build();
  expect(await sandbox.project.gate()).toMatchObject({ findings: [], baselined: 46 });
  await sandbox.project.gateBaseline();
  expect(await sandbox.project.gate()).toMatchObject({ findings: [], baselined: 46 });
  sandbox.edit('README.md', 'gone.md', 'other.md');
  expect((await sandbox.project.gate()).findings).toMatchObject([{ rule: 'doc-link-broken', file: 'README.md' }]);
});
