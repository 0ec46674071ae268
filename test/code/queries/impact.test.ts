import { expect, it } from 'vitest';
import { CLI, createSandbox } from '../../support/sandbox.js';
import { listIds, SHOP_FILES } from './shop.js';

const listNames = (locations) => listIds(locations).map((id) => id.split('#').at(-1));
const listBrokenLocations = ({ will }) =>
  will
    .filter((location) => location.breaks)
    .map(({ file, line }) => `${file}:${line}`)
    .sort();

function createCommittedShop(extraFiles = {}) {
  const sandbox = createSandbox({ ...SHOP_FILES, ...extraFiles });
  sandbox.commit();
  return sandbox;
}

it('lists certain links under `will` and dynamic dispatch under `might`, up to a depth', async () => {
  const sandbox = createSandbox(SHOP_FILES);
  const { will, might, tests } = await sandbox.project.impact({ targets: ['retry'] });
  expect(listNames(will)).toEqual(['Card.charge', 'payByCard', 'page']);
  expect(listNames(might)).toEqual(['checkout']);
  expect(tests.map(({ file }) => file)).toEqual(['test/retry.test.ts']);
  expect(await sandbox.project.impact({ targets: ['retry'], depth: 1 })).toMatchObject({
    will: [{ file: 'src/pay/gateway.ts' }],
    might: [],
  });
  expect(sandbox.ctx('impact', 'retry').stdout).toContain('this call is either Card.charge or Cash.charge');
});

it("reaches an interface's implementations, but not one implementation from another", async () => {
  const { project } = createSandbox(SHOP_FILES);
  expect(listNames((await project.impact({ targets: ['Gateway.charge'], depth: 1 })).will)).toEqual([
    'Card.charge',
    'Cash.charge',
    'checkout',
  ]);
  expect(await project.impact({ targets: ['Cash.charge'] })).toMatchObject({
    will: [],
    might: [{ id: 'src/ui/checkout.ts#checkout' }],
  });
});

it('a file target covers its definitions and its importers', async () => {
  const { project } = createSandbox({ ...SHOP_FILES, 'src/index.ts': "export * from './time/clock';" });
  expect(listIds((await project.impact({ targets: ['src/time/clock.ts'], depth: 1 })).will)).toEqual([
    'src/index.ts',
    'src/pay/retry.ts#retry',
  ]);
});

it('reports the same impact for a body edit in the work tree, the index, a commit and a patch', async () => {
  const sandbox = createCommittedShop();
  sandbox.edit('src/pay/retry.ts', 'work();', 'work(); work();');
  const patch = `${sandbox.git('diff')}\n`;
  const expected = {
    changed: [{ id: 'src/pay/retry.ts#retry', kind: 'body' }],
    will: [{ depth: 1 }, { depth: 2 }, { depth: 3 }],
  };
  expect(await sandbox.project.impact({ changed: true })).toMatchObject(expected);
  expect(JSON.parse(sandbox.run(process.execPath, [CLI, 'impact', '--json'], { input: patch }).stdout)).toMatchObject(
    expected,
  );
  expect((await sandbox.project.impact({ staged: true })).changed).toEqual([]);
  sandbox.git('add', '.');
  expect(await sandbox.project.impact({ staged: true })).toMatchObject(expected);
  sandbox.commit();
  expect(await sandbox.project.impact({ since: 'HEAD~' })).toMatchObject(expected);
  sandbox.git('checkout', '--quiet', 'HEAD~');
  expect(await sandbox.project.impact({ patch })).toMatchObject(expected);
  await expect(sandbox.project.impact({ patch: 'hello' })).rejects.toThrow('not a unified diff');
  await expect(sandbox.project.impact({ targets: ['retry'], staged: true })).rejects.toThrow('mutually exclusive');
});

it('ignores changes to comments, docstrings and formatting', async () => {
  const sandbox = createCommittedShop({
    'a.py': 'class A:\n    size = 1\n    """Old."""\n    def f(self):\n        """Old."""\n        return 1\n',
  });
  sandbox.write({ 'a.py': sandbox.read('a.py').replaceAll('Old', 'New') });
  sandbox.edit('src/pay/retry.ts', "console.log('done');", '// Finished.\n  console.log("done")');
  expect(await sandbox.project.impact({ changed: true })).toMatchObject({ changed: [], will: [], might: [] });
});

