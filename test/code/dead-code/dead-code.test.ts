import { expect, it } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';

async function listDeadCode(files) {
  const { dead } = await createSandbox(files).project.graphDead({ confidence: 'low' });
  return dead.map(({ id, confidence }) => `${confidence} ${id}`);
}

it("does not report callbacks, decorated code, JSX, framework entry files or a library's public API", async () => {
  const dead = await listDeadCode({
    'package.json': '{ "name": "kit", "exports": "./src/index.ts" }',
    'src/index.ts': "export { Widget } from './widget';\nexport * from './view';",
    'src/widget.ts': `
      import { Get } from 'router';
      function byLength(a, b) { return a - b; }
      function forgotten() {}
      export function neverImported() {}
      class Routes { @Get() list() {} }
      export class Widget { render() { return [1].sort(byLength); } }
    `,
    'src/view.tsx': 'function Icon() { return null; }\nexport const View = () => <Icon />;',
    'app/about/page.tsx': 'export default function About() {}\nexport const metadata = {};',
    'service/main.py': `
      from flask import Flask
      app = Flask(__name__)
      @app.route("/")
      def _home(): ...
      def _leftover(): ...
    `,
  });
  expect(dead).toEqual([
    'high service/main.py#_leftover',
    'high src/widget.ts#forgotten',
    'high src/widget.ts#neverImported',
  ]);
});

it('lowers confidence for test-only uses, text matches, computed names and side effects', async () => {
  const dead = await listDeadCode({
    'main.py': `
      from lib import register
      def _only_tested(): ...
      def _in_settings(): ...
      def _visit_name(): ...
      _registration = register()
      globals()["_visit_" + input()]()
    `,
    'settings.ini': 'hook = _in_settings',
    'test_main.py': 'from main import _only_tested\ndef test_it(): _only_tested()',
  });
  expect(dead).toEqual([
    'medium main.py#_in_settings',
    'medium main.py#_registration',
    'low main.py#_only_tested',
    'low main.py#_visit_name',
  ]);
});

it('keeps high confidence for a module-private definition whose name another file also defines', async () => {
  const dead = await listDeadCode({
    'main.ts': "import { go } from './lib';\nfunction helper() {}\nhelper(); go();",
    'lib.ts': 'function helper() { helper(); }\nexport function go() {}',
  });
  expect(dead).toEqual(['high lib.ts#helper']);
});

it('lists files that nothing imports, but no entry point or script', async () => {
  const { project } = createSandbox({
    'package.json': '{ "main": "src/start.js" }',
    'src/start.js': "require('./used');",
    'src/used.js': '',
    'src/lost.js': 'exports.x = 1;',
    'src/job.js': '',
    'src/release.js': '#!/usr/bin/env node\n',
    Procfile: 'worker: node src/job.js',
  });
  expect((await project.graphOrphans()).orphans).toMatchObject([
    { file: 'src/job.js', mentionedIn: 'Procfile' },
    { file: 'src/lost.js' },
  ]);
});
