import { expect, test } from 'vitest';
import { extractFileFacts } from '../../../support/facts.js';
import { listDefinitions } from '../../../support/graph.js';

test('every kind of TypeScript definition, without bodies or initial values', async () => {
  const definitions = await listDefinitions({
    'a.ts': `
      export const LIMIT: number = 3
      export const größe = async (size = LIMIT) => { function inner() {} }
      export default abstract class Pool<T> extends Base {
        static shared = new Pool()
        #drain = () => {}
        constructor(private readonly size: number) { super() }
        get free(): number { return 1 }
        abstract take(): T
      }
      export interface Clock { now(): number }
      export enum Colour { Red = 1 }
      type Id = string | number
      export namespace Text { export function pad() {} }
      const api = { list() {}, read: (id: Id) => id }
      export { api }
    `,
  });
  expect(definitions).toMatchInlineSnapshot(`
    [
      "+variable LIMIT: const LIMIT: number",
      "+function größe: async function größe(size = …)",
      "function größe.inner: function inner()",
      "+class Pool: abstract class Pool<T> extends Base",
      "+field Pool.shared: static shared",
      "method Pool.#drain: #drain()",
      "+constructor Pool.constructor: constructor(private readonly size: number)",
      "field Pool.size: private readonly size: number",
      "+property Pool.free: get free(): number",
      "+method Pool.take: abstract take(): T",
      "+interface Clock: interface Clock",
      "+method Clock.now: now(): number",
      "+enum Colour: enum Colour",
      "+variant Colour.Red: Red",
      "type Id: type Id = string | number",
      "+namespace Text: namespace Text",
      "+function Text.pad: function pad()",
      "+variable api: const api",
      "+method api.list: list()",
      "+method api.read: read(id: Id)",
    ]
  `);
});

test('prototypes and CommonJS exports', async () => {
  const definitions = await listDefinitions({
    'a.js': `
      function Queue() { this.items = [] }
      Queue.prototype.push = function (item) {}
      Queue.create = () => new Queue()
      function hidden() {}
      module.exports = Queue
      module.exports.drain = function (queue) {}
    `,
  });
  expect(definitions).toMatchInlineSnapshot(`
    [
      "+function Queue: function Queue()",
      "field Queue.items: items",
      "+method Queue.push: push(item)",
      "+method Queue.create: create()",
      "function hidden: function hidden()",
      "+function drain: function drain(queue)",
    ]
  `);
});

test('doc summaries come from doc comments', async () => {
  const facts = await extractFileFacts(
    'a.ts',
    "/** Pays. Twice. */\nimport 'x'\n/** Retries a charge. */\nexport function retry() {}",
  );
  expect([facts.docSummary, facts.definitions[0].docSummary]).toEqual(['Pays.', 'Retries a charge.']);
});

test('suites, cases and hooks', async () => {
  const { tests } = await extractFileFacts(
    'a.test.ts',
    `
      describe('pay', () => {
        beforeEach(() => {})
        it.each([1])('retries %d', () => {})
        test.skip(\`waits\`, async function () {})
        pattern.test('not a case')
      })
      Deno.test('alone', () => {})
    `,
  );
  expect(tests.map(({ kind, name, line }) => `${line} ${kind} ${name}`)).toEqual([
    '1 suite pay',
    '2 hook beforeEach',
    '3 case retries %d',
    '4 case waits',
    '7 case alone',
  ]);
});

test.each([
  ['a.ts', "export type * from './b'"],
  ['a.ts', "export { a } from './b.json' with { type: 'json' }"],
  ['a.ts', 'interface Box<in A, out B, in out C> {}'],
  ['a.ts', 'class A { static accessor count = 0 }'],
  ['a.ts', "let a: import('./b').B<string>"],
  ['a.ts', "const a = await load<typeof import('./b')>('./b')"],
  ['a.ts', 'interface F {\n  <A>(a: A): Box<A>\n  <A, B>(a: A, b: B): B\n}'],
  ['a.ts', 'function split(): [path: string, symbol?: string] {}'],
  ['a.ts', 'const using = new Set()\nif (!using.has(1)) using(2)\n{ using file = open() }'],
  ['a.jsx', 'const a = <label class="wide" for={id} />'],
])('valid code that the grammar rejects is parsed through a workaround: %s %s', async (path, code) => {
  const { summary, definitions } = await extractFileFacts(path, `${code}\nexport function last() {}`);
  expect([summary.errorLines, definitions.at(-1).name]).toEqual([undefined, 'last']);
});

test('a grammar workaround does not appear in a signature', async () => {
  const code = "export let a: import('./b').B<string>\nexport function f(): [symbol: string] {}";
  expect(await listDefinitions({ 'a.ts': code })).toEqual([
    "+variable a: let a: import('./b').B<string>",
    '+function f: function f(): [symbol: string]',
  ]);
});

test('a file with a syntax error keeps the definitions that parsed', async () => {
  const { summary, definitions } = await extractFileFacts('a.ts', 'export function kept() {}\nconst = = 1');
  expect([summary.errorLines, definitions[0].name]).toEqual([[2], 'kept']);
});
