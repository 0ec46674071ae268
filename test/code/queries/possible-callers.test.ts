import { expect, it } from 'vitest';
import { createSandbox } from '../../support/sandbox.js';

const listFiles = (rows) => [...new Set(rows.map(({ file }) => file))].sort();
const listNames = (rows) => rows.map(({ id }) => id.split('#').at(-1)).sort();

const STORES = {
  'db.py': 'class Db:\n    def save(self):\n        pass\n',
  'disk.py': 'class Disk:\n    def save(self):\n        pass\n',
  'backup.py': 'def run_backup(store):\n    store.save()\n',
};

it.each([
  ['Python', 'Db.save', 'backup.py', STORES],
  [
    'JavaScript',
    'Queue.push',
    'use.js',
    { 'queue.js': 'export class Queue { push(item) {} }', 'use.js': 'export function add(queue) { queue.push(1) }' },
  ],
  [
    'Ruby',
    'Queue.first',
    'use.rb',
    { 'queue.rb': 'class Queue\n  def first\n  end\nend\n', 'use.rb': 'def peek(queue)\n  queue.first\nend\n' },
  ],
])(
  '%s: a call on an untyped receiver is a possible caller even if a standard library method has the same name',
  async (_, target, caller, files) => {
    const sandbox = createSandbox(files);
    expect(listFiles((await sandbox.project.impact({ targets: [target] })).might)).toEqual([caller]);
    expect((await sandbox.project.callers({ target })).callers).toMatchObject([{ file: caller, certain: false }]);
    expect(sandbox.ctx('export', 'calls').stdout).not.toContain(caller);
  },
);

it('lists a caller for every candidate, however many share the name', async () => {
  const modules = Array.from({ length: 20 }, (_, index) => [
    `sink${index}.py`,
    `class Sink${index}:\n    def drain_all(self): ...\n`,
  ]);
  const { project } = createSandbox({
    ...Object.fromEntries(modules),
    'main.py': 'def stop(sink):\n    sink.drain_all()\n',
  });
  for (const index of modules.keys())
    expect(listNames((await project.impact({ targets: [`Sink${index}.drain_all`] })).might)).toEqual(['stop']);
});

it('omits receivers that have a different known type', async () => {
  const { project } = createSandbox({
    'cache.py': 'class Cache:\n    def get(self, key): ...\n\nclass Other:\n    def get(self, key): ...\n',
    'use.py': `
      import requests
      from cache import Other
      def fetch(): requests.get("x")
      def read_session(session: requests.Session): session.get("x")
      def read_dictionary(values: dict): values.get("x")
      def read_other(): Other().get("x")
      def read_unknown(source): source.get("x")
      def pass_method(source): return source.get
    `,
  });
  const { might, textual } = await project.impact({ targets: ['Cache.get'] });
  expect(listNames(might)).toEqual(['read_unknown']);
  expect(textual.map(({ code }) => code)).toContain('def pass_method(source): return source.get');
});

it("follows an inherited factory to its own class's methods only", async () => {
  const { project } = createSandbox({
    'models.py':
      'from orm import Model\nclass User(Model):\n    def save(self): ...\nclass Team(Model):\n    def save(self): ...\n',
    'view.py': 'from models import User\ndef update():\n    user = User.objects.first()\n    user.save()\n',
  });
  expect(listNames((await project.impact({ targets: ['User.save'] })).might)).toEqual(['update']);
  expect((await project.impact({ targets: ['Team.save'] })).might).toEqual([]);
});

it('follows possible calls at every depth, and on to their tests', async () => {
  const { project } = createSandbox({
    ...STORES,
    'db.py': 'def encode(): ...\nclass Db:\n    def save(self):\n        encode()\n',
    'test_backup.py': 'from backup import run_backup\ndef test_backup(store):\n    run_backup(store)\n',
  });
  expect((await project.impact({ targets: ['encode'] })).might).toMatchObject([{ file: 'backup.py', depth: 2 }]);
  expect((await project.impact({ targets: ['Db.save'] })).tests).toMatchObject([
    { file: 'test_backup.py', certain: false },
  ]);
});

it('diff lists possible callers of a changed or renamed method, and agrees with impact on its tests', async () => {
  const sandbox = createSandbox({
    ...STORES,
    'test_backup.py': 'from backup import run_backup\ndef test_backup(store):\n    run_backup(store)\n',
  });
  sandbox.commit();
  sandbox.edit('db.py', 'save(self)', 'save(self, force)');
  const report = await sandbox.project.diff({});
  expect(listFiles(report.might)).toEqual(['backup.py']);
  expect(report.tests).toEqual((await sandbox.project.impact({ targets: ['Db.save'] })).tests);
  expect(report.untested).toEqual([]);
  sandbox.edit('db.py', 'save(self, force)', 'persist(self)');
  expect(await sandbox.project.diff({})).toMatchObject({
    might: [{ file: 'backup.py', breaks: true }],
    untested: [{ id: 'db.py#Db.persist' }],
  });
});

it.each([
  {
    'store.ts': 'export class Store { flush() {} }',
    'use.ts': `
      interface Sink { flush(): void; reset?(): void }
      interface Stream { flush(): void; close(): void }
      export function drain(sink: Sink) { sink.flush() }
      export function finish(stream: Stream) { stream.flush() }
    `,
  },
  {
    'store.ts': 'export class Store { flush() {} }',
    'use.ts': 'export function drain(sink: { flush(): void }) { sink.flush() }',
  },
  {
    'store.py': 'class Store:\n    def flush(self): ...\n',
    'use.py': `
      from typing import Protocol
      class Sink(Protocol):
          def flush(self): ...
      class Stream:
          def flush(self): ...
      def drain(sink: Sink): sink.flush()
      def finish(stream: Stream): stream.flush()
    `,
  },
])('a call through a structural type is possible for a class that has its methods (%#)', async (files) => {
  const { project } = createSandbox(files);
  expect(listNames((await project.impact({ targets: ['Store.flush'] })).might)).toEqual(['drain']);
});
