import { expect, it } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';
import { listIds, SHOP_FILES } from './shop.js';

it('accepts an id, a name, a qualified name, a line and a column', async () => {
  const { project } = createSandbox(SHOP_FILES);
  const findDefinitionIds = async (target) => listIds((await project.definition({ target })).definitions);
  for (const target of [
    'retry',
    'src/pay/retry.ts#retry',
    'src/pay/retry.ts:10',
    'src/pay/gateway.ts:7:6',
    'src/pay/gateway.ts:1:10',
  ])
    expect(await findDefinitionIds(target)).toEqual(['src/pay/retry.ts#retry']);
  expect(await findDefinitionIds('Card.charge')).toEqual(['src/pay/gateway.ts#Card.charge']);
  expect(await findDefinitionIds('src/pay/retry.ts:7')).toEqual(['src/pay/retry.ts#retry.attempt']);
  expect((await project.definition({ target: 'Gateway.charge' })).definitions[0].implementations).toEqual([
    'src/pay/gateway.ts#Card.charge',
    'src/pay/gateway.ts#Cash.charge',
  ]);
  await expect(findDefinitionIds('src/pay/retry.ts:11:4')).rejects.toThrow('No definition found for "console"');
  await expect(findDefinitionIds('src/pay/retry.ts:3:1')).rejects.toThrow('No identifier at column 1');
  await expect(findDefinitionIds('src/pay/retry.ts:99')).rejects.toThrow('was not found');
});

it('returns candidates and exit code 1 for a missing or ambiguous name', () => {
  const sandbox = createSandbox(SHOP_FILES);
  const missing = sandbox.ctx('callers', 'retyr', '--json');
  expect(missing.status).toBe(1);
  expect(JSON.parse(missing.stdout)).toMatchObject({ status: 'not found', candidates: ['src/pay/retry.ts#retry'] });
  const ambiguous = sandbox.ctx('impact', 'charge');
  expect(ambiguous).toMatchObject({ status: 1, stdout: '' });
  expect(ambiguous.stderr).toMatch(/ambiguous.*Gateway\.charge.*Card\.charge.*Cash\.charge/s);
  expect(sandbox.ctx('callers', 'page').status).toBe(0);
});

it('rejects a non-code file instead of reporting no dependents', async () => {
  await expect(createSandbox(SHOP_FILES).project.impact({ targets: ['README.md'] })).rejects.toThrow(
    'Unsupported file type: .md',
  );
});

it('distinguishes a directory from a symbol of the same name', async () => {
  const { project } = createSandbox({
    'src/image.ts': 'export interface Image { src: string }',
    'build/steps.ts': 'export function build() {}',
  });
  expect((await project.callers({ target: 'src' })).target).toBe('src');
  expect((await project.callers({ target: 'build' })).target).toBe('build/steps.ts#build');
  expect((await project.outline({ target: 'build' })).kind).toBe('directory');
});

it('resolves a path the same way in every command', async () => {
  const { project } = createSandbox({
    'src/pay/retry.ts': 'export function retry() {}',
    'App/Pool.php': '<?php namespace App; class Pool {}',
    'App/Pool/Worker.php': '<?php namespace App\\Pool; class Worker {}',
  });
  for (const path of ['src\\pay\\retry.ts', '.\\src\\pay', './src//pay/', 'src/../src/pay']) {
    expect((await project.outline({ target: path })).files).toMatchObject([{ file: 'src/pay/retry.ts' }]);
    expect(listIds((await project.symbols({ in: [path] })).symbols)).toEqual(['src/pay/retry.ts#retry']);
  }
  for (const target of ['src\\pay\\retry.ts:1', 'src\\pay\\retry.ts#retry'])
    expect((await project.callers({ target })).target).toBe('src/pay/retry.ts#retry');
  expect((await project.callers({ target: 'App\\Pool' })).target).toBe('App/Pool.php#Pool');
  expect((await project.outline({ target: 'App\\Pool' })).target).toBe('App/Pool');
});

it("accepts each language's qualified name syntax", async () => {
  const { project } = createSandbox({
    'task.rb': 'module Jobs\n class Task\n  def run; end\n end\nend',
    'Pool.php': '<?php namespace App\\Db; class Pool { function query() {} }',
  });
  const findDefinitionIds = async (target) => listIds((await project.definition({ target })).definitions);
  for (const target of ['Jobs::Task#run', '::Jobs::Task#run', 'task.rb#Task#run'])
    expect(await findDefinitionIds(target)).toEqual(['task.rb#Jobs.Task.run']);
  for (const target of ['\\App\\Db\\Pool::query()', 'Pool->query'])
    expect(await findDefinitionIds(target)).toEqual(['Pool.php#Pool.query']);
});