it("counts an edit to a field's assignment as an edit to the constructor", async () => {
  const sandbox = createCommittedShop({
    'a.py': 'class A:\n    def __init__(self):\n        self.size = 1\ndef make():\n    return A()\n',
  });
  sandbox.edit('a.py', '= 1', '= 2');
  expect(listIds((await sandbox.project.impact({ changed: true })).will)).toEqual(['a.py#make']);
});

it('lists dangling references after a rename, a removed export and a file deletion', async () => {
  const sandbox = createCommittedShop();
  const danglingLocations = [
    'src/pay/retry.ts:10',
    'src/pay/retry.ts:2',
    'test/clock.test.ts:2',
    'test/clock.test.ts:3',
  ];
  sandbox.edit('src/time/clock.ts', 'sleep', 'pause');
  const renamed = await sandbox.project.impact({ changed: true });
  expect(listBrokenLocations(renamed)).toEqual(danglingLocations);
  expect(renamed.will[0].movedTo).toBe('src/time/clock.ts#pause');
  sandbox.write({ 'src/time/clock.ts': 'function sleep(ms: number) {}\nexport const now = 1;' });
  expect(listBrokenLocations(await sandbox.project.impact({ changed: true }))).toEqual(danglingLocations);
  sandbox.remove('src/time/clock.ts');
  const deleted = await sandbox.project.impact({ changed: true });
  expect(listBrokenLocations(deleted)).toEqual(danglingLocations);
  expect(deleted.tests.map(({ file }) => file)).toContain('test/clock.test.ts');
});

it('marks a call as broken only if its arguments no longer match', async () => {
  const sandbox = createCommittedShop({
    'src/nap.ts': "import { sleep } from './time/clock';\nexport function nap(args: [number]) { sleep(...args); }",
  });
  sandbox.edit('src/time/clock.ts', 'ms: number', 'ms: number, jitter = 0');
  expect(listBrokenLocations(await sandbox.project.impact({ changed: true }))).toEqual([]);
  sandbox.edit('src/time/clock.ts', 'jitter = 0', 'jitter: number');
  expect(listBrokenLocations(await sandbox.project.impact({ changed: true }))).toEqual([
    'src/pay/retry.ts:10',
    'test/clock.test.ts:3',
  ]);
});

it('lists a call as only possibly broken if an external base class may supply the member', async () => {
  const sandbox = createCommittedShop({
    'bag.py': 'from lib import Store\nclass Bag(Store):\n    size = 0\n    def get(self): ...\n',
    'use.py': 'from bag import Bag\ndef use():\n    Bag().get()\n',
  });
  sandbox.edit('bag.py', '    def get(self): ...\n', '');
  expect(await sandbox.project.impact({ changed: true })).toMatchObject({
    will: [],
    might: [{ id: 'use.py#use', breaks: true }],
  });
});

it("selects a change's tests by the edited definition, not by its file", async () => {
  const sandbox = createCommittedShop({
    'src/math.ts': 'export function add() { return 1; }\nexport function halve() { return 2; }',
    'test/adding.test.ts': "import { add } from '../src/math';\nit('adds', () => add());",
    'test/halving.test.ts': "import { halve } from '../src/math';\nit('halves', () => halve());",
  });
  sandbox.edit('src/math.ts', 'return 2', 'return 3');
  expect((await sandbox.project.tests({ changed: true })).tests.map(({ file }) => file)).toEqual([
    'test/halving.test.ts',
  ]);
});

it('an edited test fake does not affect callers of its interface', async () => {
  const sandbox = createCommittedShop({
    'test/fake.ts':
      "import type { Gateway } from '../src/pay/gateway';\nexport class Fake implements Gateway { charge() { return 1; } }",
  });
  sandbox.edit('test/fake.ts', 'return 1', 'return 2');
  expect(await sandbox.project.impact({ changed: true })).toMatchObject({
    changed: [{ kind: 'body' }],
    will: [],
    might: [],
  });
});
