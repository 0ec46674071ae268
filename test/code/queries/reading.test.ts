import { expect, it } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';
import { listIds, SHOP_FILES } from './shop.js';

it('outlines a file with its nesting, lines and syntax errors', async () => {
  const sandbox = createSandbox({ ...SHOP_FILES, 'src/broken.ts': 'export function fine() {}\nexport const = ;\n' });
  expect(sandbox.ctx('outline', 'src/pay/retry.ts').stdout.split('\n')).toEqual([
    'src/pay/retry.ts (12 lines): Retries a charge.',
    '  5-12 function retry(work: () => void, limit: number) — Runs work until it succeeds.',
    '    6-8 function attempt()',
    '',
  ]);
  expect(sandbox.ctx('outline', 'src').stdout).toMatch(/Syntax errors at line 2.*function fine.*class Card/s);
  expect((await sandbox.project.outline({ target: 'test/retry.test.ts' })).files[0].tests).toMatchObject([
    { name: 'retries' },
  ]);
});

it('prints a definition with its doc comment, or a line range', async () => {
  const { project } = createSandbox(SHOP_FILES);
  expect((await project.source({ target: 'retry' })).sources).toMatchObject([
    { startLine: 4, endLine: 12, text: expect.stringMatching(/^\/\*\* Runs work.*\n}$/s) },
  ]);
  expect((await project.source({ target: 'src/pay/retry.ts:9-9' })).sources[0].text).toBe('  attempt();');
  await expect(project.source({ target: 'src/pay/retry.ts:40-50' })).rejects.toThrow(
    'Invalid line range 40-50: the file has 12 lines',
  );
});

it('finds symbols by substring, pattern, kind and path', async () => {
  const { project } = createSandbox(SHOP_FILES);
  const findSymbolNames = async (request) => (await project.symbols(request)).symbols.map(({ id }) => id.split('#')[1]);
  expect(await findSymbolNames({ query: 'card' })).toEqual(['Card', 'payByCard']);
  expect(await findSymbolNames({ query: 'ca*.ch*' })).toEqual(['Card.charge', 'Cash.charge']);
  expect(await findSymbolNames({ query: 'src/pay', kind: ['class'] })).toEqual(['Card', 'Cash']);
  expect(await findSymbolNames({ query: '(.+' })).toEqual([]);
  expect((await project.symbols({ query: 'slepe' })).candidates).toEqual(['sleep']);
});

it('distinguishes certain callers, dispatched callers and text matches', async () => {
  const { project } = createSandbox(SHOP_FILES);
  expect((await project.callers({ target: 'Card.charge' })).callers).toMatchObject([
    {
      id: 'src/ui/checkout.ts#checkout',
      certain: false,
      through: 'src/pay/gateway.ts#Gateway.charge',
      candidates: ['src/pay/gateway.ts#Card.charge', 'src/pay/gateway.ts#Cash.charge'],
    },
    { id: 'src/ui/checkout.ts#payByCard', line: 6, certain: true, code: 'new Card().charge(2);' },
  ]);
  const { callers, textual } = await project.callers({ target: 'retry' });
  expect(listIds(callers)).toEqual(['src/pay/gateway.ts#Card.charge', 'test/retry.test.ts']);
  expect(textual).toEqual([
    { file: 'README.md', line: 1, name: 'retry', code: 'Call retry for flaky work, not autoretry.' },
  ]);
  expect(listIds((await project.callers({ target: 'src/time' })).callers)).toEqual([
    'src/pay/retry.ts#retry',
    'test/clock.test.ts',
  ]);
});

it('does not count a super call as a call of another override', async () => {
  const { project } = createSandbox({
    'shapes.py': `
      class Base:
          def draw(self): ...
      class Left(Base):
          def draw(self): super().draw()
      class Right(Base):
          def draw(self): ...
    `,
  });
  expect((await project.callers({ target: 'Right.draw' })).callers).toEqual([]);
});

it('reports the files that the text search skipped, and searches them on request', async () => {
  const { project } = createSandbox({ ...SHOP_FILES, 'data.txt': `${'x'.repeat(5e6)} retry` });
  expect(await project.callers({ target: 'retry' })).toMatchObject({
    textual: [{ file: 'README.md' }],
    gaps: { unsearched: [{ file: 'data.txt', reason: 'larger than 2 MB' }] },
  });
  expect(await project.callers({ target: 'retry', everywhere: true })).toMatchObject({
    textual: [{ file: 'README.md' }, { file: 'data.txt' }],
    gaps: { unsearched: [] },
  });
});

it('lists callees and unresolved calls', async () => {
  const { project } = createSandbox(SHOP_FILES);
  const { callees, unlinkedCalls } = await project.callees({ target: 'retry' });
  expect(callees).toMatchObject([{ id: 'src/time/clock.ts#sleep', sites: [{ line: 10 }] }]);
  expect(unlinkedCalls).toContain('log');
  expect((await project.callees({ target: 'checkout' })).callees.at(-1).overrides).toHaveLength(2);
});

it('lists dependencies and dependents up to a depth', async () => {
  const { project } = createSandbox(SHOP_FILES);
  expect(await project.deps({ target: 'src/pay/retry.ts', depth: 2 })).toMatchObject({
    dependencies: [{ file: 'src/time/clock.ts', names: ['sleep'] }],
    dependents: [
      { file: 'src/pay/gateway.ts', depth: 1 },
      { file: 'test/retry.test.ts', isTest: true },
      { file: 'src/ui/checkout.ts', depth: 2, via: 'src/pay/gateway.ts' },
    ],
  });
});

it('finds a path between definitions or files, or reports the reverse path', async () => {
  const { project } = createSandbox(SHOP_FILES);
  const findPathSteps = async (from, to) =>
    (await project.path({ from, to })).steps.map(({ relation, target }) => `${relation} ${target.split('#').at(-1)}`);
  expect(await findPathSteps('checkout', 'sleep')).toEqual([
    'calls Gateway.charge',
    'is overridden by Card.charge',
    'calls retry',
    'calls sleep',
  ]);
  expect(await findPathSteps('src/ui', 'src/pay/retry.ts')).toEqual([
    'depends on src/pay/gateway.ts',
    'depends on src/pay/retry.ts',
  ]);
  expect(await project.path({ from: 'sleep', to: 'retry' })).toMatchObject({ steps: [], reverse: [{ line: 10 }] });
});

it('truncates text to the budget and reports the omission, but does not truncate JSON', async () => {
  const importers = Array.from({ length: 60 }, (_, n) => [
    `src/user${n}.ts`,
    `import { core } from './core';\nexport function user${n}() { core(); }`,
  ]);
  const sandbox = createSandbox({
    ...Object.fromEntries(importers),
    'src/core.ts': 'export function core() {}',
    'src/aside.ts': 'export function aside() {}',
  });
  const { stdout } = sandbox.ctx('callers', 'core', '--budget', '100');
  expect(stdout.length).toBeLessThan(500);
  expect(stdout).toMatch(/60 references in 60 files.*more lines omitted/s);
  expect(sandbox.json('callers', 'core', '--budget', '100').callers).toHaveLength(60);
  const map = sandbox.ctx('map', '--budget', '100').stdout;
  expect(map.length).toBeLessThanOrEqual(400);
  expect(map).toMatch(/^src\/core\.ts\n {2}1 function core\(\).*of 62 source files/s);
  expect(
    listIds(
      (await sandbox.project.map({ targets: ['user7'], budget: 55 })).files.flatMap(({ definitions }) => definitions),
    ),
  ).toEqual(['src/user7.ts#user7', 'src/core.ts#core']);
});
