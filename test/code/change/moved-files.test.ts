import { expect, it } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';

const ROUTE = "import { limit } from '../../lib/limit';\nexport function GET() { return limit(); }\n";

function createRepository() {
  const sandbox = createSandbox({
    'lib/limit.ts': 'export function limit() {}\n',
    'db/query.ts': 'export function query() {}\n',
    'app/users/route.ts': ROUTE,
    'app/teams/route.ts': ROUTE,
    'app/users/a.ts': "import './b';\nexport const a = 1;\n",
    'app/users/b.ts': "import './a';\nexport const b = 1;\n",
  });
  sandbox.commit();
  return sandbox;
}

it('moving a directory adds no dependency and no cycle', async () => {
  const sandbox = createRepository();
  sandbox.git('mv', 'app', 'web');
  expect(await sandbox.project.diff({})).toMatchObject({ dependencies: [], cycles: [] });
});

it('moving and renaming an imported file adds no dependency', async () => {
  const sandbox = createRepository();
  sandbox.git('mv', 'lib/limit.ts', 'db/throttle.ts');
  for (const path of ['app/users/route.ts', 'app/teams/route.ts']) sandbox.edit(path, 'lib/limit', 'db/throttle');
  expect((await sandbox.project.diff({})).dependencies).toEqual([]);
});

it('an import that a moved file gains is a new dependency', async () => {
  const sandbox = createRepository();
  sandbox.git('mv', 'app/users', 'app/people');
  sandbox.edit('app/people/route.ts', 'export', "import '../../db/query';\nexport");
  expect((await sandbox.project.diff({})).dependencies).toMatchObject([{ from: 'app/people', to: 'db' }]);
});
