// Tests that coincidental name matches between a test and source code do not select the test.
import { expect, test } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';

async function listTests(sandbox, target) {
  return (await sandbox.project.tests({ targets: [target] })).tests.map(({ file }) => file);
}

test('an application function whose name starts with test is an ordinary caller', async () => {
  const sandbox = createSandbox({
    'app/db.py': 'def connect(): ...\n',
    'app/health.py': 'from app.db import connect\ndef test_connection():\n    connect()\n',
    'tests/test_api.py': 'from app import health\ndef test_status():\n    health.test_connection()\n',
  });
  expect(await listTests(sandbox, 'connect')).toEqual(['tests/test_api.py']);
});

test('a test matches the closest source file with the same stem', async () => {
  const sandbox = createSandbox({
    'src/users/views.py': 'def index(): ...\n',
    'src/billing/views.py': 'def index(): ...\n',
    'tests/billing/test_views.py': 'def test_index(): ...\n',
  });
  expect(await listTests(sandbox, 'src/users/views.py')).toEqual([]);
  expect(await listTests(sandbox, 'src/billing/views.py')).toEqual(['tests/billing/test_views.py']);
});

test("a Go test's call on an external value does not match a method of the same name", async () => {
  const sandbox = createSandbox({
    'go.mod': 'module m\n',
    'jobs/worker.go': 'package jobs\ntype worker struct{}\nfunc (w *worker) Run() { Refresh() }\nfunc Refresh() {}\n',
    'jobs/queue_test.go': 'package jobs\nimport "testing"\nfunc TestQueue(t *testing.T) { t.Run("a", nil) }\n',
    'cli/cli_test.go':
      'package cli\nimport ("os/exec"; "testing")\nfunc TestCli(t *testing.T) { exec.Command("a").Run() }\n',
  });
  const { tests } = await sandbox.project.tests({ targets: ['Refresh'] });
  expect(tests.filter(({ cases }) => cases.length > 0)).toEqual([]);
});
