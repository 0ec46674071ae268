import { cpSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { GENERATED_DIRECTORY } from '../support/artifacts.js';
import { REPOSITORY_ROOT } from '../support/example.js';
import { createSandbox, createTemporaryDirectory, ENV } from '../support/sandbox.js';

const CONSUMER_FILES = {
  '.gitignore': 'node_modules\n',
  'package.json': '{ "name": "consumer", "type": "module" }',
  'tsconfig.json':
    '{ "compilerOptions": { "module": "nodenext", "target": "es2022", "strict": true, "skipLibCheck": true } }',
  'use.ts': `
    import { Failure, openProject } from 'metaproject-ctx';
    const project = openProject('.');
    const fresh: boolean = (await project.build({ check: true })).fresh;
    export function misuse() {
      // @ts-expect-error There is no such option.
      project.build({ chek: true });
      // @ts-expect-error The result is typed.
      project.graphCycles().then(({ cycles }) => cycles[0].files[0].toFixed());
    }
    console.log(fresh, Failure.name);
  `,
};

function runSuccessfully(cwd, program, ...args) {
  const env = { ...ENV, npm_config_offline: 'true', npm_config_cache: createTemporaryDirectory() };
  const { status, stdout, stderr } = spawn.sync(program, args, { cwd, env, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

/** `npm pack` rebuilds dist/, which other tests are using, so it runs in a copy of the repository. */
function packTarball() {
  const copy = createTemporaryDirectory();
  for (const name of ['package.json', 'tsconfig.json', 'LICENSE', '.config', 'src', 'schemas', 'templates'])
    cpSync(join(REPOSITORY_ROOT, name), join(copy, name), { recursive: true });
  symlinkSync(join(REPOSITORY_ROOT, 'node_modules'), join(copy, 'node_modules'), 'junction');
  runSuccessfully(copy, 'npm', 'pack');
  return fastGlob.sync('*.tgz', { cwd: copy, absolute: true })[0];
}

test('the packed package installs offline, and its CLI, library and types work', () => {
  const sandbox = createSandbox(CONSUMER_FILES);
  runSuccessfully(sandbox.root, 'npm', 'install', '--ignore-scripts', '--no-audit', '--save-dev', packTarball());

  const installed = fastGlob.sync('node_modules/*/**', { cwd: sandbox.root });
  expect(
    installed.filter((path) => !path.startsWith('node_modules/metaproject-ctx/') || path.endsWith('.node')),
  ).toEqual([]);
  expect(installed.reduce((sum, path) => sum + statSync(join(sandbox.root, path)).size, 0)).toBeLessThan(60e6);
  expect(sandbox.read('node_modules/metaproject-ctx/dist/LICENSES.txt')).toContain('tree-sitter-python');

  runSuccessfully(sandbox.root, process.execPath, join(REPOSITORY_ROOT, 'node_modules/typescript/bin/tsc'));
  runSuccessfully(sandbox.root, 'npx', '--no-install', 'metaproject-ctx', 'init', '--yes');
  expect(sandbox.read(`${GENERATED_DIRECTORY}/graph/_root.md`)).toContain('- `function misuse()`');
  expect(runSuccessfully(sandbox.root, process.execPath, 'use.js')).toBe('true Failure\n');
}, 300_000);
